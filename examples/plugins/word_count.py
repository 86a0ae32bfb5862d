"""A command: `pagewell words URL|FILE` counts the words of a page's main content."""

import click

from pagewell import hookimpl
from pagewell.cli import fetcher_options, read_source, say, source_options


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(words)


@click.command()
@source_options
@fetcher_options
def words(make_fetcher, source: str, **options) -> None:
    """Count the words of a page's main content."""
    result = read_source(make_fetcher(), source, **{**options, "format": "text"})
    click.echo(len(result["content"].split()))
    if result["quality"] == "low":
        say(f"low quality: {result['metadata']['reason']}")
