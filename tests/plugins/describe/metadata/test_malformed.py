"""Whatever a page states, every field is one clean line or None, and neither tree changes."""

import html
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagewell import Page

FRAGMENTS = (
    *("By ", " and ", ", ", " | ", " - ", ": ", "Ana Ruiz", "Editor", "2024", "-", "05", "/", "."),
    *("May", " ", "年", "²", "٣", "İ", "&#xd800;", "\x1b[2J", "Example", "https://[", "@", "_"),
)
texts = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=8).map("".join)
keys = st.sampled_from(
    ["@type", "@id", "@graph", "mainEntity", "name", "headline", "author", "datePublished"]
)
values = st.recursive(
    st.none() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=8,
)
meta_names = st.sampled_from(["og:title", "og:site_name", "og:url", "author", "date", "pubdate"])


def check(markup, url=None):
    page = Page(url, markup)
    before = page.source.html, page.dom.html
    for value in (*page.metadata.values(), page.headline):
        assert value is None or (value == " ".join(value.split()) and value and "\x1b" not in value)
        (value or "").encode()
    if published := page.metadata["published"]:
        assert date.fromisoformat(published).isoformat() == published
    assert (page.source.html, page.dom.html) == before
    return page.metadata


@given(st.dictionaries(keys, values), st.dictionaries(meta_names, texts), texts, texts, texts)
def test_generated_pages(node, tags, title, heading, byline):
    head = "".join(f'<meta name="{name}" content="{html.escape(v)}">' for name, v in tags.items())
    script = json.dumps({"@type": "Article", **node})
    check(
        f'<title>{title}</title>{head}<script type="application/ld+json">{script}</script>'
        f'<h1>{heading}</h1><p class="byline">{byline}</p>'
    )


@pytest.mark.parametrize(
    "script", ["", "{", "[" * 50_000, '{"a":' + "9" * 10_000 + "}", "null"], ids=range(5)
)
def test_broken_json_ld_leaves_the_other_sources(script):
    markup = f'<script type="application/ld+json">{script}</script><title>Tides</title>'
    assert check(markup)["title"] == "Tides"


def test_a_title_of_separators_is_not_left_empty():
    check("<title> |  | By </title>")


def test_json_ld_in_cdata_with_a_raw_line_break():
    script = '//<![CDATA[\n{"@type": "Article", "headline": "Spring\ntides"};\n//]]>'
    assert check(f'<script type="application/ld+json">{script}</script>')["title"] == "Spring tides"
