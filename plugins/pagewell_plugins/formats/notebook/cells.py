"""Lays out the cells of a notebook, in nbformat 4 or 3."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pagewell import Extraction, LimitError, Page
from pagewell.toolkit.nodes import flat_text
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.prose import Prose, code_block, escaped, picture_note
from pagewell.toolkit.text import strip_controls

_FILE = re.compile(r'("(?:image/\w+|application/pdf|png|jpeg)": *\[?\s*")[A-Za-z\d+/=\\]{16,}+')
_MAGIC = re.compile(r"%%(bash|sh|html|javascript|js|latex|perl|ruby|sql|R)\b")
_TERMINAL_LINK = re.compile(r"\x1b\][^\x07\x1b]*+(?:\x07|\x1b\\)")
#: What Python prints for an object that is meant to be shown in some other way.
_BARE_OBJECT = re.compile(r"<[^\n]*>\s*")
_MEDIA = ("image/", "video/", "audio/", "application/pdf")
#: The names of nbformat 3 for the types of an output.
_OLD_TYPES = {name: f"text/{name}" for name in ("html", "latex", "markdown")}
_OLD_TYPES |= {name: f"image/{name}" for name in ("png", "jpeg", "svg")} | {"text": "text/plain"}
#: What one cell costs, in elements of a page.
_COST_OF_A_CELL = 10


def without_files(source: str) -> str:
    """Cut the pictures' data out of a notebook's JSON."""
    return _FILE.sub(r"\1…", source)


def to_extraction(notebook: Any, page: Page) -> Extraction | None:
    """Return None for JSON that is no notebook."""
    sheets = notebook.get("worksheets", [notebook])
    cells = [cell for sheet in sheets for cell in sheet.get("cells", ())]
    if "nbformat" not in notebook and not any("cell_type" in cell for cell in cells):
        return None
    if len(cells) > (most := page.limits.max_elements // _COST_OF_A_CELL):
        raise LimitError.past("max_elements", f"the notebook has over {most:,} cells")
    about, prose = notebook.get("metadata") or {}, Prose(page, maths=True)
    language = _language(about)
    markup = "".join(f"<div>{block}</div>" for c in cells for block in _blocks(c, language, prose))
    body = parse(markup, page.limits).select("body")[0]
    if not body.text.strip() and not body.select_one("img"):
        return Extraction(text="The notebook is empty.")
    title = about.get("title") or next(map(flat_text, body.select("h1")), None)
    authors = (a.get("name") if isinstance(a, dict) else a for a in about.get("authors") or ())
    metadata = {
        "title": title if isinstance(title, str) else None,
        "author": "; ".join(name for name in authors if isinstance(name, str) and len(name) > 1),
        "notebook_language": language or None,
    }
    return Extraction(body, metadata=metadata)


def _language(about: Any) -> str:
    kernel, info = about.get("kernelspec") or {}, about.get("language_info") or {}
    # Colab gives only the kernel's name.
    guess = "python" if str(kernel.get("name")).startswith("python") else ""
    return str(info.get("name") or kernel.get("language") or guess).lower()


def _blocks(cell: Any, language: str, prose: Prose) -> Iterator[str]:
    kind, source = cell.get("cell_type"), _text(cell.get("source") or cell.get("input"))
    if kind == "heading":
        yield prose.of_markdown(f"{'#' * min(cell.get('level', 1), 6)} {' '.join(source.split())}")
    elif kind == "markdown":
        yield prose.of_markdown(source)
    elif source.strip():
        magic = _MAGIC.match(source)
        own = magic[1] if magic else cell.get("language") or language
        yield code_block(source, own if kind == "code" else "")
    outputs = (_output(output, prose) for output in _joined_streams(cell.get("outputs") or ()))
    if shown := [block for block in outputs if block]:
        yield from ("<p>Output:</p>", *shown)


def _joined_streams(outputs: Any) -> Iterator[Any]:
    """A kernel sends what is printed in pieces, which may end within a line."""
    runs = groupby(outputs, lambda o: o.get("output_type") == "stream" and [o.get("name")])
    for is_stream, run in runs:
        yield from [{"text": "".join(_text(o.get("text")) for o in run)}] if is_stream else run


def _output(output: Any, prose: Prose) -> str:
    if "ename" in output:
        trace = strip_controls("\n".join(map(_text, output.get("traceback") or ())))
        name, message = _text(output["ename"]), strip_controls(_text(output.get("evalue")))
        return _printed(
            trace if trace and message.strip() in trace else f"{trace}\n{name}: {message}"
        )
    data = output.get("data") or {new: output[k] for k, new in _OLD_TYPES.items() if k in output}
    plain, markup = _text(data.get("text/plain")), _text(data.get("text/html"))
    is_object = not plain or _BARE_OBJECT.fullmatch(plain)
    if "text/markdown" in data:
        return prose.of_markdown(_text(data["text/markdown"]))
    if markup and (is_object or "<table" in markup) and (shown := prose.of_html(markup)).strip():
        return shown
    if latex := _text(data.get("text/latex")).strip():
        is_formula = latex.startswith(("$", "\\begin")) and "\\begin{tab" not in latex
        return prose.of_markdown(latex) if is_formula else code_block(latex, "latex")
    if is_object and "application/json" in data:
        return code_block(json.dumps(data["application/json"], ensure_ascii=False), "json")
    if is_object and (kind := next((name for name in data if name.startswith(_MEDIA)), None)):
        return f"<p>{picture_note() if kind.startswith('image/') else escaped(f'({kind})')}</p>"
    return _printed(plain)


def _printed(text: str) -> str:
    """Return text as a terminal leaves it: of a progress bar, only the last state."""
    lines = _TERMINAL_LINK.sub("", text).split("\n")
    states = ([state for state in line.split("\r") if state.strip("\b ")] for line in lines)
    text = strip_controls("\n".join(line[-1] if line else "" for line in states)).strip("\n")
    return code_block(text) if text.strip() else ""


def _text(value: Any) -> str:
    """A notebook's text is a string, or a list of its lines."""
    return "".join(value or ())
