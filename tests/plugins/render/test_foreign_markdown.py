"""Markdown that a server wrote loses nothing that a reader sees, and keeps nothing else."""

import pytest
import turbohtml

from pagewell import Extraction, LimitError, Limits, Options, Page
from tests.plugins.render.support import live_parts, read_back
from tests.plugins.render.test_extractions import content, render

SITE = "https://site.example"
formats = pytest.mark.parametrize("format", ["markdown", "text", "html"])


def written(markdown, **options):
    return content(Extraction(markdown=markdown), **options)


def seen(markdown, format):
    """What a reader of the output sees, once nothing live was found in it."""
    output = written(markdown, format=format)
    if format == "text":
        return output
    tree = read_back(output) if format == "markdown" else turbohtml.parse_fragment(output)
    assert live_parts(tree) == []
    return tree.text


@formats
@pytest.mark.parametrize(
    "line",
    [
        "Put a <script> tag in the head.",
        "<style> holds the rules.",
        "## The <script> element",
        '<Script src="/a.js" />',
        "It returns List<Object>, Set<String> or Box<T extends Stone>.",
        "Open with <script> and close with </script>.",
        "A <textarea>, a <title>, a <select> or a <div hidden> will do.",
        "<!-- opens a comment.",
    ],
)
def test_tags_in_prose_are_shown_and_what_follows_is_kept(line, format):
    text = seen(f"{line}\n\nAfter.\n\n```html\n<script>go()</script>\n```\n\nEnd.", format)
    assert line.removeprefix("## ") in text
    assert text.split()[-3:] == ["After.", "<script>go()</script>", "End."]


@formats
@pytest.mark.parametrize("margin", ["", "  ", "    "])
def test_a_fence_inside_a_component_is_code(margin, format):
    lines = ["```html", "<script>go()</script>", "<!-- a -->", '<a href="b" onclick="c">', "```"]
    fence = "".join(f"{margin}{line}\n" for line in lines)
    markdown = f'<Tabs>\n<Tab title="HTML">\n{fence}</Tab>\n</Tabs>\n\nEnd.'
    assert fence in written(markdown)
    assert all(line in seen(markdown, format) for line in [*lines[1:-1], "End."])


@formats
@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- secret -->",
        "<!--\nsecret\n\n```\nsecret\n```\n-->",
        "<div hidden>\n\n<div>secret</div>\n\n`secret`\n\n</div>",
        '<span title="<" style="color: red; DISPLAY&#58; none">secret</span>',
        "<div style={{display: 'none'}}>secret</div>",
        "<p hidden>secret",
        "<img hidden alt=secret src=a.png>",
        "[//]: # (secret)",
        "{/* secret */}",
    ],
)
def test_hidden_text_stays_out_but_not_out_of_code(hidden, format):
    output = written(f"Before.\n\n{hidden}\n\nAfter.", format=format)
    assert "secret" not in output
    assert "Before." in output and "After." in output
    assert hidden in seen(f"~~~\n{hidden}\n~~~", format)


@pytest.mark.parametrize(
    ("relative", "absolute"),
    [
        ('[a](b "T") ![c](../d.png)', f'[a]({SITE}/a/b "T") ![c]({SITE}/d.png)'),
        ("[![a](/b)](/c_(d))", f"[![a]({SITE}/b)]({SITE}/c_%28d%29)"),
        ("[`a`](<b c>)", f"[`a`]({SITE}/a/b%20c)"),
        ("[a][b]\n\n[b]: /c 'T'\n", f"[a][b]\n\n[b]: {SITE}/c 'T'\n"),
        ("<Card href='/b' />", f'<Card href="{SITE}/b" />'),
        ("`[a](b)` [c](irc://d) [^1]\n\n[^1]: Ibid", None),
    ],
)
def test_addresses_become_absolute(relative, absolute):
    assert written(relative) == (absolute or relative)


def test_references_and_tags_follow_the_options():
    markdown = "[a][x] [x] ![b][y] [c] <a href=/d>e</a>\n\n[x]: /x\n[y]: /y\n"
    assert written(markdown, links=False) == f"a x ![b][y] [c] e\n\n[y]: {SITE}/y\n"
    assert written(markdown, links=False, images=False) == "a x  [c] e\n\n"
    assert written(markdown, images=False).endswith(f"</a>\n\n[x]: {SITE}/x\n")


@pytest.mark.parametrize(
    "markdown",
    [
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "b\n" * 250 + "\n") * 8,
        f"[a]: /{'x' * 100_000}\n\n" + "[a] " * 2000,
    ],
    ids=["columns by rows", "address by uses"],
)
def test_what_multiplies_is_refused(markdown):
    page = Page(None, "", "text/markdown", limits=Limits(max_elements=200_000))
    with pytest.raises(LimitError, match="max_elements"):
        render(Extraction(markdown=markdown), page, Options(format="html"))
