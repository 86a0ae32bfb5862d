"""Each kind of answer that an extractor can give."""

import pytest

from pagewell import Extraction, LimitError, Options, Page, strip_controls
from pagewell_plugins.render.passes import render

PAGE = """<title>Tides</title><h1>Tides</h1>
    <div id=a><p>One <b>two</b> three</p></div><ol><li>First<li>Second</ol>
    <table><tr><th>A<th>B<tr><td>1<td>2</table><pre><code>x\n y</code></pre>"""
TREES = {
    "turbohtml": lambda page, selector: page.dom.select(selector),
    "lxml": lambda page, selector: page.tree.cssselect(selector),
    "soup": lambda page, selector: page.soup.select(selector),
}


def content(extraction, page=None, **options):
    page = page or Page("https://site.example/a/", "", "text/plain")
    return render(extraction, page, Options(**options)).content


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("selector", "markdown"),
    [
        ("#a, #a p, b", "One **two** three"),
        ("h1, b", "**two**"),
        ("li", "1. First\n2. Second"),
        ("tr", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
        ("td", "1\n\n2"),
        ("code", "```\nx\n y\n```"),
    ],
)
def test_any_choice_of_elements_is_written_once_under_the_headline(tree, selector, markdown):
    page = Page(None, PAGE)
    chosen = TREES[tree](page.private_copy(), selector)

    assert content(Extraction(chosen), page) == f"# Tides\n\n{markdown}"


def test_nothing_extracted_gets_no_headline():
    page = Page(None, f"{PAGE}<hr><aside> </aside>")

    assert content(Extraction(page.private_copy().dom.select("aside")), page) == ""


def test_the_headline_moves_to_the_top():
    page = Page(None, "<title>Tides</title><p>News</p><h1><a href=/t>Tides</a></h1><p>Text")

    assert content(Extraction(page.private_copy().dom), page) == "# Tides\n\nNews\n\nText"


@pytest.mark.parametrize(
    "markdown",
    [
        "---\ntitle: x\n---\n# mc²\n\n*  odd   spacing\n\n\n\n\tcode\n",
        "<details><summary>More</summary>\n\n<Tabs value={1}>\n\nJavaScript: the guide",
        "```html\n<script>go()</script>\n```\n\n`<a onclick=go()>`\n\n    [a](javascript:go())",
    ],
)
def test_a_servers_markdown_is_unchanged(markdown):
    assert content(Extraction(markdown=markdown)) == markdown


@pytest.mark.parametrize(
    ("live", "safe"),
    [
        ("a<script>\ngo()\n</script>b", "a&lt;script>\ngo()\n&lt;/script>b"),
        ("<img src=a.png onerror='go()'>", '<img src="https://site.example/a/a.png">'),
        ("[a](javascript:go()) [b](/c)", "[a]() [b](https://site.example/c)"),
        ("[a](java&#115;cript:go)", "[a]()"),
        ("[a]\n\n[a]: javascript:go()", "[a]\n\n[a]: <>"),
        ("<iframe src=/x></iframe>a\x1b[2J", "&lt;iframe src=/x>&lt;/iframe>a"),
    ],
)
def test_but_for_what_is_live_outside_code(live, safe):
    code = "`<script>`\n\n"

    assert content(Extraction(markdown=code + live)) == code + safe


def test_markdown_converts_to_text_and_html():
    extraction = Extraction(markdown="---\ntitle: x\n---\n# Title\n\nSee [*this*](b).")

    assert content(extraction, format="text") == "Title\n\nSee this."
    assert '<a href="https://site.example/a/b"><em>this' in content(extraction, format="html")


def test_links_and_images_are_dropped_from_markdown_but_not_from_its_code():
    extraction = Extraction(markdown="[a](/b)![c](/d) `[e](/f)`")

    assert content(extraction, links=False, images=False) == "a `[e](/f)`"


def test_markdown_too_deep_to_check_is_an_error():
    with pytest.raises(LimitError, match="levels deep"):
        content(Extraction(markdown="> " * 100 + "<script>go()</script>"))


def test_plain_text_is_unchanged_but_for_controls():
    extraction = Extraction(text='{"a": "<b> *c*"}\x07\r\n\tnext')

    assert content(extraction) == '{"a": "<b> *c*"}\n\tnext'
    assert content(extraction, format="html") == '<pre>{"a": "&lt;b&gt; *c*"}\n\tnext</pre>'


def test_strip_controls():
    assert strip_controls("\x1b[31ma\x1b[0m\x00\x9b\U000e0041\tb\rc é") == "a\tb\nc é"


def test_long_markdown_is_whole_for_readers_and_classifiers():
    markdown = "".join(f"Line {n} of the *log*.\n\n" for n in range(2000))
    page = Page(None, "", "text/markdown")
    rendered = render(Extraction(markdown=markdown), page, Options())
    assert (rendered.content, rendered.text.count("log")) == (markdown, 2000)
    assert content(Extraction(markdown=markdown), format="text").endswith("Line 1999 of the log.")


def test_markdown_that_would_take_minutes_to_parse_is_refused():
    with pytest.raises(LimitError, match="max_elements"):
        content(Extraction(markdown="[" * 1_000_000))
