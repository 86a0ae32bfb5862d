import pytest

from tests.plugins.render.support import write


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            "<p><span class=block>in mud</span><span class=block>and wait</span>",
            "in mud  \nand wait",
        ),
        ("<p class='flex flex-col'><span>one</span><span>two</span>", "one  \ntwo"),
        ("<p style=display:flex><span>id</span><span>string</span>", "id string"),
        ("<p class=flex><span>$</span><span>4</span><span>.99</span>", "$4.99"),
        ("<p><span>id</span><span class=ml-2>string</span>", "id string"),
        ("<div>Ask <div style=display:inline>Ann</div> first</div>", "Ask Ann first"),
        ("<p class=whitespace-pre-line><span>one\ntwo\n\nthree</span>", "one  \ntwo\n\nthree"),
        ("<p class=pre-wrap><span style=white-space:normal>one\ntwo</span>", "one two"),
        ("<p style=white-space:pre-wrap>Hello</p>", "Hello"),
        ("<h2 style=white-space:pre-wrap>Tides</h2>", "## Tides"),
        ("<div style=white-space:pre>A <b>low</b>\ntide</div>", "A **low**  \ntide"),
        ("<ul style=white-space:break-spaces><li><p style=white-space:pre-line>Ebb", "- Ebb"),
        ("<div style='white-space:pre;font-family:monospace'>a\n  b</div>", "```\na\n  b\n```"),
        (
            "<style>.c1{font-weight:700}.c2{font-style:italic}</style><b style=font-weight:normal>"
            "<p>Do <span class=c1>not</span> run <span class=c2>yet</span></p></b>",
            "Do **not** run *yet*",
        ),
        ("<p><b>Note: <span style=font-weight:400>plain</span></b>", "**Note:** plain"),
        ("<p><span class=font-bold>T</span>here", "There"),
        ("<style>b{font-weight:normal}</style><p>A <b>reset</b>", "A **reset**"),
        (
            "<div class=sig-object><span>str.</span><span class=n>Split</span><span>(</span>"
            "<em><span>sep</span><span class=o>=</span><span>None</span></em>)</div>",
            "str.Split(sep=None)",
        ),
        ("<div><span class=a>abs</span><span class=b>(int a)</span></div>", "abs(int a)"),
        (
            "<button aria-expanded=false><span>PUT</span> <span>/berths</span></button>",
            "PUT /berths",
        ),
        ("<button class=accordion>Fares</button><div class=panel>Free</div>", "Fares\n\nFree"),
    ],
)
def test_styles_say_what_text_is(html, markdown):
    assert write(html) == markdown
