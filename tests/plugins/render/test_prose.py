import pytest

from tests.plugins.render.support import live_parts, read_back, write

SITE = "https://site.example"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p>On <b>Gödel’s</b> <i>proof</i>", "On **Gödel’s** *proof*"),
        ("<p><b>whole</b><b>meal&nbsp;</b>loaf<i> </i>tin", "**wholemeal** loaf tin"),
        ("<p>是<b>“慢”</b>法", "是<strong>“慢”</strong>法"),
        ("<p><i><b>Note:</b></i> hot", "***Note:*** hot"),
        ("<p>\u3000\u3000春\u3000秋&#8239;<p>&zwj;<p>&nbsp;<p>冬", "春\u3000秋\n\n冬"),
        ("<p><b></b><b><br>One</b>", "**One**"),
        ("<b><p>One</p><p>Two</p></b>", "**One**\n\n**Two**"),
        ("<p>snake_case _a_", r"snake_case \_a\_"),
        ("<div><br>One<br> <br><br>Two<br>Three<br></div>", "One\n\nTwo  \nThree"),
        (
            "<p>H<sub>2</sub>O, 10<sup>6</sup>, Acme<sup>®</sup>",
            "H<sub>2</sub>O, 10<sup>6</sup>, Acme®",
        ),
        ("<dl><dt>Term<dd>Meaning</dl>", "**Term**\n\nMeaning"),
        ("<details><summary>Why?</summary>Because.</details>", "**Why?**\n\nBecause."),
        ("<div class='admonition'><p class=admonition-title>Tip<p>Go</div>", "> **Tip**\n>\n> Go"),
        ("<div class='alert alert-warning'>Hot</div>", "> **Warning**\n>\n> Hot"),
        ("<h2><a href=#u>Use</a><a href=#u>¶</a></h2><h3> </h3>", "## Use"),
        ("<div role=heading aria-level=3>Use</div>", "### Use"),
        ("<ul><li><input type=checkbox checked>Done<li></ul>", "- [x] Done"),
        ("<div><button>Share</button></div><p>A <button>term</button>", "A term"),
        ("<h2>Fares <button>Copy link</button></h2><p>Free", "## Fares\n\nFree"),
        ("<h2><button>Copy protection</button></h2><p>None", "## Copy protection\n\nNone"),
        ("<p>Press <kbd>Esc</kbd> <ruby>漢<rp>(<rt>kan<rp>)</ruby>", "Press `Esc` 漢(kan)"),
    ],
)
def test_markdown(html, markdown):
    assert write(html) == markdown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div><span>Price</span><span>$5</span></div>", "Price $5"),
        ("<a href=/a>one</a><a href=/b>two</a>", "one two"),
        ("<x-a>one</x-a><x-b>two</x-b><center>three</center>", "one\n\ntwo\n\nthree"),
        ("<li><b>Storage</b>Keep it dry", "Storage Keep it dry"),
        ("<p><span>W</span><span>ord</span> <span>31</span><span>g</span>", "Word 31g"),
        ("<p>Java<b>Script</b> <span>$4.</span><span>99</span>", "JavaScript $4.99"),
        ("<div><span class=big>4</span> <span>.8</span> (64)</div>", "4.8 (64)"),
        ("<div><span>12</span> <span>.25</span></div>", "12 .25"),
        ("<p>Add <span class=count>2</span> <span>.5</span> ml doses", "Add 2 .5 ml doses"),
        ("<span aria-hidden=true>€20</span><span class=clipped>€20</span>", "€20"),
        ("<ol start=4><li>One<li>Two</ol><blockquote>Three</blockquote>", "One\nTwo\n\nThree"),
        ("<p>10<sup>6</sup> on the 1<sup>st</sup>, 2<sup>n+1</sup>", "10^6 on the 1st, 2^(n+1)"),
        ("<figure>a<img src=a.png alt=Alt>b<figcaption>Caption</figure>", "a b\n\nCaption"),
        ("<pre>a\n\n\n  b</pre>", "a\n\n\n  b"),
        ("<div data-player><p data-label=x>One</div>", "One"),
        ("<math><del>One<tfoot>", "One"),
        ("<sup><q>a</q></sup>", "^a"),
    ],
)
def test_text(html, text):
    assert write(html, "text") == text


@pytest.mark.parametrize(
    ("href", "target"),
    [
        ("next.html", f"{SITE}/guides/next.html"),
        (" /a/../b c(1) ", f"{SITE}/b%20c%281%29"),
        ("//cdn.example/x", "https://cdn.example/x"),
        ("#part", f"{SITE}/guides/page.html#part"),
        ("mailto:a@b.example", "mailto:a@b.example"),
        ("JaVa\tScript:go()", None),
        ("&#1;javascript:go()", None),
        ("data:text/html,x", None),
        ("//[", None),
        ("#", None),
    ],
)
def test_links_are_absolute_and_safe(href, target):
    assert write(f'<a href="{href}">x</a>') == (f"[x]({target})" if target else "x")


