import os
import random
import sys
from collections import Counter

import lxml.html
import pytest
from markdown_it import MarkdownIt

from pagewell import Fetch
from pagewell_plugins.pdf import layout
from tests.plugins.pdf.pdfs import Run, cells, content, lines, pdf, rule

LEDGER = [
    ["Item", "Debit", "Credit", "Balance"],
    ["Rent", "450", "", "550"],
    ["Salary", "", "900", "1450"],
    ["Refund", "", "20", "1470"],
    ["Food", "70", "", "1400"],
]
BEFORE = Run("The month's payments are set out below, with the balance after each of them.", 740)
AFTER = Run("The balance is carried over to the next month, as it is in every year.", 560)


def tables(html):
    found = lxml.html.fromstring(html).iter("table")
    return [[[cell.text_content() for cell in row] for row in table.iter("tr")] for table in found]


def rendered(*pages, **options):
    return tables(MarkdownIt().enable("table").render(content(*pages, **options)))


def grid(count, columns=(66, 186, 306, 426, 546), top=712, step=16):
    bottom = top - step * count
    level = [rule(columns[0], y, columns[-1], y) for y in range(bottom, top + 1, step)]
    return [*level, *(rule(x, bottom, x, top) for x in columns)]


@pytest.mark.parametrize("rules", [[], grid(5), grid(5)[:6], grid(1, step=80)])
def test_a_sparse_table_keeps_its_rows_and_columns_in_every_format(rules):
    page = [BEFORE, *rules, *cells(LEDGER), AFTER]
    assert rendered(page) == tables(content(page, format="html")) == [LEDGER]
    text = "\n".join("\t".join(row) for row in LEDGER)
    assert content(page, format="text") == f"{BEFORE.text}\n\n{text}\n\n{AFTER.text}"


def test_a_table_that_is_drawn_column_by_column():
    assert rendered(sorted(cells(LEDGER), key=lambda run: run.x)) == [LEDGER]


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_table_on_its_side(rotate):
    page = ["0 1 -1 0 800 0 cm", *grid(5), *cells(LEDGER)]
    assert rendered(page, rotate=rotate) == [LEDGER]


def test_a_wrapped_cell_stays_in_its_row():
    rows = [
        ["Option", "Type", "Meaning"],
        ["timeout", "float", "The longest time that a call\nmay take."],
        ["links", "bool", "Keep addresses."],
        ["selector of the\ncontent", "str", "Names the content."],
    ]
    assert rendered(cells(rows)) == [[[text.replace("\n", " ") for text in row] for row in rows]]


def test_short_entries_under_a_blank_label_are_rows():
    rows = [["Kind", "Name", "Home"], ["fruit", "apple", "kent"], ["", "pear", "devon"]]
    rows += [["", "plum", ""], ["root", "beet", "fife"]]
    assert rendered(cells(rows, step=12)) == [rows]


def test_cells_that_span_rows_and_columns():
    rows = [["Port", "Depth"], ["", "Low", "High"], ["Vigo", "3", "7"], ["Cork", "4", "8"]]
    rules = [rule(66, y, 426, y) for y in (712, 680, 664, 648)] + [rule(186, 696, 426, 696)]
    rules += [rule(x, 648, x, 712) for x in (66, 186, 426)] + [rule(306, 648, 306, 696)]
    page = [*rules, *cells(rows)]
    assert rendered(page) == [[["Port", "Depth / Low", "Depth / High"], *rows[2:]]]
    html = content(page, format="html")
    assert '<th rowspan="2">Port</th><th colspan="2">Depth</th>' in html


def test_labels_outside_the_frame_stay_with_their_rows():
    page = [*grid(5, columns=(186, 306, 426, 546)), *sorted(cells(LEDGER), key=lambda run: run.x)]
    assert rendered(page) == [LEDGER]


def test_a_table_goes_on_over_a_page():
    more = [["Fuel", "30", "", "1370"], ["Gift", "", "5", "1375"], ["Tax", "75", "", "1300"]]
    second = [run._replace(font="plain") for run in cells(more)]
    assert rendered(cells(LEDGER), second) == [LEDGER + more]


def test_a_header_that_each_page_repeats_is_no_running_head():
    assert rendered(*[cells(LEDGER, top=760, step=20)] * 3) == [LEDGER] * 3


def test_two_tables_with_a_sentence_between():
    between = Run("The next month was much like the one before it.", 612)
    assert rendered([*cells(LEDGER), between, *cells(LEDGER, top=588)]) == [LEDGER, LEDGER]


def test_a_cell_stays_text():
    rows = [["Name", "Sign", "Count"], ["a|b", "<b>", "1"], ["*c*", "[d](e)", "2"]]
    assert rendered([*grid(3), *cells(rows)]) == [rows]


PROSE = ["The moon pulls the oceans into two", "bulges, and the earth turns beneath"] * 4


