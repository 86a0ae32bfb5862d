"""Accuracy, verdicts and CPU time of Pagewell and trafilatura, on the same pages in one run.

Each page is scored by a model that saw no page of its site. `python -m benchmarks.training` makes
those models.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import trafilatura

from benchmarks import corpora
from benchmarks.chart import Point, draw
from benchmarks.corpora import Sample, Score
from benchmarks.folds import FOLD_MODELS, FOLDS, fold_model, fold_of
from pagewell import Fetch, FetchError


class Answer(NamedTuple):
    content: str
    #: None from a system that gives no verdict.
    quality: str | None = None
    confidence: float | None = None
    #: Whether the result names parts that it left out.
    lists_omitted: bool = False


class Outcome(NamedTuple):
    sample: Sample
    score: Score
    answer: Answer
    milliseconds: float


System = Callable[[Sample, bytes, str], Answer]


def pagewell_system(fetcher_for: Callable[[Sample], Fetch]) -> System:
    def extract(sample: Sample, html: bytes, output: str) -> Answer:
        try:
            result = fetcher_for(sample).extract_content(
                html, url=sample.url, content_type=sample.content_type, format=output
            )
        except FetchError:
            return Answer("", "low")
        metadata = result["metadata"]
        omitted = bool(metadata.get("omitted"))
        return Answer(result["content"], result["quality"], metadata.get("confidence"), omitted)

    return extract


def trafilatura_system(sample: Sample, html: bytes, output: str) -> Answer:
    rich = output == "markdown"
    content = trafilatura.extract(
        html,
        url=sample.url,
        output_format="markdown" if rich else "txt",
        include_comments=False,
        include_links=rich,
        include_images=rich,
        with_metadata=rich,
    )
    return Answer(content or "")


def measure(systems: dict[str, System], samples: Sequence[Sample]) -> dict[str, list[Outcome]]:
    """Score the text, and time the Markdown. Systems take turns, so all meet the same machine."""
    outcomes: dict[str, list[Outcome]] = {name: [] for name in systems}
    # Imports and the loading of models are not a page's cost.
    for sample in {fold_of(sample): sample for sample in samples}.values():
        for system in systems.values():
            system(sample, sample.read(), "markdown")
    for start in range(0, len(samples), 50):
        pages = [(sample, sample.read()) for sample in samples[start : start + 50]]
        for name, system in systems.items():
            costs = [_milliseconds(system, sample, html) for sample, html in pages]
            for (sample, html), spent in zip(pages, costs, strict=True):
                answer = system(sample, html, "text")
                score = corpora.score(sample, answer.content)
                outcomes[name].append(Outcome(sample, score, answer, spent))
    return outcomes


def _milliseconds(system: System, sample: Sample, html: bytes) -> float:
    if sample.corpus not in corpora.CORPORA:
        return 0
    started = time.process_time()
    system(sample, html, "markdown")
    return 1000 * (time.process_time() - started)


def summary(
    outcomes: Sequence[Outcome], corpus: str, page_type: str | None = None
) -> tuple[float, float, float]:
    chosen = [
        each.score
        for each in outcomes
        if each.sample.corpus == corpus and page_type in (None, each.sample.page_type)
    ]
    return corpora.summarise(corpus, chosen)


def print_accuracy(outcomes: dict[str, list[Outcome]]) -> None:
    samples = [each.sample for each in next(iter(outcomes.values()))]
    groups: list[tuple[str, str | None]] = []
    for corpus in corpora.LABELLED:
        types = sorted({sample.page_type for sample in samples if sample.corpus == corpus})
        groups += [(corpus, None), *((corpus, each) for each in types if len(types) > 1)]
    rows = []
    for corpus, page_type in groups:
        count = sum(s.corpus == corpus and page_type in (None, s.page_type) for s in samples)
        figures = [summary(each, corpus, page_type) for each in outcomes.values()]
        cells = [f"{f1:.3f} ({precision:.3f} / {recall:.3f})" for precision, recall, f1 in figures]
        rows.append([f"{corpus}: {page_type}" if page_type else corpus, str(count), *cells])
    _print_table(["F1 (precision / recall)", "Pages", *outcomes], rows)


def print_wholeness(outcomes: dict[str, list[Outcome]]) -> None:
    columns = {name: _wholeness(found) for name, found in outcomes.items()}
    rows = [
        [measure, *(f"{column[measure]:.1%}" for column in columns.values())]
        for measure in next(iter(columns.values()))
    ]
    _print_table(["Share", *columns], rows)


def _wholeness(outcomes: Sequence[Outcome]) -> dict[str, float]:
    manuals, threads = _of(outcomes, "documentation"), _of(outcomes, "harvest")
    lost = sum(len(corpora.lost_parts(each.sample, each.answer.content)) for each in threads)
    general = _of(outcomes, "wcxb")
    cut = [each.answer for each in general if each.sample.text and each.score.recall < 0.8]
    unsaid = [each for each in cut if each.quality != "low" and not each.lists_omitted]
    listings = [each.score for each in general if each.sample.page_type == "listing"]
    priced = [each for each in _of(outcomes, "products") if each.sample.prices]
    return {
        "documentation pages that are whole": fmean(each.score.misses == 0 for each in manuals),
        "harvest posts that are kept": 1 - lost / sum(len(each.sample.parts) for each in threads),
        "wcxb listings' words that are kept": fmean(score.recall for score in listings),
        "products whose price is kept": fmean(
            corpora.has_price(each.sample, each.answer.content) for each in priced
        ),
        "wcxb pages that lose a fifth of their label": len(cut) / len(general),
        "The same, and neither are low nor list omitted parts": len(unsaid) / len(general),
    }


def _of(outcomes: Sequence[Outcome], corpus: str) -> list[Outcome]:
    return [each for each in outcomes if each.sample.corpus == corpus]


def print_verdicts(outcomes: Sequence[Outcome]) -> None:
    scored = _of(outcomes, "wcxb")
    bands = {
        "wcxb, F1 under 0.5": [each for each in scored if each.score.f1 < 0.5],
        "wcxb, F1 0.5 to 0.8": [each for each in scored if 0.5 <= each.score.f1 <= 0.8],
        "wcxb, F1 over 0.8": [each for each in scored if each.score.f1 > 0.8 and each.sample.text],
        "products": _of(outcomes, "products"),
        "formasaurus (login pages)": _of(outcomes, "formasaurus"),
    }
    rows = []
    for name, band in bands.items():
        low = sum(each.answer.quality == "low" for each in band)
        stated = [each.answer.confidence for each in band if each.answer.confidence is not None]
        share, confidence = low / max(len(band), 1), fmean(stated or [0])
        listed = sum(each.answer.lists_omitted for each in band) / max(len(band), 1)
        cells = [f"{low} ({share:.1%})", f"{confidence:.2f}", f"{listed:.0%}"]
        rows.append([name, str(len(band)), *cells])
    _print_table(["", "Pages", 'Called "low"', "Mean confidence", "List omitted parts"], rows)


def times(outcomes: Sequence[Outcome], corpus: str) -> list[float]:
    return [each.milliseconds for each in _of(outcomes, corpus)]


def print_speed(outcomes: dict[str, list[Outcome]]) -> None:
    rows = []
    for corpus in corpora.CORPORA:
        costs = [times(found, corpus) for found in outcomes.values()]
        cells = [f"{fmean(spent):.1f} ({median(spent):.1f})" for spent in costs]
        rows.append([corpus, *cells, f"{fmean(costs[-1]) / fmean(costs[0]):.1f}×"])
    _print_table(["Mean (median) CPU ms a page", *outcomes, "Ratio of means"], rows)


def _print_table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def held_out_pagewell(folder: Path) -> System:
    paths = [str(fold_model(folder, fold)) for fold in range(FOLDS)]
    fetchers = [Fetch(config={"plugins": {"learned": {"model": path}}}) for path in paths]
    return pagewell_system(lambda sample: fetchers[fold_of(sample)])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--folds", type=Path, default=FOLD_MODELS, help="the fold models' folder")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth page")
    parser.add_argument("--no-peer", action="store_true", help="skip trafilatura, to save time")
    parser.add_argument("--chart", type=Path, help="draw F1 against time into this SVG or PNG")
    arguments = parser.parse_args()
    if not fold_model(arguments.folds, 0).exists():
        parser.error(f"no models in {arguments.folds}: run python -m benchmarks.training first")

    systems = {"Pagewell": held_out_pagewell(arguments.folds)}
    if not arguments.no_peer:
        systems[f"trafilatura {version('trafilatura')}"] = trafilatura_system
    names = (*corpora.LABELLED, "products", "formasaurus")
    samples = [each for name in names for each in corpora.load(arguments.corpora, name)]
    # One model after another, since a program that has only one keeps it in the processor's cache.
    outcomes = measure(systems, sorted(samples[:: arguments.every], key=fold_of))
    print_accuracy(outcomes)
    print_wholeness(outcomes)
    print_verdicts(outcomes["Pagewell"])
    print_speed(outcomes)
    if arguments.chart:
        points = [
            Point(name, fmean(times(found, "wcxb")), summary(found, "wcxb")[2])
            for name, found in outcomes.items()
        ]
        draw(points, arguments.chart)


if __name__ == "__main__":
    main()
