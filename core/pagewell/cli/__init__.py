"""The `pagewell` command. Content goes to stdout, messages to stderr."""

from __future__ import annotations

import logging
import sys
from io import TextIOWrapper

import click

from pagewell.cli.batch import batch
from pagewell.cli.explain import explain
from pagewell.cli.failures import ReportingGroup
from pagewell.cli.fetch import fetch
from pagewell.cli.mcp import mcp
from pagewell.cli.plugins import plugins


@click.group(cls=ReportingGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pagewell")
def main() -> None:
    """Turn a URL into the page's main content, as clean Markdown."""
    # Pages are in every script, whatever the terminal's locale or the platform's default.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    warnings = logging.StreamHandler()
    warnings.setFormatter(logging.Formatter("pagewell: %(message)s"))
    for name in ("pagewell", "pagewell_plugins"):
        logging.getLogger(name).handlers[:] = [warnings]


main.add_command(fetch)
main.add_command(explain)
main.add_command(batch)
main.add_command(mcp)
main.add_command(plugins)
