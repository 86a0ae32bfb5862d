"""`pagewell chunks`: cuts a file of rows into chunks for RAG, or says which have changed."""

from __future__ import annotations

import codecs
import io
import json
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import attrs
import click

from pagewell import ConfigError, hookimpl
from pagewell.cli import say
from pagewell.reading import Chunk, Document


@hookimpl
def register_commands(cli: click.Group) -> None:
    cli.add_command(chunks)


@click.command()
@click.argument("source", metavar="ROWS.jsonl|-")
@click.option(
    "--max-length", type=click.IntRange(1), default=2000, show_default=True, help="Characters."
)
@click.option("--changed", is_flag=True, help="Only what to embed and to delete after a refresh.")
@click.option("--skip-low", is_flag=True, help="Leave out pages of low quality.")
def chunks(source: str, max_length: int, changed: bool, skip_low: bool) -> None:
    """Print one JSON chunk a line, from the rows that batch or crawl wrote."""
    cutter = _RowCutter(max_length, skip_low)
    seen: set[str] = set()
    tally: Counter[str] = Counter()
    for row in _rows(source):
        tally["failed" if "error" in row else "low" if _is_low(row) else "high"] += 1
        for line in cutter.changes(row) if changed else cutter.cut(row):
            if line["id"] not in seen:  # files that were joined may hold a page twice
                seen.add(line["id"])
                tally[str(line.get("action", "embed"))] += 1
                click.echo(_as_line(line))
    summary = f"{tally['embed']:,} chunks"
    if changed:
        summary += f" to embed and {tally['delete']:,} to delete"
    summary += f", from {tally['high'] + tally['low']:,} pages"
    if tally["low"]:
        fate = "left out" if skip_low else "--skip-low leaves them out"
        summary += f"; {tally['low']:,} of low quality ({fate})"
    say(summary + (f"; {tally['failed']:,} rows are failures" if tally["failed"] else ""))


@attrs.frozen
class _RowCutter:
    max_length: int
    skip_low: bool

    def cut(self, row: Any) -> list[Chunk]:
        if not row or "error" in row or (self.skip_low and _is_low(row)):
            return []
        format = row["metadata"].get("options", {}).get("format", "markdown")
        return Document(row, format=format).chunks(self.max_length)

    def changes(self, row: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """A row that no refresh has seen counts as new."""
        if row.get("change") == "unchanged":
            return
        before = {chunk["id"]: chunk for chunk in self.cut(row.get("previous"))}
        for chunk in self.cut(row):
            old = before.pop(chunk["id"], None)
            if not old or (old["title"], old["url"]) != (chunk["title"], chunk["url"]):
                yield {"action": "embed", **chunk}
        for chunk in before.values():
            yield {"action": "delete", "id": chunk["id"], "url": chunk["url"]}


def _is_low(row: dict[str, Any]) -> bool:
    return row.get("quality") == "low"


def _as_line(value: object) -> str:
    # JSON allows these unescaped, but `str.splitlines` breaks lines at them.
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _rows(source: str) -> Iterator[dict[str, Any]]:
    name = "standard input" if source == "-" else source
    with open(sys.stdin.fileno() if source == "-" else source, "rb") as file:  # noqa: PTH123
        # PowerShell redirects output as UTF-16.
        is_wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        lines = io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8", "replace")
        for number, line in enumerate(lines, 1):
            if not (text := line.lstrip("\ufeff").strip()):
                continue
            if row := _parse(text):
                yield row
            elif number > 1 and text.startswith('{"') and not line.endswith("\n"):
                say(f"{name} ends in an unfinished row, which is left out; resume its batch")
            else:
                raise ConfigError(f"{name}, line {number}: not a row of pagewell batch or crawl")


def _parse(line: str) -> dict[str, Any] | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    match row:
        case {"url": str(), "error": str()} | {"url": str(), "content": str(), "metadata": dict()}:
            return dict(row)
    return None
