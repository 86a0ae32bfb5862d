"""Fails on a low score, a plugin's error, an omitted part that cannot be had, or mangled Markdown.

The bundled model was trained on these pages, so this detects a regression and measures no accuracy.
"""

from __future__ import annotations

import argparse
import sys
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import corpora, structure
from benchmarks.corpora.scores import letters
from pagewell import Fetch, FetchError

#: Of F1; for documentation, of the share of whole pages.
FLOORS = {
    "wcxb": 0.896,
    "trafilatura": 0.964,
    "readability": 0.957,
    "fundus": 0.968,
    "magic-html": 0.892,
    "harvest": 0.935,
    "documentation": 0.985,
}
#: The renderer rewrites formulas and footnotes, so a few openings are not found as they stand.
MIN_RETURNED = 0.995
MIN_STRUCTURE = 0.996

_fetcher = cache(Fetch)


def _extract(sample: corpora.Sample, **options: Any) -> tuple[str, list[Any]]:
    """Return the text, and the parts that were left out."""
    try:
        result = _fetcher().extract_content(
            sample.read(), sample.url, sample.content_type, format="text", **options
        )
    except FetchError:
        return "", []
    if failed := [step for step in result["metadata"]["attempts"] if step["outcome"] == "failed"]:
        raise RuntimeError(f"a plugin failed on {sample.name}: {failed}")
    return result["content"], result["metadata"].get("omitted", [])


def _is_returned(sample: corpora.Sample, part: dict[str, Any]) -> bool:
    text = letters(_extract(sample, selector=part["selector"])[0])
    return fmean([letters(word) in text for word in part["opening"].split()]) > 0.7


def _passes(name: str, figure: float, floor: float) -> bool:
    print(f"{name}: {figure:.4f}, floor {floor:.3f}: {'ok' if figure >= floor else 'FAILED'}")
    return figure >= floor


def _measure(sample: corpora.Sample) -> tuple[corpora.Score, list[bool]]:
    """Return the page's score, and whether each omitted part can be had."""
    text, omitted = _extract(sample)
    return corpora.score(sample, text), [_is_returned(sample, part) for part in omitted]


def _check_scores(pool: Executor, loaded: dict[str, list[corpora.Sample]]) -> list[bool]:
    passed, returned = [], []
    for corpus in filter(loaded.__contains__, FLOORS):
        scores, parts = zip(*pool.map(_measure, loaded[corpus], chunksize=10), strict=True)
        returned += chain(*parts)
        if corpus == "documentation":
            name, figure = "whole pages", fmean(score.misses == 0 for score in scores)
        else:
            name, figure = "F1", corpora.summarise(corpus, scores)[2]
        passed.append(_passes(f"{corpus}, {name} on training pages", figure, FLOORS[corpus]))
    name = f"of {len(returned)} omitted parts, returned by their selectors"
    return [*passed, _passes(name, fmean(returned), MIN_RETURNED)]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    root, names = parser.parse_args().corpora, list(corpora.ALL)
    # These sites come from Debian's packages, not from an archive as the rest do.
    if not (root / "documentation").exists():
        print(f"documentation: not checked, since there is no {root / 'documentation'}")
        names.remove("documentation")
    loaded = {name: corpora.load(root, name) for name in names}
    with ProcessPoolExecutor() as pool:
        passed = _check_scores(pool, loaded)
        share = structure.share_passing(pool, list(chain(*loaded.values())))
    passed.append(_passes("pages whose Markdown has the HTML's structure", share, MIN_STRUCTURE))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
