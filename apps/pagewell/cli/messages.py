"""What a command says on stderr, and the code that it exits with."""

from __future__ import annotations

import click

from pagewell import ConfigError, FetchError, InvalidUrlError, strip_controls

LOGGERS = ("pagewell", "pagewell_plugins")

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


def say(message: str) -> None:
    click.echo(f"pagewell: {strip_controls(message)}", err=True)


def exit_code_for(error: FetchError) -> int:
    return EXIT_USAGE if isinstance(error, ConfigError | InvalidUrlError) else EXIT_FAILED
