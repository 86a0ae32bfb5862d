import pytest

from pagewell import LimitError, Limits, Page


def depth(page):
    return max(len(list(element.ancestors)) for element in page.source.select("*"))


@pytest.mark.parametrize("tag", ["div", "font", "blockquote", "table><tr><td", "ul><li"])
@pytest.mark.parametrize("levels", [150, 400, 3000])
def test_deep_nesting_keeps_every_word_in_every_tree(tag, levels):
    page = Page(None, "".join(f"<{tag}>w{level} " for level in range(levels)))
    words = [f"w{level}" for level in range(levels)]

    assert depth(page) <= Limits().max_depth
    assert page.dom.text.split() == words
    assert page.tree.text_content().split() == words
    assert page.soup.get_text().split() == words


def test_flattening_keeps_the_structure_at_the_bottom():
    page = Page(None, "<font>" * 400 + "<p>See <a href='/x'>this</a></p><ul><li>One</ul>")

    assert page.dom.select_one("p > a").text == "this"
    assert page.dom.select_one("ul > li").text == "One"


def test_flattening_reveals_nothing():
    hidden = "<div hidden>" + "<div>" * 30 + "secret"
    assert Page(None, "<div>" * 300 + "shown" + hidden).dom.text == "shown"
    assert Page(None, "<div>" * 900 + "a<script>code()</script>b").dom.text == "ab"


def test_the_depth_is_configurable():
    page = Page(None, "<div>a" * 50, limits=Limits(max_depth=10))

    assert depth(page) <= 10
    assert page.dom.text == "a" * 50


@pytest.mark.parametrize(
    "html",
    [
        "<p>x" * 2000,
        "<!-- -->" * 2000,
        # Each paragraph reopens all the unclosed tags.
        "<p>" + "".join(f"<b id={n}>" for n in range(16)) + "<p>x" * 200,
        "<p>x" * 600 + "word " * 6000,
        "<p>" * 150_000,
        "<p>" * 3_000_000,
    ],
    ids=["siblings", "comments", "reopened", "with text", "large", "huge"],
)
def test_too_many_elements_is_an_error_that_names_the_setting(html):
    with pytest.raises(LimitError, match=r"1,000 elements.*max_elements under \[limits\]"):
        _ = Page(None, html, limits=Limits(max_elements=1000)).source


@pytest.mark.parametrize(
    "tag", [f"<a href={'x' * 5000}>", f"<b class='{'x ' * 2000}'>", f"<i {'x' * 3000}>"], ids=len
)
def test_a_large_unclosed_tag_is_refused_only_before_many_blocks(tag):
    assert Page(None, f"<p>{tag}" + "<p>x" * 100).source.text == "x" * 100
    assert Page(None, f"<p>{tag[:2]}>" + "<p>x" * 5000).source.text == "x" * 5000
    with pytest.raises(LimitError, match="unclosed tags"):
        _ = Page(None, f"<p>{tag}" + "<p>x" * 5000).source


def test_markup_in_a_script_is_not_counted():
    page = Page(None, f"<script>'{'<p>' * 5000}'</script>ok", limits=Limits(max_elements=10))

    assert page.dom.text == "ok"


@pytest.mark.parametrize(
    "html",
    [
        "<p>before </p></body></html><p>after</p>",
        "<p>before\x00 after",
        "<p>before </p><noscript><iframe src='/t'/></noscript><p>after</p>",
        "<p>before </p><noscript><div>Turn scripts on</noscript><p>after</p>",
        "<?xml version='1.0' encoding='utf-8'?><p>before after",
        '<o:p @click=a {b=\x01>before </o:p><a"b>aft\x1ber',
    ],
)
def test_odd_markup_loses_nothing(html):
    page = Page(None, html)

    assert page.dom.text == page.tree.text_content() == page.soup.get_text() == "before after"


def test_a_huge_text_node_reaches_lxml_whole():
    page = Page(None, f"<p>{'a' * 11_000_000}</p><p>end</p>")

    assert len(page.tree.text_content()) == 11_000_003
    assert (page.tree.tag, page.tree.getparent().tag) == ("body", "html")


@pytest.mark.parametrize("html", ["", "<frameset><frame src=a></frameset>"])
def test_a_page_with_no_body_has_an_empty_one(html):
    page = Page(None, html)

    assert (page.dom.html, page.tree.tag) == ("<body></body>", "body")


def test_the_source_is_left_as_served():
    page = Page(None, "<p hidden>a</p><script>b</script><pre><i>c</i></pre>")
    served = page.source.html

    assert page.dom.text == "c"
    assert page.source.html == served


def test_a_page_as_dense_and_long_as_the_largest_specs_is_parsed():
    step = (
        "<li id=concept-node-adopt-step><p>Let <var>owner</var> be the "
        "<a href=#concept-node-document id=adopting:node-document>document</a> of that node.\n"
    )
    html = "<ol>" + step * (15_000_000 // len(step))

    assert len(Page(None, html).source.select("li")) == html.count("<li ")
