"""The rules that add to the network's choice, given its chances. No model takes part."""

import json

import numpy as np
import pytest

from pagewell import Page
from pagewell_plugins.extract.learned.measuring import measure
from pagewell_plugins.extract.learned.model import Prediction
from pagewell_plugins.extract.learned.network import PAGE_TYPES
from pagewell_plugins.extract.learned.selection import choose_blocks, refine
from tests.plugins.extract.learned.test_entries import TITLES
from tests.plugins.extract.learned.test_whole import OTHER, STORY

SURE = ("Oak ladder", "The frost", "Growers expect")
PRODUCTS = "".join(
    f'<div><a href="/p/{n}">{title}</a><div class=price>£{n + 2}.99</div></div>'
    for n, title in enumerate(TITLES)
)


def kept_text(main, page_type="article", *, sure=(), confidence=0.95, head=""):
    """The network is sure of the blocks that open as `SURE` or `sure` do, and doubts the rest."""
    page = measure(Page(None, f"<title>Oak ladder</title>{head}<h1>Oak ladder</h1>{main}"))
    texts = [page.tree.block_text(block) for block in range(page.blocks.size)]
    chances = np.array([0.99 if text.startswith((*SURE, *sure)) else 0.03 for text in texts])
    prediction = Prediction(chances, chances[None], np.array(PAGE_TYPES) == page_type)
    chosen = choose_blocks(page, prediction)
    kept, _ = refine(page, prediction, chosen, comments=False, confidence=confidence)
    return "\n".join(text for text, is_kept in zip(texts, kept, strict=True) if is_kept)


@pytest.mark.parametrize(
    "others",
    [
        f"<div>{PRODUCTS}</div>",
        "<div class=sponsored><p>Pine stool</p><p class=price>£2.99</p></div>",
        '<a href="/stool"><p>Pine stool</p><p class=price>£2.99</p></a>',
    ],
)
def test_a_product_without_a_price_does_not_borrow_one(others):
    text = kept_text(f"<p>Currently unavailable.</p>{others}{STORY}", "product")

    assert "Currently unavailable" in text
    assert "£" not in text


def test_other_products_go_even_if_the_network_likes_their_prices():
    main = f"<p class=price>£140</p>{STORY}<div>{PRODUCTS}</div>"

    text = kept_text(main, "product", sure=["£"])

    assert "£140" in text
    assert ".99" not in text


@pytest.mark.parametrize(
    "head",
    [
        '<meta property="product:price:amount" content="1299.00">',
        '<meta itemprop="price" content="1299">',
        '<script type="application/ld+json">'
        + json.dumps({"@type": "Product", "offers": {"price": 1299}})
        + "</script>",
    ],
)
def test_the_price_that_the_page_states_for_machines_wins(head):
    main = f"<p class=price>4,90 €</p>{'<p><a href=/a>More</a></p>' * 9}<p>1.299,00 €</p>{STORY}"

    text = kept_text(main, "product", head=head)

    assert "1.299,00 €" in text
    assert "4,90" not in text


def test_a_badge_is_not_taken_for_the_stock():
    main = f"<p class=price>£140</p><p class=badge>Sold out</p><p>In stock</p>{STORY}"

    assert kept_text(main, "product").split("\n")[1:3] == ["£140", "In stock"]


@pytest.mark.parametrize(
    "fact",
    [
        "<p>Place: Wisbech</p>",
        "<dl><dt>Place<dd>Wisbech</dl>",
        "<div>Place:</div><div><a href=/w>Wisbech</a></div>",
        "<div class=job-location>Wisbech</div>",
        "<div>£12 an hour in Wisbech</div>",
    ],
)
def test_a_fact_by_the_headline_stays_and_a_prompt_goes(fact):
    text = kept_text(f"{fact}<p>Share: by mail</p><p>Print</p>{STORY}")

    assert "Wisbech" in text
    assert "Share" not in text
    assert "Print" not in text


