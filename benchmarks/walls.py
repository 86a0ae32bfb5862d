"""Counts the real login pages that are called low, and the other pages that are called walls.

    python -m benchmarks.walls CORPORA_DIR [CORPUS ...]

The model's own doubts are turned off, so that only the classifiers are measured.
"""

from __future__ import annotations

import argparse
import zlib
from pathlib import Path

from benchmarks.corpora import LABELLED, Sample, load
from pagewell import Fetch, FetchError

CONFIGS = {
    "learned": {"plugins": {"learned": {"min_confidence": 0}}},
    "without learned": {"disable": ["learned"]},
}


def objection(fetcher: Fetch, sample: Sample, url: str | None) -> tuple[str, str] | None:
    """Return the classifier that makes the page low, and its reason."""
    try:
        metadata = fetcher.extract_content(sample.read(), url, sample.content_type)["metadata"]
    except FetchError as error:
        return "error", error.message
    if not (reason := metadata["reason"]):
        return None
    lows = (step for step in metadata["attempts"] if step["outcome"] == "low")
    return next(step["plugin"] for step in lows if reason.startswith(step["reason"])), reason


def report_logins(fetcher: Fetch, samples: list[Sample]) -> None:
    for parity, half in enumerate(("development", "held out")):
        pages = [each for each in samples if zlib.crc32(each.site.encode()) % 2 == parity]
        low = sum(bool(objection(fetcher, each, each.url)) for each in pages)
        # The corpus is chosen by address, which is also one of the signs.
        blind = sum(bool(objection(fetcher, each, None)) for each in pages)
        print(f"  login pages, {half}: {low} of {len(pages)} low; {blind} without their URL")


def report_alarms(fetcher: Fetch, samples: list[Sample]) -> None:
    found = [(each, objection(fetcher, each, each.url)) for each in samples]
    walls = [(each, low[1]) for each, low in found if low and low[0] == "wall"]
    lows = sum(bool(low) for _, low in found)
    print(f"  {samples[0].corpus}: {lows} of {len(samples)} low, {len(walls)} as walls")
    for sample, reason in walls:
        print(f"    {sample.name}: {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, metavar="CORPORA_DIR")
    parser.add_argument("corpora", nargs="*", default=["formasaurus", "products", *LABELLED])
    arguments = parser.parse_args()
    for name, config in CONFIGS.items():
        print(name)
        fetcher = Fetch(config=config)
        for corpus in arguments.corpora:
            report = report_logins if corpus == "formasaurus" else report_alarms
            report(fetcher, load(arguments.root, corpus))


if __name__ == "__main__":
    main()
