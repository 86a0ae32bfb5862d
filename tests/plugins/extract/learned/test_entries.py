"""An index gives each entry as one list item with one link. The pages are model-written."""

import lxml.html
import pytest
from markdown_it import MarkdownIt

from pagewell import Fetch
from tests.plugins.extract.learned.test_whole import SITE, STORY

TITLES = [
    "Pruning plums in the summer heat",
    "A pond made in an old sink",
    "Saving seed from your tomatoes",
    "What the late frost left behind",
    "Making compost without a bin",
    "Why are my pears so gritty?",
    "Netting cherries against starlings",
    "Storing apples over the winter",
]
WELCOME = "<p>Welcome to the growers' board. Please search before you post, and be kind to all.</p>"
#: For each kind: what stands above the list, its markup, an entry's, and a part of each item.
KINDS = {
    "archive": (
        "",
        "<div class=posts>{}</div>",
        '<article><a href="/p/{n}"><img src="/{n}.jpg" alt=""></a><h2><a href="/p/{n}">{title}</a>'
        '</h2><p>Notes from row {n} of the orchard, and what we would change.</p><a href="/p/{n}">'
        "Read more</a></article>",
        "Notes from row {n}",
    ),
    "cards that are links": (
        "",
        "<section class=grid>{}</section>",
        '<a class=card href="/p/{n}"><img src="/{n}.jpg" alt=""><h3>{title}</h3>'
        "<p>A guide in {n} steps for the small garden.</p></a>",
        "in {n} steps",
    ),
    "forum's index": (
        WELCOME,
        "<div class=threads>{}</div>",
        '<div class=row><div class=main><div class=title><a href="/p/{n}">{title}</a></div><div '
        'class=minor><a href="/members/{n}">grower{n}</a> 3 May</div></div><dl><dt>Replies<dd>1{n}'
        "</dl></div>",
        "grower{n}",
    ),
    "forum's index without classes": (
        WELCOME,
        "<ul>{}</ul>",
        '<li><div><a href="/p/{n}">{title}</a></div><div>1{n} replies</div>'
        '<div>Last post by <a href="/u/{n}">grower{n}</a></div>',
        "grower{n}",
    ),
    "shelf with specifications": (
        "",
        "<ul class=products>{}</ul>",
        '<li><a href="/p/{n}"><span role=heading aria-level=2>{title}</span></a>'
        "<div class=price>£1{n}.50</div><div><div>Pages:</div><div>3{n}</div></div>",
        "£1{n}.50 · Pages: 3{n}",
    ),
    "shelf": (
        "",
        "<ul class=products>{}</ul>",
        '<li><img src="/{n}.jpg" alt=""><div class=name><a href="/p/{n}">{title}</a></div>'
        "<div class=price>£1{n}.50</div><button>Add to basket</button>",
        "£1{n}.50",
    ),
}


def rendered(main):
    html = SITE.format(title="Growing fruit", main=f"<h1>Growing fruit</h1>{main}")
    markdown = Fetch().extract_content(html, url="https://orchard.example/")["content"]
    return lxml.html.fromstring(MarkdownIt().enable("table").render(markdown))


def listed(entry):
    return "".join(entry.format(n=n, title=title) for n, title in enumerate(TITLES))


@pytest.mark.parametrize("kind", KINDS)
def test_each_entry_is_one_item_with_one_link(kind):
    above, around, entry, part = KINDS[kind]

    items = rendered(above + around.format(listed(entry))).xpath("//li")

    assert [[(a.text, a.get("href")) for a in item.iter("a")] for item in items] == [
        [(title, f"https://orchard.example/p/{n}")] for n, title in enumerate(TITLES)
    ]
    for n, item in enumerate(items):
        assert part.format(n=n) in item.text_content()
        assert "Read more" not in item.text_content()
        assert "\n" not in item.text_content().strip()


def test_an_article_with_linked_headings_keeps_its_sections():
    section = '<section><h2><a href="/p/{n}">{title}</a></h2>' + STORY + "</section>"

    page = rendered(STORY + listed(section))

    assert [heading.text_content() for heading in page.iter("h2")] == TITLES


def test_a_table_of_threads_stays_a_table():
    row = '<tr><td><a href="/p/{n}">{title}</a><td>1{n}<td><a href="/u/{n}">grower{n}</a>'

    page = rendered(f"{WELCOME}<table><tr><th>Topic<th>Replies<th>By{listed(row)}</table>")

    assert [cell.text_content() for cell in page.xpath("//tr/td[1]")] == TITLES


def test_a_link_under_a_heading_does_not_become_its_title():
    box = '<div><h2>{title}</h2><p>See row {n}.</p><p><a href="/p/{n}">More on {title}</a></div>'

    assert [heading.text for heading in rendered(listed(box)).iter("h2")] == TITLES