def test_a_kept_heading_keeps_the_line_under_it():
    text = kept_text(f"{STORY}<h2>Hours</h2><div>Weekends only</div>", sure=["Hours"])

    assert text.endswith("Hours\nWeekends only")


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        ("<article><h1>Bees halt the market</h1>{}</article>", False),
        (
            "<div class=next><h2>Bees halt the market</h2><p class=byline>Tom Reed</p>{}</div>",
            False,
        ),
        ("<div><h1>Bees halt the market</h1><p class=author>Tom Reed</p>{}</div>", False),
        ("<section><h1>Bees halt the market</h1>{}</section>", True),
        ("<article><h2>Bees halt the market</h2>{}</article>", True),
    ],
)
def test_a_later_box_goes_only_with_two_signs_of_another_story(box, is_kept):
    main = f"<div>{STORY}</div>{box.format(OTHER * 2)}"

    text = kept_text(main, sure=["Bees", "A swarm", "A keeper", "Nobody"])

    assert "second of May" in text
    assert ("swarm" in text) == is_kept


@pytest.mark.parametrize(("confidence", "is_kept"), [(0.3, True), (0.9, False)])
def test_doubt_gives_more_but_never_furniture(confidence, is_kept):
    main = f"<div>{STORY}</div><div>{OTHER}</div><footer>Terms of use</footer>"

    text = kept_text(main, confidence=confidence)

    assert ("swarm" in text) == is_kept
    assert "Terms" not in text


def test_a_doubtful_index_gives_its_entries_and_not_just_its_welcome():
    text = kept_text(f"{STORY}<div>{PRODUCTS}</div>", "forum", confidence=0.6)

    assert all(title in text for title in TITLES)


@pytest.mark.parametrize(("page_type", "is_kept"), [("service", True), ("article", False)])
def test_a_list_after_a_short_introduction_stays_unless_that_is_an_article(page_type, is_kept):
    text = kept_text(f"{STORY}<div>{PRODUCTS}</div>", page_type)

    assert all(title in text for title in TITLES) == is_kept


def test_a_plain_section_after_the_opening_stays():
    text = kept_text(f"{STORY}<section><h1>Summer</h1>{OTHER}</section>")

    assert "Summer" in text
    assert "swarm" in text


def test_a_long_signed_entry_of_a_live_report_is_no_other_story():
    entry = "<article><h2>Bees halt the market</h2><p class=author>Tom Reed</p>{}</article>"
    texts = ["<p>Nobody moves.</p>", OTHER * 2, "<p>Nobody minds.</p>"]
    main = f"<div>{STORY}</div>{''.join(map(entry.format, texts))}"

    assert "swarm" in kept_text(main, sure=["Bees", "A swarm", "A keeper", "Nobody"])


def test_a_recipe_does_not_gain_the_list_of_other_recipes():
    head = '<script type="application/ld+json">{"@type": "Recipe"}</script>'

    assert TITLES[0] not in kept_text(f"{STORY}<div>{PRODUCTS}</div>", confidence=0.6, head=head)


@pytest.mark.parametrize(
    ("mark", "labels", "are_kept"),
    [
        ("aria-expanded=false aria-controls=x", ["Sizes", "Delivery"], True),
        ("data-bs-toggle=collapse", ["Sizes", "Delivery"], True),
        ("class=accordion__button", ["Sizes", "Delivery"], True),
        ("aria-expanded=false aria-controls=x", ["Read more", "Read more"], False),
        ("class=buy", ["Buy one", "Buy two"], False),
    ],
)
def test_kept_text_gets_the_title_of_its_accordion(mark, labels, are_kept):
    panels = "".join(f"<div><button {mark}>{label}</button>{STORY}</div>" for label in labels)

    text = kept_text(STORY + panels, "service")

    assert [label in text for label in labels] == [are_kept, are_kept]
