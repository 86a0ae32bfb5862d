"""The public corpora: loading their pages and labels, and scoring extracted text against them.

Each corpus sits under one folder in its upstream layout: `wcxb/`, `trafilatura/`, `readability/`.
"""

from __future__ import annotations

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import attrs
import turbohtml

CORPORA = ("wcxb", "trafilatura", "readability")

_WORD = re.compile(r"\w+")
_ARCHIVED = re.compile(r"^https?://web\.archive\.org/web/\w+/")
_SECOND_LEVELS = frozenset({"ac", "co", "com", "edu", "gov", "gv", "ne", "net", "or", "org"})


@attrs.frozen(kw_only=True)
class Sample:
    """One labelled page."""

    corpus: str
    name: str
    path: Path
    url: str | None
    #: Pages of one site are never split between training and scoring.
    site: str
    page_type: str = "article"
    content_type: str = "text/html"
    #: The whole content, where the corpus gives it.
    text: str | None = attrs.field(default=None, repr=False)
    #: Snippets that the content has, and that it lacks.
    wanted: Sequence[str] = attrs.field(default=(), repr=False)
    unwanted: Sequence[str] = attrs.field(default=(), repr=False)
    title: str | None = None
    author: str | list[str] | None = None
    date: str | None = None

    def read(self) -> bytes:
        data = self.path.read_bytes()
        return gzip.decompress(data) if self.path.suffix == ".gz" else data


class Score(NamedTuple):
    """One page's true positives, false positives and false negatives, in its corpus's unit."""

    hits: int
    extras: int
    misses: int

    @property
    def precision(self) -> float:
        return self.hits / (self.hits + self.extras) if self.hits else float(not any(self))

    @property
    def recall(self) -> float:
        return self.hits / (self.hits + self.misses) if self.hits else float(not any(self))

    @property
    def f1(self) -> float:
        return _harmonic_mean(self.precision, self.recall)


def load(root: Path, corpus: str) -> list[Sample]:
    """Return the pages of one of `CORPORA`, in a fixed order."""
    loaders = {"wcxb": _wcxb, "trafilatura": _trafilatura, "readability": _readability}
    samples = list(loaders[corpus](root / corpus))
    if not samples:
        raise FileNotFoundError(f"no pages under {root / corpus}")
    return samples


def score(sample: Sample, text: str) -> Score:
    """Compare a page's extracted plain text with its label."""
    if sample.text is None:
        flat = _collapse(text)
        hits = sum(_collapse(snippet) in flat for snippet in sample.wanted)
        extras = sum(_collapse(snippet) in flat for snippet in sample.unwanted)
        return Score(hits, extras, len(sample.wanted) - hits)
    size = 1 if sample.corpus == "wcxb" else 4
    found = Counter(shingles(words(_without_headline(sample, text)), size))
    label = Counter(shingles(words(sample.text), size))
    hits = (found & label).total()
    return Score(hits, found.total() - hits, label.total() - hits)


def summarise(corpus: str, scores: Sequence[Score]) -> tuple[float, float, float]:
    """Return precision, recall and F1 over many pages, by the corpus's own convention."""
    if corpus == "trafilatura":
        total = Score(*map(sum, zip(*scores, strict=True)))
        return total.precision, total.recall, total.f1
    precision, recall = fmean(s.precision for s in scores), fmean(s.recall for s in scores)
    if corpus == "wcxb":
        return precision, recall, fmean(s.f1 for s in scores)
    return precision, recall, _harmonic_mean(precision, recall)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def shingles(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Return every run of `size` tokens; a shorter text is one shingle."""
    if len(tokens) < size:
        return [tuple(tokens)] if tokens else []
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))


def site_of(url: str) -> str:
    """Return the name that a site's hosts share: `ebay` for `www.ebay.co.uk` and `ebay.com`."""
    url = _ARCHIVED.sub("", url)
    labels = (urlsplit(url if "//" in url else f"//{url}").hostname or url).split(".")
    if len(labels) > 2 and labels[-2] in _SECOND_LEVELS:
        return labels[-3]
    return labels[-2] if len(labels) > 1 else labels[0]


def _wcxb(folder: Path) -> Iterator[Sample]:
    # Upstream repeats some test pages in its dev split, so every test site is left out.
    held_out = {_host(record) for record in _records(folder / "test")}
    for record in _records(folder / "dev"):
        if _host(record) in held_out:
            continue
        truth, kind = record["ground_truth"], record["_internal"]["page_type"]
        kind = kind["primary"] if isinstance(kind, dict) else kind
        yield Sample(
            corpus="wcxb",
            name=record["name"],
            path=folder / "dev" / "html" / f"{record['name']}.html.gz",
            url=record["url"] or None,
            site=site_of(record["url"] or record["name"]),
            page_type="collection" if kind == "category" else kind,
            text=truth.get("main_content") or "",
            wanted=truth["with"] or (),
            unwanted=truth["without"] or (),
            title=truth["title"],
            author=truth["author"],
            date=truth["publish_date"],
        )


def _records(split: Path) -> Iterable[dict[str, Any]]:
    for path in sorted(split.glob("ground-truth/*.json")):
        yield {**json.loads(path.read_bytes()), "name": path.stem}


def _host(record: dict[str, Any]) -> str:
    return (urlsplit(record["url"] or "").hostname or record["name"]).removeprefix("www.")


def _trafilatura(folder: Path) -> Iterator[Sample]:
    tests = folder / "tests"
    for key, record in json.loads((tests / "evaldata.json").read_bytes()).items():
        path = tests / "eval" / record["file"]
        url = key if key.startswith("http") else None
        yield Sample(
            corpus="trafilatura",
            name=record["file"],
            path=path if path.exists() else tests / "cache" / record["file"],
            url=url,
            site=site_of(url) if url else record["file"].removeprefix("blog.").split(".")[0],
            wanted=record["with"],
            unwanted=record["without"],
            title=record.get("title"),
            author=record.get("author"),
            date=record.get("date"),
        )


def _readability(folder: Path) -> Iterator[Sample]:
    for path in sorted(folder.glob("test/test-pages/*/source.html")):
        expected = turbohtml.parse(path.with_name("expected.html").read_text(encoding="utf-8"))
        yield Sample(
            corpus="readability",
            name=path.parent.name,
            path=path,
            url=None,
            site=path.parent.name.split("-")[0],
            # These files were saved as UTF-8, whatever their markup still says.
            content_type="text/html; charset=utf-8",
            text=_block_text(expected),
        )


def _block_text(document: turbohtml.Document) -> str:
    """The text as a reader sees it: words end at the edges of blocks, not of inline markup."""
    document.remove("script, style")
    blocks = "p, div, li, dt, dd, td, th, br, pre, h1, h2, h3, h4, h5, h6, figcaption, blockquote"
    for element in document.select(blocks):
        element.insert_before(turbohtml.Text("\n"))
        element.insert_after(turbohtml.Text("\n"))
    return document.root.text if document.root else ""


def _without_headline(sample: Sample, text: str) -> str:
    opening, _, rest = text.strip().partition("\n")
    page = turbohtml.parse(sample.read().decode(errors="replace"))
    headlines = [words(heading.text) for heading in page.select("h1")]
    return rest if words(opening) in headlines else text


def _collapse(text: str) -> str:
    return " ".join(text.split())


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
