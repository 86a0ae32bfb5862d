"""What the bundled model keeps and drops.

The pages are model-written and not trained on. `data-expected` marks their content; the extractor
does not read that attribute.
"""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean

import pytest
import turbohtml

from benchmarks.corpora import Score, words
from pagewell import Fetch
from tests.support.pages import PARAGRAPHS

PAGES = {path.stem: path for path in sorted(Path(__file__).with_name("pages").glob("*.html"))}
SENTENCE = "The tide leaves the flats twice a day, and the birds follow it out to feed."


def extract(html, **options):
    return Fetch().extract_content(html, url="https://example.com/page", **options)


def content(name, **options):
    return extract(PAGES[name].read_bytes(), **options)["content"]


def f1(name):
    marked = turbohtml.parse(PAGES[name].read_text("utf-8")).select("h1, [data-expected]")
    label = Counter(words(" ".join(element.text for element in marked)))
    found = Counter(words(content(name, format="text")))
    hits = (label & found).total()
    return Score(hits, found.total() - hits, label.total() - hits).f1


def test_accuracy_stays_above_its_floor():
    scores = {name: f1(name) for name in PAGES}

    assert len(scores) == 9
    assert min(scores.values()) >= 0.9, scores
    assert fmean(scores.values()) >= 0.97, scores


@pytest.mark.parametrize("name", PAGES)
def test_a_good_result_is_high_and_says_how_sure_it_is(name):
    result = extract(PAGES[name].read_bytes())

    assert (result["strategy"], result["quality"]) == ("learned", "high")
    assert 0.6 < result["metadata"]["confidence"] <= 1


@pytest.mark.parametrize(
    "furniture",
    [
        "Transport Desk",
        "Share on",
        "Read more",
        "inbox",
        "Lifeboat",
        "teaser-a",
        "mudlark",
        "Getty",
    ],
)
def test_news_comes_without(furniture):
    assert furniture in PAGES["news"].read_text("utf-8")
    assert furniture not in content("news")


@pytest.mark.parametrize("label", ["Advertisement", "Werbung", "Реклама", "Reklama"])
def test_the_label_of_an_advertisement_goes(label):
    html = PAGES["news-spanish"].read_text("utf-8").replace("Publicidad", label)

    assert label in html
    assert label not in extract(html)["content"]


def test_a_picture_stays_though_its_credit_goes():
    assert "![The new slipway](https://example.com/slipway.jpg)" in content("news")


def test_comments_come_with_their_authors_when_asked_for():
    markdown = content("news", comments=True)

    parts = ["half past six", "mudlark", "About time too", "tern42", "Credit to the workers"]
    assert [markdown.index(part) for part in parts] == sorted(map(markdown.index, parts))
    assert "Leave a comment" not in markdown
    assert "Lifeboat" not in markdown


def test_documentation_keeps_its_structure_whole():
    markdown = content("documentation")

    for part in ("## Setting a policy", "def send(invoice)", "Growth factor", "Fatal errors"):
        assert part in markdown
    assert "Figure 1. The wait doubles" in markdown
    assert "Was this page helpful" not in markdown


def test_a_thread_keeps_each_reply_after_its_author():
    text = content("thread", format="text")

    for part in ("ryecrumb", "My starter", "oven_spring", "only hunger", "levain77", "Agreed"):
        text = text[text.index(part) :]
    assert text.index("ryecrumb") < text.index("Thanks, that worked!")


def test_authors_are_found_without_a_class_or_a_profile_link():
    html = PAGES["thread"].read_text("utf-8").replace('class="username" href="/members/', 'href="/')

    assert all(name in extract(html)["content"] for name in ("oven", "levain77", "ryecrumb"))


def test_a_question_and_its_answers_keep_their_authors():
    text = content("questions", format="text")

    assert all(name in text for name in ("coldfeet", "tallowby", "gasket_9"))


