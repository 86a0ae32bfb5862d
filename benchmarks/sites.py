"""What Pagewell finds, and wrongly keeps, on saved pages of much-read sites."""

from __future__ import annotations

import argparse
from pathlib import Path

from benchmarks import corpora
from pagewell import Fetch, FetchError


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sites", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    samples, fetcher = corpora.load(parser.parse_args().corpora, "sites"), Fetch()
    missed = kept = 0
    for sample in samples:
        content = about = ""
        try:
            result = fetcher.extract_content(
                sample.read(), sample.url, sample.content_type, format="text"
            )
            content = " ".join(result["content"].split())
            about = f"{result['metadata']['title']}\n{result['metadata']['author']}"
        except FetchError as error:
            print(f"{sample.name}: {error}")
        lost = [each for each in sample.wanted if each not in f"{content}\n{about}"]
        stray = [each for each in sample.unwanted if each in content]
        missed, kept = missed + len(lost), kept + len(stray)
        if lost or stray:
            print(f"{sample.name}: misses {lost}, keeps {stray}")
    print(f"must, found: {1 - missed / sum(len(each.wanted) for each in samples):.1%}")
    print(f"must_not, kept: {kept / sum(len(each.unwanted) for each in samples):.1%}")


if __name__ == "__main__":
    main()
