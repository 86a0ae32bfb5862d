"""`pagewell explain`"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from pagewell import ConfigError, FetchError, FetchResult
from pagewell.cli.failures import exit_code_for, say
from pagewell.cli.options import content_options, fetcher_options, make_fetcher, request_options
from pagewell.cli.sources import base_url_option, read_source


@click.command()
@click.argument("source", metavar="URL|FILE|-")
@click.option(
    "--html",
    "report",
    metavar="REPORT",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a page that shows kept and dropped blocks beside the result.",
)
@content_options
@base_url_option
@request_options
@fetcher_options
def explain(
    source: str,
    report: Path | None,
    base_url: str | None,
    config: str | None,
    allow_private: bool,
    browser: bool,
    **keywords: Any,
) -> None:
    """Show each stage, and what was kept and dropped."""
    from pagewell.explain import Witness, html_report, is_report, summary

    # `--html page.html` is easily typed for the page to be explained.
    if report and report.is_file() and report.stat().st_size and not is_report(report.read_bytes()):
        raise ConfigError(f"{report} exists and is not a report; choose another name")
    witness = Witness()
    fetcher = make_fetcher(config, allow_private, browser, witness)
    outcome: FetchResult | FetchError
    try:
        outcome = read_source(fetcher, source, base_url, keywords)
    except FetchError as error:
        if not error.attempts:
            raise
        outcome = error
    explanation = witness.explain(source, outcome)
    click.echo(summary(explanation))
    if report:
        report.write_text(html_report(explanation), encoding="utf-8", errors="replace")
        say(f"wrote {report}")
    if isinstance(outcome, FetchError):
        click.get_current_context().exit(exit_code_for(outcome))
