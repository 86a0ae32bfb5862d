"""Whatever its shape or size, a page is cut up correctly and nothing is invented."""

import numpy as np
import pytest
import turbohtml
from hypothesis import given, settings
from hypothesis import strategies as st

from pagewell import Options, Page
from pagewell_plugins.extract.learned import Learned
from pagewell_plugins.extract.learned.arrays import depths_and_parents
from pagewell_plugins.extract.learned.measuring import measure
from pagewell_plugins.extract.learned.units import MAX_BLOCKS, TAG_NAMES, Nodes, UnitTree
from pagewell_plugins.extract.learned.words import Words

TAGS = sorted({*TAG_NAMES} - {"", "body", "select", "textarea", "iframe", "svg", "math"})
NAMES = ["", "comment", "author", "price", "specs", "post"]
LEAVES = st.sampled_from(
    [
        "<br>",
        "<br><br>",
        "<img src=a.png>",
        "<hr>",
        " ",
        "|",
        "$5",
        "word",
        "日本語。",
        "😀",
        "a " * 60,
    ]
)
MARKUP = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda tag, name, parts: f'<{tag} class="{name}">{"".join(parts)}</{tag}>',
        st.sampled_from(TAGS),
        st.sampled_from(NAMES),
        st.lists(inner, max_size=5),
    ),
    max_leaves=30,
)


def blocks_of(html):
    tree = UnitTree(Nodes(turbohtml.parse(html).select_one("body")))
    return [tree.block_text(block) for block in range(tree.block_count)]


@pytest.mark.parametrize(
    ("html", "blocks"),
    [
        ("<p>one <b>two</b></p><p>three", ["one two", "three"]),
        ("<div>one<p>two</p>three</div>", ["one", "two", "three"]),
        ("one<br>two<br> <br>three", ["one two", "three"]),
        ("<pre>one<br><br><div>two</div></pre>", ["one two"]),
        ("<p>one <button>two</button> three", ["one two three"]),
        ("one<!-- not text --> two", ["one two"]),
        ("one<a>two<div>three</div></a>", ["one", "two", "three"]),
    ],
)
def test_blocks_end_where_a_browser_would_end_them(html, blocks):
    assert blocks_of(html) == blocks


@given(MARKUP)
def test_the_arrays_describe_the_real_tree(html):
    nodes = Nodes(turbohtml.parse(html).select_one("body"))
    _, parents = depths_and_parents(nodes.end)

    for index, node in enumerate(nodes.all[1:], 1):
        assert nodes.all[parents[index]] == node.parent
        assert nodes.all[index + 1 : nodes.end[index]] == list(node.descendants)


@settings(max_examples=200)
@given(st.lists(MARKUP, max_size=4).map("".join), st.booleans())
def test_extraction_only_ever_removes_text(html, comments):
    page = Page(None, html)
    before = "".join(page.dom.text.split())

    with np.errstate(divide="raise", invalid="raise"):
        extraction = Learned().extract(page, Options(comments=comments))

    assert (extraction is None) == (not before)
    if extraction:
        remaining = iter(before)
        assert all(character in remaining for character in "".join(page.dom.text.split()))
        assert 0 <= extraction.metadata["confidence"] <= 1


def test_a_huge_page_has_a_bounded_number_of_blocks_and_keeps_its_text():
    rows = "".join(
        f"<p>Reading {n} was taken at noon, as usual.</p>" for n in range(3 * MAX_BLOCKS)
    )
    page = Page(None, f"<article><h1>Readings</h1>{rows}</article>")

    assert measure(page.private_copy()).tree.block_count <= MAX_BLOCKS
    Learned().extract(page, Options())

    assert page.dom.text.count("taken at noon") == 3 * MAX_BLOCKS


def test_menus_are_left_whole_where_they_are_all_that_a_page_has():
    links = "".join(f'<li><a href="/{n}">Chapter {n}</a>' for n in range(40))

    assert measure(Page(None, f"<h1>Contents</h1><nav><ul>{links}</ul></nav>")).blocks.size == 41


def test_words_match_whatever_their_case_and_ending():
    assert (
        Words("Comments ПОДЕЛИТЬСЯ").keys.tolist() == Words("commented, поделились").keys.tolist()
    )
    assert Words("shareBar_2", names=True).keys.tolist() == Words("share bar").keys.tolist()
    assert Words("分享").keys[0] in Words("请分享到这里").keys
