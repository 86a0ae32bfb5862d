"""Turns ordinary failures into one line and an exit code."""

from __future__ import annotations

from typing import Any

import click

from pagewell import ConfigError, FetchError, InvalidUrlError, strip_controls

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130


def say(message: str) -> None:
    click.echo(f"pagewell: {strip_controls(message)}", err=True)


def exit_code_for(error: FetchError) -> int:
    return EXIT_USAGE if isinstance(error, ConfigError | InvalidUrlError) else EXIT_FAILED


class ReportingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FetchError as error:
            say(str(error))
            ctx.exit(exit_code_for(error))
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has gone
        except OSError as error:
            say(f"{error.filename}: {error.strerror}" if error.filename else str(error))
            ctx.exit(EXIT_FAILED)
        except KeyboardInterrupt:
            ctx.exit(EXIT_INTERRUPTED)
