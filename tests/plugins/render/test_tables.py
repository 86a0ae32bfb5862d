import pytest

from pagewell import Extraction, LimitError, Limits, Options, Page
from pagewell_plugins.render.passes import render
from tests.plugins.render.support import read_back, write


def cells(html):
    rows = read_back(write(f"<table>{html}</table>")).select("tr")
    return [[cell.inner_html for cell in row.select("th, td")] for row in rows]


def test_spans_keep_cells_under_their_columns():
    html = """<tr><th rowspan=2>Port<th colspan=2>Fare<tr><th>Adult<th>Child
        <tr><td rowspan=2>Isle<td colspan=2>Free<tr><td>4<td>2"""

    assert cells(html) == [
        ["Port", "Fare / Adult", "Fare / Child"],
        ["Isle", "Free", ""],
        ["Isle", "4", "2"],
    ]


def test_a_span_stops_at_its_section_and_the_footer_comes_last():
    html = "<thead><tr><th rowspan=9>A<th>B<tfoot><tr><td>5<td>6<tbody><tr><td>1<td>2"

    assert cells(html) == [["A", "B"], ["1", "2"], ["5", "6"]]


@pytest.mark.parametrize("span", ["100000", "9" * 5000, "0", "-1", "x", "²"])
def test_an_absurd_span_is_harmless(span):
    html = f"<tr><th>A<th>B<tr><td>1<td colspan={span} rowspan={span}>2"

    assert cells(html) == [["A", "B"], ["1", "2"]]


def test_too_many_cells_is_an_error_that_names_the_setting():
    html = "<table><tr><th>A<th>B" + "<tr><td colspan=1000>x" * 20
    page = Page(None, html, limits=Limits(max_table_cells=5000))

    with pytest.raises(LimitError, match=r"max_table_cells under \[limits\]"):
        render(Extraction(page.private_copy().dom), page, Options())


def test_cells_keep_their_pipes_lists_and_breaks():
    html = "<tr><th>A<th>B<tr><td><code>a|b</code><br>c|d<td><ol><li>x<li>y</ol><p>z"

    assert cells(html)[1] == ["<code>a|b</code><br>c|d", "1. x<br>2. y<br>z"]


def test_a_first_row_is_a_header_only_if_it_reads_as_one():
    assert cells("<tr><td><b>Size</b><td><b>Price</b><tr><td>S<td>4")[1] == ["S", "4"]
    assert cells("<tr><td>Weight<td>2 kg<tr><td>Colour<td>Red")[0] == ["", ""]
    assert cells("<tr><th>Weight<td>2 kg<tr><th>Colour<td>Red")[1] == ["Weight", "2 kg"]


@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><td>One<td>Two</table>",
        "<table><tr><td>One<tr><td>Two</table>",
        "<table role=presentation><tr><td>One<td><tr><td>Two<td></table>",
        "<table><tr><td>One<td><table><tr><td>Two</table></table>",
    ],
)
def test_a_layout_table_becomes_prose(html):
    assert write(html) == "One\n\nTwo"


def test_a_table_of_code_is_unrolled_under_its_headers():
    html = "<table><tr><th>Bad<th>Good<tr><td><pre>a\n b</pre><td>c</table>"

    assert write(html) == "**Bad**\n\n```\na\n b\n```\n\n**Good**\n\nc"


def test_roles_make_a_table():
    row = "<div role=row><span role={0}>{1}</span><span role={0}>{2}</span></div>".format
    html = f"<div role=table>{row('columnheader', 'A', 'B')}{row('cell', 1, 2)}</div>"

    assert write(html) == "| A | B |\n| --- | --- |\n| 1 | 2 |"


def test_text_has_the_caption_and_each_value_once():
    html = "<table><caption>Fares<tr><th>A<th>B<tr><td rowspan=2>x<td>1<tr><td>2</table>"

    assert write(html, "text") == "Fares\n\nA\tB\nx\t1\n\t2"


def test_a_table_in_a_list_item_does_not_swallow_its_neighbours():
    table = "<table><tr><th>A<th>B<tr><td>1<td>2</table>"

    tree = read_back(write(f"<ul><li>{table}{table}<p>After</ul>"))

    assert [len(table.select("tr")) for table in tree.select("li > table")] == [2, 2]
    assert tree.select_one("li > p").text == "After"


def test_labels_and_values_are_a_table_whatever_its_role():
    html = "<table role=presentation><tr><th>Weight<td>2 kg<tr><th>Colour<td>Red</table>"

    assert "| Weight | 2 kg |\n| Colour | Red |" in write(html)
