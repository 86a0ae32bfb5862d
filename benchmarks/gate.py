"""Fails if the bundled model scores below its floors, or an omitted part cannot be had.

The bundled model was trained on these pages, so this detects a regression and measures no accuracy.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import corpora
from benchmarks.corpora.scores import letters
from pagewell import Fetch, FetchError

#: Of F1; for documentation, of the share of whole pages.
FLOORS = {
    "wcxb": 0.906,
    "trafilatura": 0.964,
    "readability": 0.957,
    "fundus": 0.968,
    "magic-html": 0.9,
    "harvest": 0.935,
    "documentation": 0.98,
}
#: The renderer rewrites formulas and footnotes, so a few openings are not found as they stand.
MIN_RETURNED = 0.995


def _extract(fetcher: Fetch, sample: corpora.Sample, **options: Any) -> tuple[str, list[Any]]:
    """Return the text, and the parts that were left out."""
    try:
        result = fetcher.extract_content(
            sample.read(), sample.url, sample.content_type, format="text", **options
        )
    except FetchError:
        return "", []
    return result["content"], result["metadata"].get("omitted", [])


def _is_returned(fetcher: Fetch, sample: corpora.Sample, part: dict[str, Any]) -> bool:
    text = letters(_extract(fetcher, sample, selector=part["selector"])[0])
    return fmean([letters(word) in text for word in part["opening"].split()]) > 0.7


def _passes(name: str, figure: float, floor: float) -> bool:
    print(f"{name}: {figure:.3f}, floor {floor:.3f}: {'ok' if figure >= floor else 'FAILED'}")
    return figure >= floor


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    root, fetcher, passed, returned = parser.parse_args().corpora, Fetch(), [], []
    for corpus, floor in FLOORS.items():
        # These sites come from Debian's packages, not from an archive as the rest do.
        if corpus == "documentation" and not (root / corpus).exists():
            print(f"{corpus}: not scored, since there is no {root / corpus}")
            continue
        scores = []
        for sample in corpora.load(root, corpus):
            text, omitted = _extract(fetcher, sample)
            scores.append(corpora.score(sample, text))
            returned += [_is_returned(fetcher, sample, part) for part in omitted]
        if corpus == "documentation":
            name, figure = "whole pages", fmean(score.misses == 0 for score in scores)
        else:
            name, figure = "F1", corpora.summarise(corpus, scores)[2]
        passed.append(_passes(f"{corpus}, {name} on training pages", figure, floor))
    name = f"of {len(returned)} omitted parts, returned by their selectors"
    passed.append(_passes(name, fmean(returned), MIN_RETURNED))
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
