"""Fetches every wcxb page from a loopback server, and scores what `fetch_content` returns.

    python -m benchmarks.end_to_end CORPORA_DIR

The shipped model was trained on these pages, so `learned` is disabled: the score is that of the
rule-based chain. With --learned the requests and errors are checked again, and no score is given.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from benchmarks.corpora import load, score, summarise
from pagewell import Fetch, FetchError
from tests.support.server import Server

LEAST_F1, LEAST_READABILITY_F1 = 0.80, 0.93


def readability_f1(corpora: Path) -> float:
    """Score the `readability` extractor alone, on Mozilla's pages."""
    fetcher, scores = Fetch(config={}), []
    for sample in load(corpora, "readability"):
        try:
            text = fetcher.extract_content(
                sample.read(), None, sample.content_type, strategy="readability", format="text"
            )["content"]
        except FetchError:
            text = ""
        scores.append(score(sample, text))
    return summarise("readability", scores)[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--learned", action="store_true")
    arguments = parser.parse_args()

    samples = load(arguments.corpora, "wcxb")
    server = Server()
    disabled = ["veilrender", "cdp", "jina"] + ([] if arguments.learned else ["learned"])
    fetcher = Fetch(config={"disable": disabled, "network": {"allow_hosts": [server.host]}})
    scores, outcomes = [], Counter[str]()
    for sample in samples:
        url = server.serve(f"/{sample.name}", sample.read())
        try:
            result = fetcher.fetch_content(url, format="text")
        except FetchError as error:
            text, attempts = "", error.attempts
            outcomes[type(error).__name__] += 1
        else:
            text, attempts = result["content"], result["metadata"]["attempts"]
            outcomes[f"{result['strategy']}, {result['quality']}"] += 1
        outcomes["failed steps"] += sum(step["outcome"] == "failed" for step in attempts)
        scores.append(score(sample, text))
        server.routes.clear()

    print(f"{len(samples):,} pages, {len(server.requests):,} requests")
    for outcome, count in outcomes.most_common():
        print(f"{count:6,}  {outcome}")
    passed = len(server.requests) == len(samples) and not outcomes["failed steps"]
    if not arguments.learned:
        precision, recall, f1 = summarise("wcxb", scores)
        print(f"precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}")
        alone = readability_f1(arguments.corpora)
        print(f"readability alone, on Mozilla's pages: F1 {alone:.3f}")
        passed = passed and f1 >= LEAST_F1 and alone >= LEAST_READABILITY_F1
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
