"""Headings, notes, pictures and tables that must come through whole."""

import pytest
import turbohtml

from pagewell import Fetch
from tests.plugins.render.support import write


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<h2><a href='#link'>Link</a></h2>", "Link"),
        ("<h2><a href='#edit'>Edit</a><a href='#edit'>¶</a></h2>", "Edit"),
        ("<h2><a class=headerlink href='#tides'>Tides</a></h2>", "Tides"),
        ("<h2>Tides<a href='#tides'>Tides</a></h2>", "Tides"),
        ("<h2>Tides</h2><a href='#tides'>Tides</a>", "Tides"),
        ("<a href='#tides'><h2>Tides</h2></a>", "Tides"),
    ],
)
def test_a_heading_that_links_to_itself_is_said_once(html, title):
    assert write(f"<p>Before.</p>{html}") == f"Before.\n\n## {title}"


def test_a_row_that_is_a_heading_divides_its_table():
    rows = "<tr><td>int<td>low<tr><td>int<td>high"
    markdown = write(f"<table><tr><td><h2>Fields</h2>{rows}<tr><td><h2>More</h2>{rows}</table>")
    table = "|  |  |\n| --- | --- |\n| int | low |\n| int | high |"
    assert markdown == f"## Fields\n\n{table}\n\n## More\n\n{table}"


def test_sections_in_a_callout_are_not_quoted():
    assert "\n## Tides\n" in write("<div class=note><p>New.</p><h2>Tides</h2><p>Two.</p></div>")


def test_a_layout_table_in_a_cell_leaves_no_rows_behind():
    inner = "<table><tr><td>Marlow</table>"
    html = write(f"<table><tr><th>Port<th>Range<tr><td>{inner}<td>4</table>", format="html")
    assert (html.count("<tr>"), html.count("<tbody>")) == (2, 1)
    assert [cell.text for cell in turbohtml.parse(html).select("td")] == ["Marlow", "4"]


def test_html_keeps_the_letters_of_a_list():
    assert write("<ol type=a><li>Low</ol>", format="html") == '<ol type="a"><li>Low</li></ol>'


@pytest.mark.parametrize("name", ["nuclear.png", "loading-dock.png", "pixel-8-review.png"])
def test_a_picture_is_not_a_placeholder_for_part_of_its_name(name):
    assert name in write(f"<p>See <img src='/{name}'></p>")


@pytest.mark.parametrize(
    "notes",
    [["Log of the pier."] * 31, ["Log of the pier."] * 400, ["Id."], ["Long. " * 999 + "."]],
)
def test_every_note_outside_the_content_is_restored(notes):
    numbered = list(enumerate(notes, 1))
    text = "".join(f"<p>Claim<sup><a href='#fn{n}'>{n}</a></sup></p>" for n, _ in numbered)
    items = "".join(f"<li id=fn{n}>{note}</li>" for n, note in numbered)
    html = f"<article>{text}</article><footer><ol>{items}</ol></footer>"

    lines = Fetch().extract_content(html, selector="article")["content"].splitlines()

    assert [line for line in lines if line.startswith("[^")] == [
        f"[^{n}]: {note}" for n, note in numbered
    ]
