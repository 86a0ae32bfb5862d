"""Score title, author and date against the corpora's labels, and time the reading.

    python -m benchmarks.metadata CORPORA_DIR [--show FIELD]

A field is right when its lower-cased words equal the label's. Mend rules from the mistakes
on the "tuning" half of each corpus only; the "unseen" half then shows how they generalise.
"""

from __future__ import annotations

import argparse
import json
import time
from pathlib import Path
from statistics import fmean

import attrs
import turbohtml

from benchmarks.corpora import CORPORA, Sample, load, words
from benchmarks.corpora.documentation import SITES
from pagewell import Page

FIELDS = ("title", "author", "published")
SCORED = (*CORPORA, "documentation")


@attrs.frozen
class Reading:
    sample: Sample
    labels: dict[str, str]
    found: dict[str, str | None]
    seconds: float

    def is_right(self, field: str) -> bool:
        return words(self.found[field] or "") == words(self.labels[field])


def labels_of(sample: Sample) -> dict[str, str]:
    """Each field's label, empty where the corpus has none."""
    title, author, date = sample.title, sample.author, sample.date
    if sample.corpus == "readability":
        expected = json.loads(sample.path.with_name("expected-metadata.json").read_bytes())
        title, author, date = expected["title"], expected["byline"], expected.get("publishedTime")
    if sample.corpus == "documentation":
        title = own_heading(sample)
    names = "; ".join(author) if isinstance(author, list) else author
    return {"title": title or "", "author": names or "", "published": (date or "")[:10]}


def own_heading(sample: Sample) -> str:
    """The first heading of a manual page's content. Doxygen has its own just above that."""
    document = turbohtml.parse(sample.read().decode(errors="replace"))
    document.remove("button, .headerlink, .ingroups, .mlabels")
    content = SITES[sample.name.partition("/")[0]].content
    heading = document.select_one(f".headertitle .title, :is({content}) :is(h1, h2, h3)")
    return heading.text if heading else ""


def read(sample: Sample) -> Reading:
    page = Page(sample.url, sample.read())
    _ = page.dom  # Parsing is not metadata's cost.
    start = time.process_time()
    found, _ = dict(page.metadata), page.headline
    return Reading(sample, labels_of(sample), found, time.process_time() - start)


def describe(readings: list[Reading], field: str) -> str:
    """The share of labelled pages that are right, and how many unlabelled ones got a value."""
    labelled = [reading for reading in readings if reading.labels[field]]
    extra = sum(bool(r.found[field]) for r in readings if not r.labels[field])
    right = fmean(reading.is_right(field) for reading in labelled) if labelled else 0.0
    return f"{field} {right:.3f} of {len(labelled):4} (+{extra:<3})"


def show_mistakes(readings: list[Reading], field: str) -> None:
    for reading in readings:
        label = reading.labels[field]
        if label and not reading.is_right(field):
            print(f"  {reading.sample.name}: found {reading.found[field]!r}, labelled {label!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", choices=SCORED, action="append")
    parser.add_argument("--show", choices=FIELDS, help="list the tuning half's wrong answers")
    arguments = parser.parse_args()
    print("Share right of the labelled pages (+ unlabelled pages that got a value)")
    for corpus in arguments.corpus or SCORED:
        readings = [read(sample) for sample in load(arguments.corpora, corpus)]
        parts = {"tuning": readings[::2], "unseen": readings[1::2], "all": readings}
        for name, part in parts.items():
            scores = "  ".join(describe(part, field) for field in FIELDS)
            milliseconds = 1000 * fmean(reading.seconds for reading in part)
            print(f"{corpus:12} {name:7} {scores}  {milliseconds:.2f} ms")
        if arguments.show:
            show_mistakes(parts["tuning"], arguments.show)


if __name__ == "__main__":
    main()
