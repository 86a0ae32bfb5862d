import pytest

from pagewell import Extraction, Options, Page
from pagewell_plugins.render.passes import render
from tests.plugins.render.support import live_parts, read_back, write

MARK = "<sup id=r><a href=#n>1</a></sup>"


@pytest.mark.parametrize(
    ("mark", "note"),
    [
        (MARK, "<hr><ol><li id=n><p>In May. <a href=#r>↩</a></ol>"),
        ("<a href=#n><sup>1</sup></a>", "<p><a name=n href=#r>1</a> In May.</p>"),
        ("<a href=#n>[1]</a>", "<h2>Notes</h2><div><p id=n>[1] In May.</p></div>"),
        ("<a href=p.html#n role=doc-noteref>1</a>", "<aside id=n>1. In May.</aside>"),
        ("<label>1</label><input type=checkbox><span class=sidenote>     In May.</span>", ""),
    ],
)
def test_notes_become_footnotes(mark, note):
    html = f"<p>Built in 1871{mark} by hand.</p>{note}".replace("In May", "In early May")

    assert write(html) == "Built in 1871[^1] by hand.\n\n[^1]: In early May."
    assert write(html, "text") == "Built in 1871[1] by hand.\n\n[1] In early May."


def test_a_note_cited_twice_is_written_once_with_its_paragraphs():
    html = f"<p>A{MARK} b{MARK}</p><ol><li id=n><p>First.<p>Second.</ol>"

    assert write(html) == "A[^1] b[^1]\n\n[^1]: First.\n\n    Second."


def test_a_note_that_the_extractor_left_out_comes_back():
    page = Page(None, f"<main><p>A{MARK}</main><footer><p id=n>The note.<p>Legal</footer>")
    chosen = page.private_copy().dom.select_one("main")

    assert render(Extraction(chosen), page, Options()).content == "A[^1]\n\n[^1]: The note."


def test_a_cross_reference_is_not_a_footnote():
    html = "<p>See (<a href=#eq>1</a>).</p><p id=eq>The equation.</p>"

    assert write(html, url=None) == "See ([1](#eq)).\n\nThe equation."


@pytest.mark.parametrize(
    ("after", "note"), [("(javascript:go())", "Plain words"), ("", "javascript:go()")]
)
def test_a_footnote_is_no_way_to_make_a_link(after, note):
    assert live_parts(read_back(write(f"<p>A{MARK}{after}</p><p id=n>{note}"))) == []


def test_two_series_of_notes_keep_the_pages_own_labels():
    labels = ["6", "n 3", "*", "7"]
    marks = "".join(
        f" word<sup><a href=#f{i}>[{label}]</a></sup>" for i, label in enumerate(labels)
    )
    notes = "".join(f"<li id=f{i}>Remark {i}." for i in range(4))

    markdown = write(f"<p>A{marks}</p><ol>{notes}</ol>")
    assert markdown.startswith("A word[^6] word[^n3] word[^1] word[^7]\n")
    assert "[^n3]: Remark 1." in markdown
