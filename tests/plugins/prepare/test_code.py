import pytest

from pagewell import Page

LINES = ["def f():", "", "\tif x &lt; 1:", "        return 2"]
CODE = "def f():\n\n\tif x < 1:\n        return 2"
PLAIN = "\n".join(LINES)


def each(template, joint=""):
    return joint.join(template.format(n=n, line=line) for n, line in enumerate(LINES, 1))


def beside_numbers(cell):
    return f"<table><tr><td class=gutter><pre>1\n2\n3\n4</pre><td class=code>{cell}</table>"


NEWLINE = "\n"
WIDGETS = {
    "plain": f"<pre>\n\n{PLAIN}\n</pre>",
    "breaks": f"<pre>{each('{line}', '<br>')}</pre>",
    "shiki": f"<pre><code>{each('<span class=line>{line}</span>', NEWLINE)}</code></pre>",
    "shiki without newlines": f"<pre>{each('<span class=line>{line}</span>')}</pre>",
    "chroma": f"<pre>{each('<span class=line><span class=ln>{n}</span>{line}&#10;</span>')}</pre>",
    "docusaurus": f"<pre>{each('<span class=token-line>{line}<br></span>')}</pre>",
    "pygments": f"<pre>{each('<span class=linenos>{n} </span>{line}', NEWLINE)}</pre>",
    "prettify": f"<pre><ol class=linenums>{each('<li>{line}</li>')}</ol></pre>",
    "flex rows": f"<pre>{each('<div><span>{n}</span><div>{line}</div></div>')}</pre>",
    "pygments table": beside_numbers(f"<pre>{PLAIN}</pre>"),
    "rouge": f"<pre><code>{beside_numbers(f'<pre>{PLAIN}</pre>')}</code></pre>",
    "syntaxhighlighter": beside_numbers(each("<div class=line><code>{line}</code></div>")),
    "github": "<table>"
    + each("<tr>\n  <td class=blob-num></td>\n  <td class=blob-code>{line}</td>\n</tr>", "\n")
    + "</table>",
    "codemirror 5": "<div class=CodeMirror-code>"
    + each("<div><div class=CodeMirror-linenumber>{n}</div><pre>{line}</pre></div>")
    + "</div>",
    "codemirror 6": "<div class=cm-gutters>1</div><div class=cm-content>"
    + each("<div class=cm-line>{line}<br></div>")
    + "</div>",
    "monaco": f"<div class=view-lines>{each('<div>{line}</div>').replace(' ', '&nbsp;')}</div>",
    "bare code": f"<code style='white-space: pre'>{PLAIN}</code>",
    "toolbar": f"<div><div><span>Python</span><a>Copy code</a></div><pre>{PLAIN}</pre></div>",
    "button inside": f"<pre><button>Copy</button><code>{PLAIN}</code></pre>",
    "gutter outside": f"<div><div>{each('<p>{n}</p>')}</div><pre>{PLAIN}</pre></div>",
}


@pytest.mark.parametrize("widget", WIDGETS)
def test_code_is_exact_and_alone(widget):
    dom = Page(None, WIDGETS[widget]).dom

    assert [code.text for code in dom.select("pre > code")] == [CODE]
    assert dom.text == CODE


@pytest.mark.parametrize(
    ("html", "code"),
    [
        ("<pre><span class=hljs-number>1</span> a\n<span class=hljs-number>2</span> b", "1 a\n2 b"),
        ("<pre><span class=line-number>x = 1</span>", "x = 1"),
        ("<pre>  indented\nless", "  indented\nless"),
        ("<pre>a<span style='display:none'>; rm x</span>", "a"),
    ],
)
def test_only_what_is_not_code_is_dropped(html, code):
    assert Page(None, html).dom.text == code


def test_a_numbered_table_of_prose_is_not_code():
    dom = Page(None, "<table><tr><td>1<td>Mix<tr><td>2<td>Bake</table>").dom

    assert (dom.select("pre"), dom.text) == ([], "1Mix2Bake")


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<pre class='prettyprint lang-js'>", "js"),
        ("<pre class='brush: c++; gutter: false'>", "c++"),
        ("<pre data-language=Rust>", "rust"),
        ("<pre class='sourceCode haskell'>", "haskell"),
        ("<div class='highlight-pycon notranslate'><div class=highlight><pre>", "pycon"),
        ("<div class='highlight highlight-source-shell'><pre>", "shell"),
        ("<div><div>SQL</div><pre>", "sql"),
        ("<div class=lang-en><pre>", None),
        ("<pre class=language-none>", None),
        ("<pre data-lang='a`b'>", None),
    ],
)
def test_the_language_is_kept(html, language):
    code = Page(None, f"{html}x</pre>").dom.select_one("pre > code")

    assert code.attr("class") == (language and f"language-{language}")


def test_headings_deep_inside_a_plain_text_document_stand_between_its_blocks():
    dom = Page(None, "<pre>Intro\n<span><b><h2>Scope</h2></b></span>\nBody</pre>").dom
    found = [(each.tag, each.text.strip()) for each in dom.select("pre, h2")]
    assert found == [("pre", "Intro"), ("h2", "Scope"), ("pre", "Body")]
