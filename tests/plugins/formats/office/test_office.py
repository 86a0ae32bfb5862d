import re
import struct
import sys
from html import escape

import olefile
import pytest
from markdown_it import MarkdownIt

from pagewell import Fetch, LimitError, NoContentError, UnsupportedContentError
from pagewell_plugins.formats.office.binary.container import pack_streams
from tests.plugins.formats.office import building as b
from tests.plugins.formats.office.building import SAMPLES, read

AREA = "Area 10<sup>–2</sup> H<sub>2</sub>O"
ZIPS = ["pptx", "xlsx", "odt", "ods", "odp", "epub"]


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("format", ["markdown", "html", "text"])
def test_hidden_text_stays_out_and_scripts_stay_scripts(kind, format):
    result = read(SAMPLES[kind], format)
    assert "SECRET" not in str(result)
    assert result["quality"] == "high"
    if format == "text":
        assert re.search(r"Area 10(?!–?2)", result["content"])
    else:
        assert re.search(AREA.replace("–", "–?"), result["content"])


@pytest.mark.parametrize("kind", sorted(SAMPLES.keys() - {"ppt"}))
def test_title_and_author(kind):
    metadata = read(SAMPLES[kind])["metadata"]
    assert (metadata["title"], metadata["author"]) == ("Tidé report", "Ana Ruíz")


@pytest.mark.parametrize("kind", ["pptx", "odp", "ppt"])
def test_slides_are_sections_and_a_hidden_one_is_listed(kind):
    result = read(SAMPLES[kind])
    assert result["content"].startswith("## Tides\n")
    assert "\n## Slide 3\n\nNo title here" in result["content"]
    assert result["metadata"]["hidden_parts"] == ["slide 2"]
    assert kind == "odp" or "> **Notes**\n>\n> Say hello\n\n## Slide 3" in result["content"]


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_sheets_are_sections_and_a_hidden_one_is_listed(kind):
    result = read(SAMPLES[kind])
    assert result["content"] == f"## Ports\n\n| Port | Fee |\n| --- | --- |\n| {AREA} | 7 |"
    assert result["metadata"]["hidden_parts"] == ["sheet 2"]


def test_an_agent_is_told_of_a_hidden_slide(server, fetcher):
    url = server.serve("/talk", SAMPLES["pptx"], content_type="application/octet-stream")
    assert "the file hides them: slide 2" in fetcher.as_tool()(url)


def test_an_old_workbook_reads_as_displayed():
    result = read(SAMPLES["xls"])
    assert "| 5 March 2024 | 12.5% | $1,234.50 |" in result["content"]
    assert result["content"].endswith("## Last\n\nonly")
    assert result["metadata"]["hidden_parts"] == ["sheet 2"]


def test_an_old_word_file_keeps_its_structure():
    assert read(SAMPLES["doc"])["content"] == (
        f"# Article 7 Liability\n\n{AREA} 1<sup>st</sup> **bold** kept end[^1] "
        "[link](https://a.example/)\n\n1. one\n   - (a) sub\n2. two\n\n\\# note \\<b> Причал\n\n"
        "3. three\n\n| Port | Depth |\n| --- | --- |\n| Dover | 7 |\n\n[^1]: At Dover."
    )


