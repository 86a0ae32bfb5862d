import pytest

from pagewell_plugins.formats.docx.numerals import numeral
from tests.plugins.formats.office.building import LINKS, OOXML, archive, links, read

SPACES = (
    f'xmlns:w="{OOXML}/wordprocessingml/2006/main" xmlns:r="{LINKS}" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    f'xmlns:mc="{OOXML}/markup-compatibility/2006"'
)


def w(tag, inside="", **attributes):
    written = "".join(f' w:{name}="{value}"' for name, value in attributes.items())
    return f"<w:{tag}{written}>{inside}</w:{tag}>"


def run(text, properties=""):
    return w("r", w("rPr", properties) + w("t", text))


def p(text, properties=""):
    return w("p", w("pPr", properties) + (text if text.startswith("<") else run(text)))


def numbered(depth=0, list_id=1):
    return w("numPr", w("ilvl", val=depth) + w("numId", val=list_id))


def styled(name):
    return w("pStyle", val=name)


def style(name, inside, kind="paragraph"):
    return w("style", w("name", val=name) + inside, type=kind, styleId=name)


def level(depth, pattern, kind="decimal", start=1, more=""):
    settings = w("start", val=start) + w("numFmt", val=kind) + w("lvlText", val=pattern)
    return w("lvl", settings + more, ilvl=depth)


def instance(list_id, overrides="", definition=0):
    return w("num", w("abstractNumId", val=definition) + overrides, numId=list_id)


def markdown(*blocks, levels="", lists="", styles="", parts=None):
    numbering = w("abstractNum", levels or level(0, "%1."), abstractNumId=0) + instance(1) + lists
    own = {
        "word/document.xml": f"<w:document {SPACES}>{w('body', ''.join(blocks))}</w:document>",
        "word/numbering.xml": f"<w:numbering {SPACES}>{numbering}</w:numbering>",
        "word/styles.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
    }
    return read(archive(own | (parts or {})))["content"]


def table(*rows, properties=""):
    def cell(text):
        return text if text.startswith("<w:t") else w("tc", p(text))

    return w("tbl", properties + "".join(w("tr", "".join(map(cell, row))) for row in rows))


def test_an_interrupted_list_goes_on_counting():
    blocks = p("a", numbered()), p("b", numbered()), p("Note"), p("c", numbered())
    assert markdown(*blocks) == "1. a\n2. b\n\nNote\n\n3. c"


def test_each_level_has_its_own_format_and_restarts():
    levels = level(0, "Article %1", "upperRoman", 4) + level(1, "(%2)", "lowerLetter")
    levels += level(2, "%1.%2.%3", more=w("isLgl") + w("lvlRestart", val=0))
    blocks = (p("x", numbered(depth)) for depth in (0, 1, 2, 1, 0, 1, 2))
    assert markdown(*blocks, levels=levels) == (
        "- Article IV x\n  - (a) x\n    - 4.1.1 x\n  - (b) x\n"
        "- Article V x\n  - (a) x\n    - 5.1.2 x"
    )


def test_lists_of_one_definition_count_together_until_one_overrides_the_start():
    lists = instance(2) + instance(3, w("lvlOverride", w("startOverride", val=7), ilvl=0))
    lists += instance(4, w("lvlOverride", level(0, "§ %1"), ilvl=0))
    blocks = (p("x", numbered(0, list_id)) + p("Note") for list_id in (1, 2, 3, 3, 4))
    lines = markdown(*blocks, lists=lists).splitlines()
    assert lines[::4] == ["1. x", "2. x", "7. x", "8. x", "- § 9 x"]


def test_headings_are_numbered_through_their_styles():
    in_list = w("pPr", w("numPr", w("numId", val=1)))
    styles = style("Heading1", in_list) + style("Heading2", in_list)
    styles += style("Clause", w("basedOn", val="Heading1") + w("pPr", w("outlineLvl", val=0)))
    levels = level(0, "Article %1", start=7) + level(1, "%1.%2", more=styled("Heading2"))
    blocks = [p("x", styled(name)) for name in ("Heading1", "Heading2", "Clause")]
    blocks.append(p("Annex", styled("Heading1") + numbered(0, 0)))
    assert markdown(*blocks, levels=levels, styles=styles) == (
        "# Article 7 x\n\n## 7.1 x\n\n# Article 8 x\n\n# Annex"
    )


def test_a_definition_may_be_that_of_a_list_style():
    lists = w("abstractNum", w("numStyleLink", val="Legal"), abstractNumId=1) + instance(2, "", 1)
    levels = w("styleLink", val="Legal") + level(0, "Rule %1")
    assert markdown(p("x", numbered(0, 2)), levels=levels, lists=lists) == "- Rule 1 x"


def test_what_is_not_shown_is_not_counted():
    deleted = p(w("del", run("SECRET")), numbered() + w("rPr", w("del")))
    moved = p(w("moveFrom", run("SECRET")), numbered() + w("rPr", w("moveFrom")))
    hidden = p(run("SECRET", w("vanish")), numbered() + w("rPr", w("vanish")))
    box = w("pict", w("txbxContent", p("b", numbered())))
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    boxed = p(w("r", f"<mc:AlternateContent>{twice}</mc:AlternateContent>"))
    blocks = p("a", numbered()), deleted, moved, hidden, boxed, p("c", numbered())
    assert markdown(*blocks) == "1. a\n2. b\n3. c"


