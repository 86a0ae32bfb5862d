"""The command group: finds the subcommands, and turns failures into one line and an exit code."""

from __future__ import annotations

import logging
import os
import sys
from io import TextIOWrapper
from typing import Any

import click

from pagewell import ConfigError, FetchError, register_commands
from pagewell.cli.fetch import fetch
from pagewell.cli.messages import (
    EXIT_FAILED,
    EXIT_INTERRUPTED,
    LOGGERS,
    exit_code_for,
    say,
    with_flags,
)
from pagewell.cli.plugins import plugins


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Pages are in every script, whatever the terminal's locale or the platform's default.
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        # This process is ours. Our arrays are too small for threads, and starting them is slow.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        warnings = logging.StreamHandler()
        warnings.setFormatter(logging.Formatter("pagewell: %(message)s"))
        warnings.addFilter(_FirstWarningOnly())
        for name in LOGGERS:
            logging.getLogger(name).handlers[:] = [warnings]
        if not args or args[0] not in self.commands:
            try:
                register_commands(self, *_setup_among(args))
            except ConfigError as error:
                say(error.worded(with_flags))
                ctx.exit(exit_code_for(error))
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FetchError as error:
            say(error.worded(with_flags))
            ctx.exit(exit_code_for(error))
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has gone
        except OSError as error:
            say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
            ctx.exit(EXIT_FAILED)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)


class _FirstWarningOnly(logging.Filter):
    """Plugins are loaded for their commands and again for the work. One complaint is enough."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.name != "pagewell.plugins":
            return True
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def _setup_among(args: list[str]) -> tuple[str | None, tuple[str, ...]]:
    """Return the config and the plugin files. They decide which commands exist, so come first."""
    options = [click.Option(["--config"]), click.Option(["--plugin"], multiple=True)]
    lenient = click.Command(None, params=list(options), add_help_option=False)
    settings: Any = {"ignore_unknown_options": True, "resilient_parsing": True}
    found = lenient.make_context(None, list(args), **settings).params
    return found["config"], found["plugin"] or ()


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pagewell")
def main() -> None:
    """Turn a URL into the page's main content, as clean Markdown."""


main.add_command(fetch)
main.add_command(plugins)