def test_a_script_is_found_in_a_string_that_goes_on_in_another_record():
    def record(kind, body):
        return struct.pack("<HH", kind, len(body)) + body

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    fonts = b"".join(record(0x31, struct.pack("<8xH6x", script)) for script in (0, 1))
    strings = record(0xFC, struct.pack("<IIHBH", 1, 1, 4, 8, 1) + b"10") + record(
        0x3C, b"\1" + "−2".encode("utf-16-le") + struct.pack("<HH", 2, 1)
    )
    start = len(opening(5) + fonts + strings) + 17
    entry = record(0x85, struct.pack("<IHBB", start, 0, 1, 0) + b"A")
    cells = opening(0x10) + record(0xFD, bytes(10)) + record(0x0A, b"")
    book = opening(5) + fonts + entry + strings + record(0x0A, b"") + cells
    assert read(pack_streams({"Workbook": book}))["content"] == "## A\n\n10<sup>−2</sup>"


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (45356, 14, "2024-03-05"),
        (45356, 17, "Mar-24"),
        (45356.5883, 18, "2:07 PM"),
        (45356, "dd/mm/yyyy", "05/03/2024"),
        (45356, "[$-409]dddd, mmmm d, yyyy;@", "Tuesday, March 5, 2024"),
        (45356, "[$-407]d. mmmm yyyy", "2024-03-05"),
        (45356, 'yyyy"年"m"月"', "2024年3月"),
        (45356.5883, r"m/d/yy\ hh:mm", "3/5/24 14:07"),
        (0.0049653, "mm:ss", "07:09"),
        (1, "d mmm yyyy", "1 Jan 1900"),
        (1e12, "d mmm yyyy", "1000000000000"),
        (-30, "d mmm yyyy", "-30"),
        (0.125, "0.0%", "12.5%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (-1234, "#,##0;(#,##0)", "(1,234)"),
        (3, '0.0" days"', "3.0 days"),
    ],
)
def test_values_read_as_displayed(value, code, shown):
    data = b.xlsx({"A": b.sheet(b.row((value, 1)))}, [code])
    assert read(data, "text")["content"].splitlines()[-1] == shown


def test_dates_may_count_from_1904():
    data = b.xlsx({"A": b.sheet(b.row((1, 1)))}, [15], settings='<workbookPr date1904="1"/>')
    assert read(data)["content"] == "## A\n\n2-Jan-04"


def test_a_sheet_may_hold_titles_and_several_tables():
    rows = [["Harbours"], [], ["Port", 2023], ["Dover", 7], [], ["Hull", 5], []]
    rows += [["Fleet"], ["Ship", "Crew"], ["Ada", 12]]
    data = b.xlsx({"A": b.sheet(*(b.row(*values) for values in rows))})
    assert read(data)["content"] == (
        "## A\n\nHarbours\n\n| Port | 2023 |\n| --- | --- |\n| Dover | 7 |\n| Hull | 5 |\n\n"
        "Fleet\n\n| Ship | Crew |\n| --- | --- |\n| Ada | 12 |"
    )


def test_an_empty_merged_cell_shifts_nothing():
    merged = '<mergeCells><mergeCell ref="A2:B2"/></mergeCells>'
    rows = b.row("Port", "Pier", "Fee"), b.row("", "", 7), b.row("Hull", "East", 5)
    assert "\n|  |  | 7 |\n" in read(b.xlsx({"A": b.sheet(*rows, after=merged)}))["content"]


def test_a_text_box_is_read_even_on_a_sheet_without_cells():
    data = b.xlsx({"About": b.sheet(), "Data": b.sheet(b.row("Dover"))})
    drawing = b.slide(b.shape(b.run("In metres")), b.shape(b.run("SECRET"), hidden=1))
    parts = {"xl/_rels/s0.xml.rels": b.links(("drawing", "d.xml")), "xl/d.xml": drawing}
    parts["xl/_rels/d.xml.rels"] = b.links(("chart", "c.xml"))
    parts["xl/c.xml"] = "<chart><p><t>Depths</t></p></chart>"
    content = read(b.edited(data, **parts))["content"]
    assert content == "## About\n\nIn metres\n\nDepths\n\n## Data\n\nDover"


def test_formulas_without_values_are_said_to_be_missing():
    result = read(b.xlsx({"A": b.sheet(b.row("Sum", '<c s="0"><f>1+1</f><v/></c>'))}))
    assert (result["quality"], "formulas" in result["metadata"]["reason"]) == ("low", True)


def test_a_repeated_cell_is_hidden_only_in_the_hidden_columns():
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    rows = b.open_row(*"abcd"), b.open_row("x", each='table:number-columns-repeated="4"')
    data = b.opendocument("spreadsheet", b.open_sheet("A", columns, *rows))
    assert read(data)["content"].endswith("| a | c | d |\n| --- | --- | --- |\n| x | x | x |")


