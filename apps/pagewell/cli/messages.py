"""What a command says on stderr, and the code that it exits with."""

from __future__ import annotations

import click

from pagewell import ConfigError, FetchError, InvalidUrlError, Remedy, strip_controls

LOGGERS = ("pagewell", "pagewell_plugins")

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130

_FLAGS = {
    "browser": "--browser",
    "allow_private": "--allow-private",
    "cookies": "--cookies FILE",
    "headers": "--header",
    "proxy": "--proxy",
    "selector": "--selector",
    "strategy": "--strategy",
    "timeout": "--timeout",
}


def with_flags(remedy: Remedy) -> str:
    """Word a remedy for the command line."""
    return remedy.spelt(_FLAGS)


def say(message: str) -> None:
    click.echo(f"pagewell: {strip_controls(message)}", err=True)


def exit_code_for(error: FetchError) -> int:
    return EXIT_USAGE if isinstance(error, ConfigError | InvalidUrlError) else EXIT_FAILED
