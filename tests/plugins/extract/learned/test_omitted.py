"""What was left out and might be content is listed, and can be had by its selector."""

from pathlib import Path

import numpy as np
import pytest

from pagewell import Fetch, Page
from pagewell_plugins.extract.learned.measuring import measure
from pagewell_plugins.extract.learned.omitted import omissions

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))
FILLER = "the tide leaves the flats twice a day, and the birds follow it out to feed. " * 2
STORY = f"<h1>Sure</h1><p>Sure, {FILLER}</p>"
CHANCES = {"Sure": 0.99, "Likely": 0.4, "Maybe": 0.2}


def listed(html):
    """Each block's first word gives its chance of being content."""
    page = Page(None, html).private_copy()
    measured = measure(page)
    texts = map(measured.tree.block_text, range(measured.blocks.size))
    chances = np.array([CHANCES.get(text.split()[0].strip(","), 0.0) for text in texts])
    return omissions(page, measured, chances, chances > 0.5)


def selected(html, part):
    result = Fetch().extract_content(html, selector=part["selector"], format="text")
    return " ".join(result["content"].split())


def test_the_three_likeliest_parts_are_listed_in_order():
    words = ["Maybe one", "Likely two", "Maybe three, and more,", "Maybe four, too,"]
    html = "".join(f"{STORY}<div><p>{each} {FILLER * 4}</p></div>" for each in words)

    parts = listed(html)

    assert [part["opening"].split()[1].strip(",") for part in parts] == ["two", "three", "four"]
    assert parts[0]["characters"] == len(f"Likely two {FILLER * 4}".strip())


@pytest.mark.parametrize(
    "rest",
    [
        f"<section id=more><p>Likely {FILLER}<p>Likely {FILLER}</section>",
        f"<p>Likely {FILLER}<p>Likely {FILLER}<p>Never this",
        f"<table><tr><td>Likely {FILLER}<tr><td>Likely {FILLER}</table>",
        f"<div class=box><p>Likely {FILLER}<p>Likely {FILLER}</div>"
        "<nav><div class=box>Never this</div>" + '<a href="/">Menu</a>' * 9 + "</nav>",
    ],
)
def test_a_selector_returns_its_part_and_no_more(rest):
    html = f"{STORY * 2}{rest}"

    (part,) = listed(html)

    text = selected(html, part)
    assert part["opening"] in text
    assert (text.count("Likely"), text.count("Sure,"), text.count("Never")) == (2, 0, 0)


@pytest.mark.parametrize("word", ["Likely", "<b>Likely</b>"])
def test_loose_text_is_returned_with_what_holds_it(word):
    html = f"<div>{STORY}{word} {FILLER}<br><br>{word} {FILLER}</div><p>Never this"

    (part,) = listed(html)

    assert selected(html, part).count(f"Likely {FILLER.strip()}") == 2
    assert "Never" not in selected(html, part)


@pytest.mark.parametrize("box", ["nav", "footer", "div class=site-footer", "div role=navigation"])
def test_menus_and_footers_are_not_listed(box):
    assert listed(f"{STORY}<{box}><p>Likely {FILLER}") == []


def test_a_part_that_would_add_little_is_not_listed():
    assert listed(f"{STORY * 30}<p>Likely {FILLER}") == []


@pytest.mark.parametrize("name", ["documentation", "questions", "thread"])
def test_a_good_result_lists_nothing(name):
    html = PAGES[0].with_stem(name).read_bytes()

    assert Fetch().extract_content(html)["metadata"]["omitted"] == []
