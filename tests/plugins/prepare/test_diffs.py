import pytest
from turbohtml import parse_fragment

from pagewell import Page

DIFF = " a = {\n-  x: 1\n+  x: 2\n }"


def code_of(html):
    return Page(None, html).dom.select_one("pre > code").text


def lines(template, removed, added, joint="\n"):
    rows = [("", "a = {"), (removed, "  x: 1"), (added, "  x: 2"), ("", "}")]
    return joint.join(template.format(name=name, line=line) for name, line in rows)


SPAN, DIV = "<span class='line {name}'>{line}</span>", "<div class='line {name}'>{line}</div>"
DIFFS = {
    "shiki": lines(SPAN, "diff remove", "diff add"),
    "prism": lines("<span class='code-line {name}'>{line}\n</span>", "deleted", "inserted", ""),
    "expressive code": lines(
        "<div class='ec-line {name}'><div class=code>{line}</div></div>", "del", "ins", ""
    ),
    "torchlight": lines(DIV, "line-remove", "line-add", ""),
    "torchlight's indicators": "<div class=line><span class=line-number>1</span>a = {</div>"
    "<div class='line line-remove'><span class=line-number> -</span>  x: 1</div>"
    "<div class='line line-add'><span class=line-number> +</span>  x: 2</div>"
    "<div class=line><span class=line-number>4</span>}</div>",
    "docusaurus": lines(
        "<span class='token-line {name}'>{line}<br></span>",
        "code-block-diff-remove-line",
        "code-block-diff-add-line",
        "",
    ),
    "codemirror": lines(DIV, "cm-deletedLine", "cm-insertedLine", ""),
    "attribute": lines("<span data-line data-diff='{name}'>{line}</span>", "-", "+"),
    "ins and del": "a = {\n<del>  x: 1</del>\n<ins>  x: 2</ins>\n}",
    "ins and del after the margin": "a = {\n  <del>x: 1\n</del>  <ins>x: 2\n</ins>}",
    "ins and del within a line": "a = {\n  x: <del>1</del><ins>2</ins>\n}",
}


@pytest.mark.parametrize("shape", DIFFS)
def test_changed_lines_get_their_marks(shape):
    assert code_of(f"<pre><code>{DIFFS[shape]}</code></pre>") == DIFF


def test_a_table_with_old_and_new_numbers_is_a_diff():
    row = "<tr><td class=blob-num><td class=blob-num><td class='blob-code {name}'>{line}</tr>"

    assert (
        code_of(f"<table>{lines(row, 'blob-code-deletion', 'blob-code-addition')}</table>") == DIFF
    )


@pytest.mark.parametrize(
    ("html", "code"),
    [
        ("a\n<ins>b\nc</ins>", " a\n+b\n+c"),
        ("<span class='line add'>a</span>\n<span class='line add'></span>\nb", "+a\n+\n b"),
        ("<del>- name: a</del>\n<ins>- name: b</ins>", "-- name: a\n+- name: b"),
        ("l:\n  - a\n<del>  - b</del>", " l:\n   - a\n-  - b"),
        ("f(a<del>, b</del>)", "-f(a, b)\n+f(a)"),
    ],
)
def test_each_line_of_a_change_is_marked(html, code):
    assert code_of(f"<pre>{html}</pre>") == code


@pytest.mark.parametrize(
    "html",
    [
        " a\n<span class=hljs-deletion>-b</span>\n<span class=hljs-addition>+c</span>",
        "<span class='token deleted'>&lt; b</span>\n<span class='token inserted'>> c</span>",
        "<span class='line diff remove'>- b</span>\n<span class='line diff add'>+ c</span>",
        "  <del>-b</del>\n  <ins>+c</ins>",
        "<span class='token keyword-delete'>DELETE</span>\nFROM t",
        "<code class=has-add-lines><span class=address>a</span>\nb</code>",
        "run <ins>your name</ins>\nb",
    ],
)
def test_code_with_its_own_marks_or_no_change_stays_as_it_is(html):
    assert code_of(f"<pre>{html}</pre>") == parse_fragment(html).text