def test_chapters_keep_their_order_and_their_own_notes():
    chapter = (
        '<h1>{0}</h1><p><a id="top"/>Said<a epub:type="noteref" href="#n">1</a>, see '
        '<a href="c%200.xhtml">the start</a>.</p><aside id="n"><p>Of {0}.</p></aside>'
    )
    assert read(b.epub(chapter.format("One"), chapter.format("Two")))["content"] == (
        "# One\n\nSaid[^1], see the start.\n\n# Two\n\nSaid[^2], see the start.\n\n"
        "[^1]: Of One.\n\n[^2]: Of Two."
    )


def test_a_book_that_lacks_a_chapter_is_low():
    result = read(b.edited(b.epub("<p>One</p>", "<p>Two</p>"), **{"b/text/c 1.xhtml": None}))
    assert (result["content"], result["quality"]) == ("One", "low")
    assert "lacks 1 of its chapters" in result["metadata"]["reason"]


def test_rtf_keeps_binary_data_and_code_pages_whole():
    body = r"{\pict\bin3 }}\}\uc1\u1055?{\super \u1088?}\'e9\par"
    assert read(b.rtf(body))["content"] == "П<sup>р</sup>é"


HOSTILE = "# a | b <script>x</script> [c](javascript:d) ![e](f) *g* `h` &amp;"


@pytest.mark.parametrize(
    "build",
    [
        lambda text: b.pptx(b.slide(b.shape(b.run(text), "title"), b.shape(b.run(text)))),
        lambda text: b.xlsx({text: b.sheet(b.row(text, "B"), b.row("C", text))}),
        lambda text: b.opendocument("text", f"<text:p>{text}</text:p>"),
        lambda text: b.epub(f"<p>{text}</p>"),
        lambda text: b.rtf(HOSTILE),
    ],
)
def test_text_stays_text(build):
    data = build(escape(HOSTILE))
    rendered = MarkdownIt().enable("table").render(read(data)["content"])
    for html in (rendered, read(data, "html")["content"]):
        assert escape(HOSTILE) in html
        assert not re.search("<(script|a|img|em|code|h1)", html)


def with_stream(kind, name, edit):
    file = olefile.OleFileIO(SAMPLES[kind])
    streams = {path[0]: file.openstream(path).read() for path in file.listdir()}
    return pack_streams(streams | {name: edit(streams[name])})


ENCRYPTION = '<encryption><CipherReference URI="{}"/></encryption>'.format
LOCKED = {
    "ooxml": pack_streams({"EncryptionInfo": b"", "EncryptedPackage": b""}),
    "odt": b.edited(SAMPLES["odt"], **{"META-INF/manifest.xml": "<m><encryption-data/></m>"}),
    "doc": with_stream("doc", "WordDocument", lambda s: s[:11] + bytes([s[11] | 1]) + s[12:]),
    "xls": with_stream("xls", "Workbook", lambda s: s[:20] + b"\x2f\0\2\0\1\0" + s[20:]),
    "ppt": with_stream("ppt", "Current User", lambda s: s[:12] + b"\xdf\xc4\xd1\xf3" + s[16:]),
}


@pytest.mark.parametrize("kind", LOCKED)
def test_a_password_is_named(kind):
    with pytest.raises(UnsupportedContentError, match="has a password"):
        read(LOCKED[kind])


