import pytest
import turbohtml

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
    "citation",
    [
        "(Marsh, <a class=ltx_ref href=#n>2017</a>)",
        "Marsh <a href=#n>[2017]</a>",
        "Marsh (<a role=doc-biblioref href=#n>2017</a>)",
        "Marsh<sup><a href=#n>1998</a></sup>",
        "(Marsh 2017a, <a class=citation href=#n>b</a>)",
        "Theorem <a class=ltx_ref href=#n>2</a>",
        "step <a class='reference internal' href=#n>3</a>",
        "silt [<a class=xref href=#n>4</a>]",
    ],
)
def test_a_citation_that_is_read_in_its_sentence_stays_a_link(citation):
    tree = read_back(write(f"<p>See {citation}.</p><ul><li id=n>Mud and the tide.</ul>", url=None))

    assert tree.select_one("p").text == f"See {turbohtml.parse_fragment(citation).text}."
    assert tree.select_one("p a").attr("href") == "#n"
    assert tree.select_one("li").text == "Mud and the tide."


def test_a_reference_that_touches_its_word_is_a_mark():
    html = "<p>Built by hand.<a class=ref href=#n>1</a></p><p id=n>In May."

    assert write(html) == "Built by hand.[^1]\n\n[^1]: In May."


def test_a_notes_number_is_no_part_of_its_link():
    html = f"<p>A{MARK}</p><ol><li id=n><a href=/log>The log</a></ol>"

    assert '[1] <a href="/log">The log</a>' in write(html, "html", url=None)


def test_a_note_that_comes_back_has_no_forged_marks_or_buttons():
    forged = '<sup data-note-mark="]<img src=x onerror=go()>">2</sup><button>Copy</button>'
    page = Page(None, f"<main><p>A{MARK}</main><footer><div id=n>Area in m{forged}</footer>")
    chosen = page.private_copy().dom.select_one("main")

    markdown = render(Extraction(chosen), page, Options()).content

    assert markdown == "A[^1]\n\n[^1]: Area in m<sup>2</sup>"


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
