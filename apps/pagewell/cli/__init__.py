"""The `pagewell` command, and the parts that plugins build their commands from.

Content goes to stdout, messages to stderr.
"""

from pagewell.cli.group import main
from pagewell.cli.messages import exit_code_for, say, with_flags
from pagewell.cli.options import content_options, fetcher_options, option, request_options
from pagewell.cli.sources import read_source, source_options

__all__ = [
    "content_options",
    "exit_code_for",
    "fetcher_options",
    "main",
    "option",
    "read_source",
    "request_options",
    "say",
    "source_options",
    "with_flags",
]