def test_drm_is_named_but_a_scrambled_font_is_none():
    listed = {"META-INF/encryption.xml": ENCRYPTION("b/text/c%200.xhtml")}
    unlisted = {"rights.xml": "<r/>", "b/text/c 0.xhtml": bytes(range(128, 256))}
    for parts in (listed, unlisted):
        with pytest.raises(UnsupportedContentError, match="DRM"):
            read(b.edited(SAMPLES["epub"], **parts))
    font = {"META-INF/encryption.xml": ENCRYPTION("b/font.otf")}
    assert read(b.edited(SAMPLES["epub"], **font))["content"] == AREA


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_that_is_cut_off_is_damaged(kind):
    with pytest.raises(UnsupportedContentError, match="damaged"):
        read(SAMPLES[kind][: len(SAMPLES[kind]) * 5 // 8])


@pytest.mark.parametrize(
    ("kind", "name"), [("pptx", "ppt/s2.xml"), ("xlsx", "xl/s0.xml"), ("ods", "content.xml")]
)
@pytest.mark.parametrize("part", [None, "<a><b>"])
def test_a_broken_part_is_not_skipped_in_silence(kind, name, part):
    with pytest.raises(UnsupportedContentError, match="damaged"):
        read(b.edited(SAMPLES[kind], **{name: part}))


@pytest.mark.parametrize("kind", ZIPS)
def test_a_zip_bomb_is_refused(kind):
    name = "b/a.css" if kind == "epub" else "big.xml"
    with pytest.raises(LimitError, match=r"unpacks to over .*max_body_bytes"):
        read(b.edited(SAMPLES[kind], **{name: " " * 200_000}), max_body_bytes=100_000)


def test_cells_that_repeat_without_end_are_refused():
    repeats = 'table:number-{}-repeated="1000000"'.format
    row = b.open_row("x", attributes=repeats("rows"), each=repeats("columns"))
    with pytest.raises(LimitError):
        read(b.opendocument("spreadsheet", b.open_sheet("A", row)))


def test_the_caps_for_files_hold():
    with pytest.raises(LimitError, match="max_file_seconds"):
        read(b.rtf("{}" * 2_000_000), max_file_seconds=0.2)


@pytest.mark.parametrize("data", [b.pptx(), b.pptx(b.slide(show=0)), b.rtf(r"\v SECRET")])
def test_a_file_with_nothing_to_show(data):
    with pytest.raises(NoContentError, match=r"no (slides|text)"):
        read(data)


@pytest.mark.parametrize("kind", SAMPLES)
def test_without_the_extra_the_error_names_it(monkeypatch, kind):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    with pytest.raises(UnsupportedContentError, match=r"pip install .*\[office\]"):
        read(SAMPLES[kind], content_type="text/rtf" if kind == "rtf" else "")


def test_rtf_is_never_control_words_even_without_sniffing():
    fetcher = Fetch(config={"disable": ["sniff", "office"]})
    with pytest.raises(UnsupportedContentError, match=r"\[office\]"):
        fetcher.extract_content(SAMPLES["rtf"], content_type="text/rtf")


def test_nothing_outside_the_file_is_opened(server):
    url = server.serve("/", "hunter2")
    link = f'xmlns:x="http://www.w3.org/1999/xlink" x:href="{url}"'
    picture = f"<text:p>Tides<draw:frame><draw:image {link}/></draw:frame></text:p>"
    assert read(b.opendocument("text", picture))["content"] == "Tides"
    book = b.epub(f'<p>Tides<img src="{url}"/></p>', css=f"@import url({url});")
    assert read(book)["content"] == "Tides"
    assert not server.requests


def test_requests_do_not_list_the_office_types(server, fetcher):
    fetcher.fetch_content(server.serve("/", SAMPLES["rtf"], content_type="text/rtf"))
    assert not re.search("rtf|excel|oasis", server.requests[0].headers["Accept"])


def test_a_slide_as_libreoffice_saves_it():
    item = "<text:list><text:list-item>{}</text:list-item></text:list>".format
    box = "<draw:frame {}><draw:text-box>{}</draw:text-box></draw:frame>".format
    frames = (
        box("", item("<text:p>Top</text:p>") + item(item("<text:p>Under</text:p>"))),
        box('xmlns:o="http://openoffice.org/2010/draw" o:display="none"', "<text:p>No</text:p>"),
        box('presentation:class="page-number"', "<text:p>&lt;number&gt;</text:p>"),
    )
    data = b.opendocument("presentation", f"<draw:page>{''.join(frames)}</draw:page>")
    assert read(data)["content"] == "## Slide 1\n\n- Top\n  - Under"


def test_an_old_slide_loses_its_hidden_shapes_and_its_number():
    expected = "## Plan\n\nShown \\*\n\n> **Notes**\n>\n> Say hello"
    assert read(b.saved("hidden.ppt"))["content"] == expected
