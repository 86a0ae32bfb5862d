"""`pagewell explain`: shows why a page came out as it did, whichever plugins had a hand in it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pagewell import ConfigError, Fetch, FetchError, FetchResult, hookimpl
from pagewell.cli import exit_code_for, fetcher_options, read_source, say, source_options


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(explain)


@click.command()
@click.option(
    "--html",
    "report",
    metavar="REPORT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a page that shows kept and dropped blocks beside the result.",
)
@source_options
@fetcher_options
def explain(
    make_fetcher: Callable[..., Fetch], source: str, report: Path | None, **keywords: Any
) -> None:
    """Show each stage, and what was kept and dropped."""
    from pagewell.cli.explain.explanation import Recorder
    from pagewell.cli.explain.report import html_report, is_report
    from pagewell.cli.explain.summary import summary

    # `--html page.html` is easily typed for the page to be explained.
    if report and report.is_file() and report.stat().st_size and not is_report(report.read_bytes()):
        raise ConfigError(f"{report} exists and is not a report; choose another name")
    recorder = Recorder()
    fetcher = make_fetcher(recorder)
    outcome: FetchResult | FetchError
    try:
        outcome = read_source(fetcher, source, **keywords)
    except FetchError as error:
        if not error.attempts:
            raise
        outcome = error
    explanation = recorder.explain(source, outcome)
    click.echo(summary(explanation))
    if report:
        report.write_text(html_report(explanation), encoding="utf-8", errors="replace")
        say(f"wrote {report}")
    if isinstance(outcome, FetchError):
        click.get_current_context().exit(exit_code_for(outcome))
