"""Sites of documentation from Debian packages, labelled by their generators' own markup."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import turbohtml

from benchmarks.corpora.sample import Sample, block_texts


class Site(NamedTuple):
    generator: str
    #: Selectors: of the content, and of the parts in it that may be kept or dropped.
    content: str
    optional: str = ":not(*)"


SITES = {
    "python3.11-doc": Site("sphinx", "div.body[role=main]", ".toctree-wrapper"),
    "python-django-doc": Site("sphinx", "#yui-main .yui-g", ".toctree-wrapper"),
    "postgresql-doc-15": Site("docbook", "body > div:not(.navheader):not(.navfooter)", ".toc"),
    "git-doc": Site("asciidoc", "#header, #content", "#toc"),
    "libcommons-lang3-java-doc": Site("javadoc", "main"),
    "libeigen3-doc": Site("doxygen", "div.contents", ".ttc, .lineno, .toc"),
    "cargo-doc": Site(
        "rustdoc",
        "#main-content",
        ".srclink, .out-of-band, [id^=blanket-implementations], [id^=synthetic-implementations]",
    ),
    "mkdocs-doc": Site("mkdocs", "div[role=main]"),
}
_PAGES_A_SITE = 60
_MIN_CONTENT = 200
#: Generated indexes and source listings.
_SKIPPED = re.compile(
    r"/(?:_modules|src|src-html|search|class-use)/|(?:_source|-members|-tree|-use)\.html"
    r"|/(?:genindex|py-modindex|bookindex|search|contents\.|all|index-all|dir_|functions|globals)"
)
UNSEEN = (
    "script, style, noscript, button, .headerlink, a.anchor, .permalink, [hidden], "
    "[style*='display:none'], [style*='display: none']"
)


def documentation(folder: Path) -> Iterator[Sample]:
    for package in SITES:
        names = (path.relative_to(folder).as_posix() for path in (folder / package).rglob("*.html"))
        # The order of a hash is a fixed shuffle.
        chosen = sorted(
            (name for name in names if not _SKIPPED.search(name)),
            key=lambda name: zlib.crc32(name.encode()),
        )
        samples = (_sample(folder, name, SITES[package]) for name in chosen)
        yield from islice(filter(None, samples), _PAGES_A_SITE)


def _sample(folder: Path, name: str, site: Site) -> Sample | None:
    if (path := folder / name).is_symlink():
        return None
    document = turbohtml.parse(path.read_text("utf-8", "replace"))
    titles = [element.text for element in document.select("title, h1, .headertitle")]
    document.remove(UNSEEN)
    content = document.select(site.content)
    optional = [element.text for element in content if element.select_one(site.optional)]
    for element in content:
        element.remove(site.optional)
    parts = [text for element in content for text in block_texts(element)]
    if sum(map(len, parts + optional)) < _MIN_CONTENT:
        return None
    return Sample(
        corpus="documentation",
        name=name,
        path=path,
        url=None,
        site=site.generator,
        page_type="documentation",
        text="\n".join(parts),
        parts=parts,
        selector=site.content,
        optional="\n".join([*optional, *titles]),
    )