def test_the_base_is_honoured_unless_it_is_unsafe():
    assert write("<base href=/v2/><a href=a>x</a>") == f"[x]({SITE}/v2/a)"
    assert write("<base href=javascript:go//><a href=a>x</a>", url=None) == "[x](a)"


def test_a_card_links_its_heading():
    html = "<a href=/a><div>New</div><h3>Title</h3><p>Teaser</p></a>"

    assert write(html) == f"New\n\n### [Title]({SITE}/a)\n\nTeaser"


@pytest.mark.parametrize(
    "html",
    [
        "<img src=/blank.gif data-src=/real.jpg>",
        "<img src=data:, data-any-loader=/real.jpg>",
        "<img src=/s.jpg srcset='/w_1,h_1/s.jpg 320w,/real.jpg 900w, /m.jpg 600w'>",
        "<picture><source srcset='/s.jpg, /real.jpg 2x'><img></picture>",
        "<img src=data:,><noscript><img src=/real.jpg></noscript>",
        "<img src=/real.jpg><img src=/t.gif width=1><img src='data:image/png;base64,AA'>",
    ],
)
def test_a_picture_has_its_real_address(html):
    assert write(f"<p>{html}") == f"![]({SITE}/real.jpg)"


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_links_and_images_can_be_dropped(format):
    html = "<p><a href=/link>Words</a> <img src=/picture.png>"

    assert "/link" not in (content := write(html, format, links=False))
    assert "Words" in content
    assert "/picture" in content
    assert "/picture" not in (content := write(html, format, images=False))
    assert "/link" in content


def test_html_is_a_clean_fragment():
    html = """<section class=a onclick=go()><div style=color:red>One <font>two</font></div>
        <p><a href=javascript:go()>x</a><a href=/a target=_blank>y</a> &lt;b></p></section>"""

    assert write(html, "html") == f'<p>One two</p>\n<p>x <a href="{SITE}/a">y</a> &lt;b&gt;</p>'


@pytest.mark.parametrize("tags", ["<ul onclick=go()><li>", "<blockquote onclick=go()>"])
def test_deep_nesting_stays_markdown_and_keeps_its_text(tags):
    tree = read_back(write(f"{tags}word " * 60))

    assert tree.text.split() == ["word"] * 60
    assert live_parts(tree) == []


@pytest.mark.parametrize(
    ("html", "numbers"),
    [
        ("<ol reversed><li>a<li>b<li>c</ol>", [3, 2, 1]),
        ("<ol reversed start=10><li>a<li>b<li>c</ol>", [10, 9, 8]),
        ("<ol onclick=go()><li>a<li value=7>b<li>c</ol>", [1, 7, 8]),
    ],
)
def test_items_keep_the_numbers_that_a_reader_sees(html, numbers):
    lists = read_back(write(html)).select("ol")

    assert [
        int(each.attr("start") or 1) + place
        for each in lists
        for place in range(len(each.select("li")))
    ] == numbers


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p>One<hr><p>Two<hr>", "One\n\n---\n\nTwo"),
        ("<p>A poem.<div class=note>注释：夜深</div>", "A poem.\n\n> 注释：夜深"),
        (
            "<title>Gauge class</title><div class=headertitle><div class=title>Gauge class"
            "<div class=ingroups>Tides</div></div></div><p>Reads the level.",
            "# Gauge class\n\nTides\n\nReads the level.",
        ),
    ],
)
def test_no_last_rule_second_label_or_second_title(html, markdown):
    assert write(html) == markdown


@pytest.mark.parametrize(
    "text",
    ["6.7", "18.1.1. Requirements", "1)a", "-5", "+5%", "--force", "#include", "=SUM", "a * b"],
)
def test_what_could_not_be_markdown_is_not_escaped(text):
    assert write(f"<p>{text}<ul><li>{text}</ul>") == f"{text}\n\n- {text}"


@pytest.mark.parametrize(
    "text", ["6.", "6. a", "6) a", "- a", "+ a", "-", "---", "==", "# a", "#", "* a", "a *b* c"]
)
def test_what_could_be_markdown_stays_text(text):
    tree = read_back(write(f"<p>{text}<p>a<br>{text}<ul><li>{text}</ul>"))
    assert [element.tag for element in tree.select("*")] == ["p", "p", "br", "ul", "li"]
    assert tree.text.split() == f"{text} a {text} {text}".split()


@pytest.mark.parametrize("text", ["6.7", "6.", "1. a", "- a", "-", "# a", ">= 3"])
def test_a_cell_starts_no_block(text):
    markdown = write(f"<table><tr><th>A<th>B<tr><td>c<td>{text}<br>{text} <b>d</b></table>")
    assert markdown.endswith(f"| c | {text}<br>{text} **d** |")


def test_the_pages_own_backslashes_are_kept():
    own = r"6\.7 a\_b \-x \#y"
    markdown = write(rf"<p>a_b {own}<p><code>{own}</code> \(x\_y + 1\.5\)<pre>{own}</pre>")
    assert markdown.startswith("a_b ")
    assert r"$x\_y + 1\.5$" in markdown
    assert read_back(markdown).text.count(own) == 3
