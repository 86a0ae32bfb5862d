import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagewell import Page
from pagewell_plugins.describe.next_page import NextPage

SITE = "https://harbour.example"


def next_url(path, markup):
    found = Page(SITE + path, markup).metadata["next_url"]
    return found and found.removeprefix(SITE)


def link(href, label, attributes=""):
    return f'<a href="{html.escape(href)}" {attributes}>{label}</a>'


@pytest.mark.parametrize(
    ("path", "href", "label"),
    [
        ("/ferries", "/ferries?page=2", "Next page"),
        ("/ferries?page=2&utm_source=x", "/ferries?page=3", "Nächste Seite"),
        ("/2024/ferries/", "/2024/ferries/2/", "2"),
        ("/news/1234.html", "/news/1234_2.html", "下一页"),
        ("/articles/367", "/articles/367/2", "次へ"),
        ("/threads/ferries.17/", "/threads/ferries.17/page-2", "Next"),
        ("/threads/ferries.17/page-9", "/threads/ferries.17/page-10", "10"),
        ("/index.php?threads/ferries.17/", "/index.php?threads/ferries.17/page-2", "2"),
        ("/viewtopic.php?t=17", "/viewtopic.php?f=2&t=17&sid=ab1&start=15", "2"),
        ("/viewtopic.php?t=17&start=15", "/viewtopic.php?t=17&start=30", "Suivant"),
        ("/index.php?topic=17.0", "/index.php?topic=17.20", "2"),
        ("/thread-17-1-1.html", "/thread-17-2-1.html", "2"),
        ("/discussion/17/ferries", "/discussion/17/ferries/p2", "»"),
        ("/ferries-t17.html", "/ferries-t17-s15.html", "2"),
        ("/news", "/news?page=1", "2"),
        ("/", "/page/2/", "Older posts"),
    ],
)
def test_a_pager_leads_on(path, href, label):
    assert next_url(path, link(href, label)) == href


@pytest.mark.parametrize(
    ("path", "href", "label"),
    [
        ("/blog/ferries/", "/blog/tides/", "Next"),
        ("/blog/ferries/", "/blog/ferries-2/", "Next"),
        ("/posts/41", "/posts/42", "Next post"),
        ("/?p=41", "/?p=42", "Next"),
        ("/manual/node12.html", "/manual/node13.html", "Next page"),
        ("/book/chapter-1", "/book/chapter-2", "2"),
        ("/2024/5/1", "/2024/5/2", "2"),
        ("/ferries/", "/ferries/comment-page-2/", "Next"),
        ("/viewtopic.php?t=17", "/viewtopic.php?t=18&start=15", "2"),
        ("/ferries?page=3", "/ferries?page=3", "Next"),
        ("/ferries?page=3", "/ferries?page=2", "2"),
        ("/ferries", "/ferries?page=1", "1"),
        ("/ferries", "/ferries?page=9", "9"),
        ("/ferries", "https://other.example/ferries?page=2", "Next page"),
        ("/ferries", "javascript:ferries/2", "Next page"),
    ],
)
def test_another_document_is_no_next_page(path, href, label):
    assert next_url(path, link(href, label, "rel=next")) is None


def test_a_link_in_the_head_needs_no_label():
    assert (
        next_url("/t/ferries/17", '<link rel="next" href="?page=2#top">') == "/t/ferries/17?page=2"
    )


def test_the_nearest_offset_is_chosen():
    pager = "".join(link(f"?t=17&start={15 * n}", n + 1) for n in (8, 0, 3, 2))
    assert next_url("/viewtopic.php?t=17&start=15", pager) == "/viewtopic.php?t=17&start=30"


def test_an_unnamed_number_counts_in_a_row_of_them():
    pager = link("/ferries/", 1) + link("/ferries/3/", 3)
    assert next_url("/ferries/2/", pager) == "/ferries/3/"


def test_the_canonical_address_names_the_document_too():
    markup = '<link rel="canonical" href="/t/ferries"><link rel="next" href="/t/ferries?page=2">'
    assert next_url("/t/17", markup) == "/t/ferries?page=2"


def test_a_canonical_first_page_does_not_lead_back():
    markup = '<link rel="canonical" href="/ferries">' + link("/ferries?page=2", 2)
    assert next_url("/ferries?page=3", markup) is None
    assert next_url("/ferries?page=2", markup) is None
    assert next_url("/ferries?page=3", markup + link("?page=4", 4)) == "/ferries?page=4"


def test_the_pager_of_an_articles_comments_is_not_the_articles():
    pager = f'<div class="comment-pager">{link("?page=2", "Next")}</div>'
    assert next_url("/ferries", '<meta property="og:type" content="article">' + pager) is None


def test_credentials_are_left_out():
    page = Page("https://me:secret@harbour.example/ferries", link("?page=2", "Next"))
    assert page.metadata["next_url"] == f"{SITE}/ferries?page=2"


def test_pages_without_an_address_or_markup_have_none():
    assert Page(None, link("?page=2", "Next")).metadata["next_url"] is None
    assert Page(SITE, "Next", "text/plain").metadata["next_url"] is None


PIECES = ["/", "?", "&", "=", "page", "start", "topic=1.", "1", "2", "²", "-", "'", "[", "%", "//"]
paths = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@given(paths, paths, st.sampled_from(["1", "2", "Next page"]))
def test_any_link_gives_another_page_of_the_site_or_none(path, href, label):
    page = Page(f"{SITE}/{path}", link(href, label, "rel=next"))
    found = NextPage().describe(page)["next_url"]
    assert found is None or (found.startswith(f"{SITE}/") and found != page.url)


@pytest.mark.parametrize(
    ("header", "path"),
    [
        ('</items?page=1>; rel="prev", </items?page=3>; rel="next"', "/items?page=3"),
        ("<?after=Y3Vy,c29y;1>;rel=next", "/items?after=Y3Vy,c29y;1"),
        ('</b?pageToken=A1b2C3>; title="a, b; rel=prev"; REL="last Next"', "/b?pageToken=A1b2C3"),
        ('</b>; title="; rel=next"; rel=prev', None),
        ('</b>; rel="next-archive"', None),
        ('<https://elsewhere.example/items>; rel="next"', None),
        ('<javascript:more()>; rel="next"', None),
        ('</items?page=2>; rel="next"', None),
    ],
)
def test_an_api_names_its_next_page_in_a_link_header(server, fetcher, header, path):
    url = server.serve("/items?page=2", "[1, 2]", 200, "application/json", {"Link": header})
    assert fetcher.fetch_content(url)["metadata"]["next_url"] == (path and server.origin + path)
