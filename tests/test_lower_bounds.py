"""What the versions just below our lower bounds get wrong. `.ci/check-lowest` runs these."""

import pytest

from pagewell import Fetch, RobotsError
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS


@pytest.mark.parametrize(("rule", "path"), [("/a=b", "/a=b"), ("/*?", "/a?")])
def test_protego_matches_rules_with_reserved_characters(server, fetcher, rule, path):
    server.serve("/robots.txt", f"User-agent: *\nDisallow: {rule}", content_type="text/plain")
    with pytest.raises(RobotsError):
        fetcher.fetch_content(server.serve(path, ARTICLE), robots=True)


def test_markdown_it_reads_a_quoted_table_at_the_end_of_a_text():
    markdown = f"{PARAGRAPHS[0]}\n\n> | Tide | Time |\n> |---|---|\n>"
    result = Fetch().extract_content(markdown, content_type="text/markdown", format="text")
    assert OPENING in result["content"]
    assert (result["strategy"], "|---|" in result["content"]) == ("markdown", False)