def test_a_product_keeps_its_name_price_and_specifications():
    text = content("product", format="text")

    assert text.startswith("Fellside 28 Daypack")
    assert all(part in text for part in ("$89.00", "28 litres", "740 g", "Recycled nylon"))
    assert "$19.00" not in text


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{SENTENCE} {SENTENCE}</p>",
        f"{SENTENCE} {SENTENCE}",
        f"<h1>Tides</h1><p>{SENTENCE}</p><p>Bring boots, and check the times before you go.</p>",
        f"<title>Tides</title><font>{SENTENCE}<br><br>{SENTENCE[::-1]}</font>",
        "<h1>Example</h1><p>This domain is for use in examples in documents. You may use it in "
        'writing without asking for permission.</p><p><a href="/more">More</a></p>',
    ],
)
def test_a_short_plain_page_is_high(html):
    result = extract(html)

    assert (result["strategy"], result["quality"]) == ("learned", "high")
    assert len(result["content"]) > 100


def test_a_page_of_furniture_alone_is_low_with_a_reason():
    links = "".join(f'<li><a href="/{n}">Department number {n}</a>' for n in range(30))
    html = f"""<header><ul class="menu">{links}</ul></header><div id="app"></div>
        <footer><p>We use cookies. By going on, you agree to our privacy policy and our terms.</p>
        <p>Sign up for our newsletter to get offers. All rights reserved.</p></footer>"""

    result = Fetch(config={"disable": ["shell", "wall", "length"]}).extract_content(html)

    assert result["quality"] == "low"
    assert "confidence" in result["metadata"]["reason"]


def test_the_bar_for_confidence_is_a_setting():
    strict = Fetch(config={"plugins": {"learned": {"min_confidence": 1.0}}})

    result = strict.extract_content(PAGES["news"].read_bytes())

    assert (result["strategy"], result["quality"]) == ("learned", "low")
    assert "half past six" in result["content"]


@pytest.mark.parametrize(
    ("script", "advised"),
    [
        ("", False),
        ('<script>count(1)</script><script type="application/ld+json">{}</script>', False),
        ('<script src="/app.js"></script>', True),
        (f"<script>{'draw();' * 500}</script>", True),
    ],
)
def test_a_browser_is_advised_only_where_scripts_could_fill_the_page(script, advised):
    strict = Fetch(config={"plugins": {"learned": {"min_confidence": 1.0}}})

    reason = strict.extract_content(f"{script}<p>{SENTENCE * 3}")["metadata"]["reason"]

    assert ("--browser" in reason, "selector" in reason) == (advised, True)


def test_text_on_either_side_of_a_dropped_block_stays_apart():
    advert = '<div class="ad advert"><a href="/buy">Advertisement</a></div>'
    html = f"<article><h1>Tides</h1>{SENTENCE} First{advert}Second {SENTENCE}</article>"

    text = extract(html, format="text")["content"]

    assert "Advertisement" not in text
    assert {"First", "Second"} <= set(text.split())


def test_a_long_comment_does_not_pass_for_the_article():
    html = PAGES["news"].read_text("utf-8")
    html = html.replace("About time too.", f"</p><p>{SENTENCE * 4}</p><p>" * 8)

    text = extract(html, format="text")["content"]

    assert "half past six" in text
    assert "flats" not in text


def test_reviews_under_a_product_count_as_comments():
    review = f'<div class="review"><b class="author">heron</b><p>{SENTENCE * 3}</p></div>'
    html = PAGES["product"].read_text("utf-8")
    html = html.replace("</main>", f'<div class="reviews">{review * 3}</div></main>')

    assert "flats" not in extract(html)["content"]
    assert "flats" in extract(html, comments=True)["content"]


def test_a_responsive_wrapper_is_not_taken_for_responses():
    box = '<aside class="responsive"><p>Offers from our partners, chosen for you.</p></aside>'
    html = PAGES["news"].read_text("utf-8").replace("</main>", f"</main>{box}")

    assert "partners" not in extract(html, comments=True)["content"]


def test_logos_at_the_contents_edges_go_and_its_opening_picture_stays():
    html = (
        "<main><div><a href=/><img src=/logo.svg></a><nav><form><input></form></nav></div>"
        "<div><img src=/wall.jpg></div><h1>The harbour wall</h1>"
        + "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
        + "<div id=nav-path><a href=https://tool.example><img src=/made-with.png></a></div></main>"
    )
    assert re.findall(r"!\[\]\((.*?)\)", Fetch().extract_content(html)["content"]) == ["/wall.jpg"]
