"""The structure check tells mangled Markdown from right Markdown, and the renderer passes it."""

import pytest

from benchmarks.structure import differences
from tests.plugins.render.support import write

PAGE = """<h2>Tides</h2>
<p>See the <a href=/tables>tables</a><sup><a href=#n>1</a></sup> and \\(a_1 * b_2 * c\\).</p>
<img src=/chart.png alt=Chart>
<pre><code class=language-python>if low:
    wait()</code></pre>
<ol start=3><li>Ebb<ul><li>Slack</ul><li>Flow</ol>
<table><tr><th rowspan=2>Port<th colspan=2>Range<tr><th>Neap<th>Spring
<tr><td rowspan=2><a href=/hull>Hull</a><td>3<td>7<tr><td><td>8<tr><td>Goole<td>2<td>5</table>
<p>The end.</p><p id=n>In metres.</p>"""


def test_right_markdown_passes():
    assert differences(write(PAGE), write(PAGE, "html")) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("## Tides", "### Tides"),
        ("## Tides", "Tides"),
        ("## Tides", "```\nTides\n```"),
        ("The end.", "```\nThe end.\n```"),
        ("The end.", "- The end."),
        ("The end.", ""),
        ("The end.", "Theend."),
        ("The end.", "The \\end."),
        ("/tables)", "/table)"),
        ("[tables](https://site.example/tables)", "tables"),
        ("the [tables]", "[the tables]"),
        ("chart.png", "other.png"),
        ("![Chart]", "[Chart]"),
        ("    wait()", "wait()"),
        ("```python", "```"),
        ("3. Ebb", "1. Ebb"),
        ("   - Slack", "- Slack"),
        ("| 3 | 7 |", "| 7 | 3 |"),
        ("|  | 8 |", "| 8 |  |"),
        ("\n| Goole | 2 | 5 |", ""),
        ("| Goole | 2 | 5 |", "| Goole | 2 | 5 |\n| Goole | 2 | 5 |"),
        ("| --- | --- | --- |", "| --- | --- |"),
        ("Range / Neap", "Range"),
        ("[Hull](https://site.example/hull)", "Hull"),
        ("[^1]: In metres.", "In metres."),
        ("$a_1 * b_2 * c$", "a_1 *b_2* c"),
    ],
)
def test_mangled_markdown_fails(right, wrong):
    markdown = write(PAGE)

    assert right in markdown
    assert differences(markdown.replace(right, wrong), write(PAGE, "html"))


def test_rows_cannot_pass_for_stacked_headers():
    html = "<table><tr><th>Port<th>Range<tr><td>Hull<td>7<tr><td>Goole<td>5</table>"

    assert differences("| Port Hull | Range 7 |\n|-|-|\n| Goole | 5 |", html)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ul><li>Ebb</li><ul><li>Slack</ul></ul>", "- Ebb\n  - Slack"),
        ("<ul><li>Ebb</li><div><div><ul><li>Slack</ul></div></div></ul>", "- Ebb\n  - Slack"),
        ("<ul>Times<li>Ebb</li><p>One.<p>Two.</ul>", "Times\n\n- Ebb\n\nOne.\n\nTwo."),
        ("<ol><li>Ebb</li>then<li>Flow</ol>", "1. Ebb then\n2. Flow"),
        ("<ul><p>Only indented.</ul>", "Only indented."),
        ("<ol type=i start=4><li>Ebb</ol>", "- iv. Ebb"),
        ("<ul><li><input type=checkbox checked>Moor</ul>", "- [x] Moor"),
        ("<h3>Contents<ul><li>Ebb<li>Flow</ul></h3>", "### Contents\n\n- Ebb\n- Flow"),
        ("<h2><center>Tides</center><header>today</header></h2>", "## Tides today"),
        ("<p>See <video src=/a.mp4></video> now", "See\n\n[Video](/a.mp4)\n\nnow"),
        ("<p>Ebb</p><pre><br> </pre>", "Ebb"),
        ("<pre class='language-<b>'>ebb</pre>", "```\nebb\n```"),
        ("<p>So $A\n\\subseteq B$.", "So $A \\subseteq B$."),
        ("<p><b>Ebb<br>and</b> flow", "**Ebb  \nand** flow"),
        ("<ul><li><i>Ebb<br>and </i>flow</ul>", "- *Ebb  \n  and* flow"),
        ("<h2>Ebb<center>flow</center></h2>", "## Ebb flow"),
        ("<p>A <q>low</q> tide", "A “low” tide"),
        ("<blockquote style=white-space:pre-wrap><a href=/a>Ebb</a></blockquote>", "> [Ebb](/a)"),
        ("<ul><li style='white-space: pre-wrap'><h3>Ebb</h3></ul>", "- ### Ebb"),
    ],
)
def test_loose_markup_has_one_structure_in_both_formats(html, markdown):
    assert write(html, url=None) == markdown
    assert differences(markdown, write(html, "html", url=None)) == []


@pytest.mark.parametrize("format", ["markdown", "text", "html"])
@pytest.mark.parametrize(
    "forged",
    [
        "data-pagewell-added",
        "data-pagewell-formula=display",
        "data-note=1",
        "data-note-mark=1",
        "title=Tides value=7",
    ],
)
def test_a_pages_attributes_do_not_pass_for_ours(forged, format):
    html = "<p {0}>a \\_ <span {0}>*b*</span> <sup {0}>c</sup> <a href=/d {0}>d</a><img src=/e {0}>"

    assert write(html.format(forged), format) == write(html.format(""), format)
