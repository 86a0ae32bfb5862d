"""`pagewell chunks`: cuts a file of rows into chunks for RAG, or says which have changed."""

from __future__ import annotations

import codecs
import io
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import click

from pagewell import ConfigError, hookimpl
from pagewell.cli import option, say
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
@click.option("--since", metavar="CHUNKS.jsonl", help="The same, but since these were printed.")
@click.option("--skip-low", is_flag=True, help="Leave out pages of low quality.")
@option("links", "images")
def chunks(
    source: str, max_length: int, changed: bool, since: str | None, skip_low: bool, **kept: Any
) -> None:
    """Print one JSON chunk a line, from the rows that batch or crawl wrote."""
    tally: Counter[str] = Counter()

    def cut(row: Any) -> list[Chunk]:
        if not row or "error" in row or (skip_low and _is_low(row)):
            return []
        format = row["metadata"].get("options", {}).get("format", "markdown")
        return Document(row, format=format, **kept).chunks(max_length)

    def rows() -> Iterator[dict[str, Any]]:
        for row in _read(source, _is_row, "a row of pagewell batch or crawl"):
            tally["failed" if "error" in row else "low" if _is_low(row) else "high"] += 1
            yield row

    lines: Iterable[Mapping[str, Any]] = (chunk for row in rows() for chunk in cut(row))
    if since:
        lines = _changes(
            _read(since, _is_chunk, "a chunk of a whole output of this command"), lines
        )
    elif changed:  # a row that no refresh has seen counts as new
        touched = (row for row in rows() if row.get("change") != "unchanged")
        lines = (line for row in touched for line in _changes(cut(row.get("previous")), cut(row)))
    seen: set[str] = set()
    for line in lines:
        if line["id"] not in seen:  # files that were joined may hold a page twice
            seen.add(line["id"])
            tally[line.get("action", "embed")] += 1
            click.echo(_as_line(line))
    summary = _counted(tally["embed"], "chunk")
    if changed or since:
        summary += f" to embed and {tally['delete']:,} to delete"
    summary += f", from {_counted(tally['high'] + tally['low'], 'page')}"
    if tally["low"]:
        fate = "left out" if skip_low else "--skip-low leaves them out"
        summary += f"; {tally['low']:,} of low quality ({fate})"
    say(summary + (f"; {tally['failed']:,} failed" if tally["failed"] else ""))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _changes(
    before: Iterable[Mapping[str, Any]], now: Iterable[Mapping[str, Any]]
) -> Iterator[dict[str, Any]]:
    cited = {chunk["id"]: (chunk["title"], chunk["url"]) for chunk in before}
    gone = dict(cited)
    for chunk in now:
        gone.pop(chunk["id"], None)
        if cited.get(chunk["id"]) != (chunk["title"], chunk["url"]):
            yield {"action": "embed", **chunk}
    for id, (_, url) in gone.items():
        yield {"action": "delete", "id": id, "url": url}


def _is_low(row: dict[str, Any]) -> bool:
    return row.get("quality") == "low"


def _as_line(value: object) -> str:
    # JSON allows these unescaped, but `str.splitlines` breaks lines at them.
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _read(source: str, is_valid: Callable[[object], bool], kind: str) -> Iterator[dict[str, Any]]:
    name = "standard input" if source == "-" else source
    with open(sys.stdin.fileno() if source == "-" else source, "rb") as file:  # noqa: PTH123
        # PowerShell redirects output as UTF-16.
        is_wide = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        lines = io.TextIOWrapper(file, "utf-16" if is_wide else "utf-8", "replace")
        for number, line in enumerate(lines, 1):
            if not (text := line.lstrip("\ufeff").strip()):
                continue
            if is_valid(value := _parse(text)):
                yield value
            elif number > 1 and text.startswith('{"') and not line.endswith("\n"):
                say(f"{name} ends in an unfinished line, which is left out")
            else:
                raise ConfigError(f"{name}, line {number}: not {kind}")


def _parse(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _is_row(value: object) -> bool:
    match value:
        case {"url": str(), "error": str()} | {"url": str(), "content": str(), "metadata": dict()}:
            return True
    return False


def _is_chunk(value: object) -> bool:
    """A line with an `action` is from a list of changes, which lacks the other chunks."""
    match value:
        case {"id": str(), "title": _, "url": _, **rest}:
            return "action" not in rest
    return False
