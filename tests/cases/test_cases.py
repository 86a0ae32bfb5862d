"""Each page is a kind of fault that users of other extractors report.

The pages are model-written. The JSON beside each says what a right result holds.
"""

import json
from pathlib import Path

import lxml.html
import pytest
from markdown_it import MarkdownIt

from benchmarks import structure
from pagewell import Fetch

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))


def assert_structure(markdown, rules):
    markup = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    tree = lxml.html.document_fromstring(f"<body>{markup}</body>")
    for rule in rules:
        found = tree.xpath(f"string({rule['xpath']})").strip()
        assert found == rule.get("equals", found), rule["xpath"]
        assert rule.get("contains", "") in found, rule["xpath"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_case(page):
    case = json.loads(page.with_suffix(".json").read_bytes())

    result = Fetch().extract_content(
        page.read_bytes(), url=case["url"], content_type=case["content_type"]
    )

    markdown = result["content"]
    assert [text for text in case.get("contains", ()) if text not in markdown] == []
    assert [text for text in case.get("lacks", ()) if text in markdown] == []
    assert [text for text in case.get("once", ()) if markdown.count(text) != 1] == []
    assert_structure(markdown, case.get("rendered", ()))
    for name, expected in case.get("metadata", {}).items():
        found = result["metadata"][name]
        assert (found[:10] if name == "published" else found) == expected
    if "quality" in case:
        assert result["quality"] == case["quality"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_markdown_has_the_structure_of_the_html(page):
    case = json.loads(page.with_suffix(".json").read_bytes())

    assert structure.check(page.read_bytes(), case["url"], case["content_type"]) == []


def test_pages_and_expectations_pair_up():
    expectations = Path(__file__).with_name("pages").glob("*.json")

    assert PAGES
    assert {page.stem for page in PAGES} == {each.stem for each in expectations}
