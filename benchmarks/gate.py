"""Fails if the bundled model scores below its floors on the corpora.

The bundled model was trained on these pages, so this detects a regression and measures no accuracy.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from benchmarks import corpora
from pagewell import Fetch, FetchError

FLOORS = {"wcxb": 0.922, "trafilatura": 0.97, "readability": 0.96}


def _text(fetcher: Fetch, sample: corpora.Sample) -> str:
    try:
        result = fetcher.extract_content(
            sample.read(), url=sample.url, content_type=sample.content_type, format="text"
        )
    except FetchError:
        return ""
    return result["content"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    root, fetcher, failed = parser.parse_args().corpora, Fetch(), False
    for corpus, floor in FLOORS.items():
        scores = [corpora.score(each, _text(fetcher, each)) for each in corpora.load(root, corpus)]
        f1 = corpora.summarise(corpus, scores)[2]
        failed |= f1 < floor
        verdict = "FAILED" if f1 < floor else "ok"
        print(f"{corpus}: F1 {f1:.3f} on training pages, floor {floor:.3f}: {verdict}")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
