"""The public corpora: their pages and labels, and scores of extracted text against them.

Each sits in a folder of its own name, in its upstream layout. docs/model.md lists the sources.
"""

from __future__ import annotations

from pathlib import Path

from benchmarks.corpora import loaders
from benchmarks.corpora.documentation import documentation
from benchmarks.corpora.sample import Sample, site_of
from benchmarks.corpora.scores import Score, has_price, lost_parts, score, summarise, words

__all__ = [
    "ALL",
    "CORPORA",
    "LABELLED",
    "Sample",
    "Score",
    "has_price",
    "load",
    "lost_parts",
    "score",
    "site_of",
    "summarise",
    "words",
]

#: The general corpora, on which speed and metadata are measured too.
CORPORA = ("wcxb", "trafilatura", "readability")
#: Every corpus whose labels say what the content is.
LABELLED = (*CORPORA, "fundus", "magic-html", "harvest", "documentation")

_LOADERS = {
    "wcxb": loaders.wcxb,
    "trafilatura": loaders.trafilatura,
    "readability": loaders.readability,
    "fundus": loaders.fundus,
    "magic-html": loaders.magic_html,
    "harvest": loaders.harvest,
    "documentation": documentation,
    "products": loaders.products,
    "formasaurus": loaders.formasaurus,
    "sites": loaders.sites,
    "defuddle": loaders.defuddle,
}
#: Every corpus of HTML pages.
ALL = tuple(_LOADERS)


def load(root: Path, corpus: str) -> list[Sample]:
    """Return the pages of one of `ALL`, in a fixed order."""
    samples = list(_LOADERS[corpus](root / corpus))
    if not samples:
        raise FileNotFoundError(f"no pages under {root / corpus}")
    return samples
