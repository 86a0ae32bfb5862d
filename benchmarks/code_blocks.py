"""Count the code blocks of Defuddle's fixtures that come out exactly.

python -m benchmarks.code_blocks CORPORA

CORPORA holds `defuddle/`, a clone of kepano/defuddle (Steph Ango, MIT).
"""

from __future__ import annotations

import argparse
from pathlib import Path

from markdown_it import MarkdownIt

from pagewell import Fetch, FetchError


def code_blocks(markdown: str) -> list[str]:
    tokens = MarkdownIt("commonmark").parse(markdown)
    return [token.content.strip("\n") for token in tokens if token.type == "fence"]


def in_defuddle_style(code: str) -> str:
    """The expected files differ from their pages: tabs are spaces, and backticks are escaped."""
    return code.replace("\t", "    ").replace("`", "\\`")


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the code blocks that come out exactly.")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--strategy", default="auto")
    arguments = parser.parse_args()
    tests = arguments.corpora / "defuddle" / "tests"
    fixtures = sorted(tests.glob("fixtures/*.html"))
    if not fixtures:
        parser.error(f"no fixtures under {tests}")

    fetcher = Fetch()
    exact = identical = total = 0
    for fixture in fixtures:
        # The first block of each expected file is its metadata.
        expected = code_blocks((tests / "expected" / f"{fixture.stem}.md").read_text("utf-8"))[1:]
        if not expected:
            continue
        try:
            result = fetcher.extract_content(fixture.read_bytes(), strategy=arguments.strategy)
            found = code_blocks(result["content"])
        except FetchError:
            found = []
        total += len(expected)
        identical += sum(block in found for block in expected)
        for block in expected:
            if block in found or block in map(in_defuddle_style, found):
                exact += 1
            else:
                print(f"missed in {fixture.stem}: {block[:50]!r}")
    print(f"{exact} of {total} code blocks are exact; {identical} without allowing for style")


if __name__ == "__main__":
    main()