@pytest.mark.parametrize(
    ("number", "kind", "written"),
    [
        (28, "lowerLetter", "bb"),
        (1994, "lowerRoman", "mcmxciv"),
        (3, "decimalZero", "03"),
        (12, "ordinal", "12th"),
        (22, "ordinal", "22nd"),
        (2, "ordinalText", "Second"),
        (21, "chineseCounting", "二十一"),
        (10, "japaneseCounting", "十"),
        (21, "decimalEnclosedCircle", "21"),
        (99_999_999, "upperLetter", "99999999"),
    ],
)
def test_numerals(number, kind, written):
    assert numeral(number, kind) == written


def control(state):
    box = f'<w14:checkbox><w14:checked w14:val="{state}"/></w14:checkbox>'
    return w("sdt", w("sdtPr", box) + w("sdtContent", run("☐☒"[state])))


def field(name, data):
    begin = w("fldChar", w("ffData", data), fldCharType="begin")
    return w("r", begin) + w("r", w("instrText", name)) + w("r", w("fldChar", fldCharType="end"))


def legacy(state):
    return field("FORMCHECKBOX", w("checkBox", w("default", val=1) + w("checked", val=state)))


@pytest.mark.parametrize("box", [control, legacy])
def test_check_boxes_keep_their_state(box):
    tea, coffee = box(1) + run(" Tea "), box(0) + run(" Coffee")
    assert markdown(p(tea), p(coffee)) == "- [x] Tea\n- [ ] Coffee"
    assert markdown(p(tea + coffee)) == "☒ Tea ☐ Coffee"
    assert markdown(table(["Drink", "Wanted"], ["Tea", box(1)])).endswith("| Tea | ☒ |")


def test_fields_show_their_values():
    entries = w("result", val=1) + w("listEntry", val="Tea") + w("listEntry", val="Milk")
    runs = w("fldSimple", run("Table 4: "), instr="SEQ") + field(
        "FORMDROPDOWN", w("ddList", entries)
    )
    assert markdown(p(runs)) == "Table 4: Milk"


def test_styles_hide_and_raise_text():
    styles = style("Unseen", w("rPr", w("vanish"))) + style("Heir", w("basedOn", val="Unseen"))
    styles += style("Up", w("rPr", w("vertAlign", val="superscript")), "character")
    runs = run("10") + run("2", w("rStyle", val="Up")) + run("SECRET", w("rStyle", val="Heir"))
    shown = run("SECRET") + run("kept", w("vanish", val=0))
    assert markdown(p(runs), p(shown, styled("Heir")), styles=styles) == "10<sup>2</sup>\n\nkept"


def test_a_diagram_gives_its_text():
    diagram = w("r", w("drawing", '<relIds r:dm="r0"/>'))
    parts = {
        "word/_rels/document.xml.rels": links(("diagramData", "d.xml")),
        "word/d.xml": "<data><p><t>Plan</t></p><p><t>Build</t></p></data>",
    }
    assert markdown(p(run("Steps") + diagram), parts=parts) == "Steps\n\nPlan\n\nBuild"


def wide(text, columns=2):
    return w("tc", w("tcPr", w("gridSpan", val=columns)) + p(text))


BOLD = w("b")


@pytest.mark.parametrize(
    ("rows", "opening"),
    [
        ([["Port", "Depth"], ["Dover", "9"]], "| Port | Depth |"),
        ([["Port", "2023", "2024"], ["Dover", "9", "8"]], "| Port | 2023 | 2024 |"),
        ([["", "1", "2"], ["Dover", "9", "8"]], "|  | 1 | 2 |"),
        ([[wide("Ports")], ["Port", "Depth"], ["Dover", "9"]], "Ports\n\n| Port | Depth |"),
        (
            [["Port", wide("Tide")], ["", "Low", "High"], ["Hull", "1", "7"]],
            "| Port | Tide / Low |",
        ),
        ([["Dover", "9"], ["Hull", "7"]], "|  |  |"),
        ([["Dover", "1999"], ["Hull", "2004"]], "|  |  |"),
        ([["Name:", "Ana"], ["Port:", "Hull"]], "|  |  |"),
        ([[run("Name", BOLD), "Ana"], [run("Port", BOLD), "Hull"]], "|  |  |"),
    ],
)
def test_the_first_row_is_the_header_unless_it_reads_as_data(rows, opening):
    assert markdown(table(*rows)).startswith(opening)


def test_a_table_that_lays_a_page_out_keeps_its_headings():
    rows = ["Ana", "Pilot"], [w("tc", p("Career", styled("Heading1"))), "Ten years"]
    assert markdown(table(*rows)) == "Ana\n\nPilot\n\n# Career\n\nTen years"


def test_a_header_that_the_style_shows():
    styles = style("Grid", w("tblStylePr", type="firstRow"), "table")
    look = w("tblPr", w("tblStyle", val="Grid") + w("tblLook", firstRow=1))
    rows = ["Size", "10"], ["Fee", "7"]
    assert markdown(table(*rows, properties=look), styles=styles).startswith("| Size | 10 |")


def test_a_row_that_starts_late_keeps_its_columns():
    late = [w("trPr", w("gridBefore", val=1)), "9"]
    assert markdown(table(["Port", "Depth"], ["Hull", "7"], late)).endswith("|  | 9 |")