@pytest.mark.parametrize(
    "page",
    [
        [*lines(*PROSE), *lines(*PROSE, x=320)],
        cells([[f"{n}.", "Check the seal of the pump"] for n in range(1, 6)], columns=(72, 100)),
        cells([[f"2.{n}", f"Tides {'. ' * 40}", f"{n}"] for n in range(1, 7)], (72, 100, 360)),
        [BEFORE, AFTER, *(run._replace(font="mono") for run in cells(LEDGER))],
        [*grid(5), *cells([[f"{n}0", f"{n * 2}"] for n in range(5, 0, -1)], (72, 500))[2:]],
    ],
    ids=["columns of prose", "list", "contents", "code", "axes"],
)
def test_what_is_no_table_stays_text(page):
    assert rendered(page) == []


@pytest.mark.parametrize("seed", range(40))
def test_no_table_merges_rows_or_loses_words(seed):
    chance = random.Random(seed)
    count = chance.randint(3, 9)
    rows = [
        [f"Row{n}", *(chance.choice(["", f"{n}0{c}", f"w{n}x{c}", f"W{n}y{c}"]) for c in range(3))]
        for n in range(count)
    ]
    rules = chance.choice([[], grid(count), grid(1, step=16 * count), grid(count)[: count + 1]])
    rules = [each for each in rules if seed % 2 or chance.random() < 0.7]
    page = [*rules, *cells([LEDGER[0], *rows[1:]])]
    written = Counter(word for row in [LEDGER[0], *rows[1:]] for word in row if word)
    assert Counter(content(page, format="text").split()) == written
    for table in rendered(page):
        assert all(" " not in text for row in table for text in row)


def test_tables_past_the_limit_of_cells_stay_text():
    fetcher = Fetch(config={"limits": {"max_table_cells": 50}})
    markdown = fetcher.extract_content(pdf(cells(LEDGER), cells(LEDGER, top=500)))["content"]
    assert "| Salary |  | 900 | 1450 |" in markdown
    assert "Salary 900 1450" in markdown


def crash(*_):
    os.abort()


def fail(*_):
    raise RuntimeError("no layout")


def hang(*_):
    while True:
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="it ends a child process")
@pytest.mark.parametrize("fault", [crash, fail, hang])
def test_a_fault_of_the_library_costs_only_the_tables(monkeypatch, caplog, fault):
    monkeypatch.setattr(layout, "_parse", fault)
    monkeypatch.setattr(layout, "SECONDS", 0.5)
    markdown = content([BEFORE, *cells(LEDGER)])
    assert BEFORE.text in markdown
    assert "Salary 900 1450" in markdown
    assert "tables are left as lines of text" in caplog.text


@pytest.mark.parametrize("mark", ["x", "1", "•"])
def test_narrow_entries_stay_under_their_headings(mark):
    rows = [["Feature", "Free", "Pro", "Team"], ["Export", "", mark, mark]]
    rows += [["Login", "", "", mark], ["Search", mark, mark, mark]]
    assert rendered(cells(rows, columns=(72, 190, 235, 280))) == [rows]


@pytest.mark.parametrize("rise", [12, 6])
def test_a_cell_that_starts_above_its_row_is_no_part_of_the_header(rise):
    wrapped = lines("Rope, tarred and cut", "to length", top=670 + rise, x=192)
    page = [*cells([["Item", "Kind", "Price"]]), Run("A-1", 670), *wrapped, Run("20", 670, 312)]
    page += [Run("B-2", 648), Run("Shackle", 648, 192), Run("15", 648, 312)]
    page += [Run("C-3", 630), Run("Chain", 630, 192), Run("5", 630, 312)]
    head, first, *_ = rendered(page)[0]
    assert (head, first) == (
        ["Item", "Kind", "Price"],
        ["A-1", "Rope, tarred and cut to length", "20"],
    )


def test_a_label_stays_whole_around_its_centred_row():
    label = [Run("Fees of the", 612), Run("Northern Isles", 590)]
    page = [*cells(LEDGER), *label, Run("7", 601, 192), Run("1393", 601, 432)]
    page += [Run("Tax", 574), Run("3", 574, 192), Run("1390", 574, 432)]
    assert rendered(page)[0][-2] == ["Fees of the Northern Isles", "7", "", "1393"]


def test_a_table_of_words_and_figures_that_is_drawn_column_by_column():
    rows = [["Day", "Payee", "Debit", "Credit", "Balance"]]
    rows += [[f"{n} March", "Grocer", *[f"{n}0", ""][:: (-1) ** n], "99"] for n in range(1, 7)]
    page = sorted(cells(rows, columns=(72, 170, 270, 370, 470)), key=lambda run: run.x)
    assert rendered(page) == [rows]


@pytest.mark.parametrize("is_ruled", [False, True])
@pytest.mark.parametrize("row", [["Gift", "", "5", "1405"], ["Tea", "5", "", "1395"]])
def test_a_column_that_is_empty_on_a_later_page_keeps_its_place(row, is_ruled):
    rest = [run._replace(font="plain") for run in cells([row] * 4)]
    pages = [*grid(5) * is_ruled, *cells(LEDGER)], [*grid(4) * is_ruled, *rest]
    assert rendered(*pages) == [LEDGER + [row] * 4]


def test_a_first_column_of_digits_keeps_its_heading():
    rows = [["Rank", "Port", "Calls"], ["1", "Vigo", "310"], ["2", "Cork", "310"]]
    rows += [["3", "Kiel", "310"]]
    assert rendered(cells(rows)) == [rows]
