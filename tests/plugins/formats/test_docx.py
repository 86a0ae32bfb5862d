import io
import random
import sys
import zipfile

import pytest

from pagewell import Fetch, LimitError, NoContentError, UnsupportedContentError
from pagewell.toolkit.media import DOCX_TYPE
from pagewell_plugins.formats.office.binary.container import pack_streams
from tests.support.cli import pagewell

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:r="{OFFICE}/relationships" xmlns:m="{OFFICE}/math"'
)
PROPERTIES = """<coreProperties xmlns:dc="http://purl.org/dc/elements/1.1/"
  xmlns:t="http://purl.org/dc/terms/"><dc:title>Word Document</dc:title>
  <dc:creator>Ana Ruíz</dc:creator><t:created>2024-03-05T09:00:00Z</t:created>
  <t:modified>soon</t:modified></coreProperties>"""


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style="Normal", properties=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{"".join(runs)}</w:p>'


def item(text, level):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    return paragraph(run(text), properties=numbering)


def row(*cells, properties=""):
    inside = "".join(f"<w:tc>{paragraph(run(cell))}</w:tc>" for cell in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{inside}</w:tr>"


def archive(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, part in parts.items():
            zipped.writestr(name, part)
    return file.getvalue()


def docx(body, target="https://a.example/tides", doctype="", more=None):
    levels = "".join(
        f'<w:lvl w:ilvl="{level}"><w:numFmt w:val="{kind}"/></w:lvl>'
        for level, kind in enumerate(["decimal", "bullet"])
    )
    return archive(
        {
            "[Content_Types].xml": "<Types/>",
            **(more or {}),
            "word/document.xml": f"{doctype}<w:document {SPACES}><w:body>{body}</w:body>"
            "</w:document>",
            "word/_rels/document.xml.rels": '<Relationships xmlns="http://schemas.openxmlformats'
            f'.org/package/2006/relationships"><Relationship Id="out" Type="x" Target="{target}" '
            'TargetMode="External"/></Relationships>',
            "word/styles.xml": f'<w:styles {SPACES}><w:style w:type="paragraph" w:styleId="Titel">'
            '<w:name w:val="Title"/></w:style></w:styles>',
            "word/numbering.xml": f'<w:numbering {SPACES}><w:abstractNum w:abstractNumId="0">'
            f'{levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
            "</w:numbering>",
            "word/footnotes.xml": f'<w:footnotes {SPACES}><w:footnote w:id="2">'
            f"{paragraph(run('At Dover.'))}</w:footnote></w:footnotes>",
            "docProps/core.xml": PROPERTIES,
        }
    )


LINK = f'<w:hyperlink r:id="out">{run("the tables")}</w:hyperlink>'
REPORT = docx(
    paragraph(run("Tides"), style="Titel")
    + paragraph(run("See "), LINK, '<w:r><w:footnoteReference w:id="2"/></w:r>')
    + paragraph(run("Ports"), style="Heading2")
    + item("East", 0)
    + item("Hull", 1)
    + item("West", 0)
    + f"<w:tbl>{row('Port', 'Metres', properties='<w:tblHeader/>')}{row('Dover', '7')}</w:tbl>"
    + paragraph(
        run("High", "<w:b/>"),
        run(" secret", "<w:vanish/>"),
        run(" water", '<w:vanish w:val="0"/>'),
        f"<w:del>{run(' struck')}</w:del><w:ins>{run(' today')}</w:ins>",
    )
)
MARKDOWN = """# Tides

See [the tables](https://a.example/tides)[^1]

## Ports

1. East
   - Hull
2. West

| Port | Metres |
| --- | --- |
| Dover | 7 |

**High** water today

[^1]: At Dover."""


def read(data, **config):
    return Fetch(config=config).extract_content(data, content_type=DOCX_TYPE)


def test_structure_and_metadata():
    result = read(REPORT)
    assert (result["content"], result["quality"]) == (MARKDOWN, "high")
    fields = [result["metadata"].get(key) for key in ("title", "author", "published", "modified")]
    assert fields == ["Tides", "Ana Ruíz", "2024-03-05", None]


@pytest.mark.parametrize(
    "label", ["", "application/octet-stream", "application/zip", "application/msword", "text/html"]
)
def test_known_by_its_bytes(server, fetcher, label):
    result = fetcher.fetch_content(server.serve("/", REPORT, content_type=label))
    assert (result["content"], result["content_type"]) == (MARKDOWN, DOCX_TYPE)


def test_known_behind_a_large_thumbnail():
    picture = {"docProps/thumbnail.jpeg": random.Random(0).randbytes(9000)}
    data = docx(paragraph(run("Tides")), more=picture)
    assert Fetch().extract_content(data, content_type="")["content"] == "Tides"


@pytest.mark.parametrize("names", [["[Content_Types].xml", "visio/a.xml"], ["words/a.txt"]])
def test_other_zips_are_still_refused(names):
    with pytest.raises(UnsupportedContentError, match="application/zip"):
        Fetch().extract_content(archive(dict.fromkeys(names, "<a/>")), content_type="")


@pytest.mark.parametrize("name", ["report.docx", "download"])
def test_a_local_file(tmp_path, name):
    (tmp_path / name).write_bytes(REPORT)
    assert pagewell("fetch", name, cwd=tmp_path).stdout.strip() == MARKDOWN


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mammoth", None)
    with pytest.raises(UnsupportedContentError, match=r"pip install .*\[docx\]"):
        Fetch().extract_content(REPORT, content_type="application/octet-stream")


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (REPORT[:-200], UnsupportedContentError, "damaged"),
        (docx("<w:p>"), UnsupportedContentError, "damaged"),
        (pack_streams({"EncryptedPackage": b""}), UnsupportedContentError, "has a password;"),
        (docx(paragraph()), NoContentError, "no text"),
        (docx(" " * 21_000_000), LimitError, "max_body_bytes"),
    ],
    ids=["cut", "bad xml", "encrypted", "empty", "zip bomb"],
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, error, cause):
    with pytest.raises(error, match=cause):
        read(data)


def test_the_caps_for_files_hold():
    with pytest.raises(LimitError, match="max_file_seconds"):
        read(docx("<w:p/>" * 1_000_000), limits={"max_file_seconds": 0.2})


def m(tag, *parts):
    inside = (p if p.startswith("<") else f"<m:r><m:t>{p}</m:t></m:r>" for p in parts)
    return f"<m:{tag}>{''.join(inside)}</m:{tag}>"


SUM = m("naryPr", '<m:chr m:val="∑"/>')
BRACES = m("dPr", '<m:begChr m:val="{"/><m:endChr m:val=""/>')


@pytest.mark.parametrize(
    ("equation", "tex"),
    [
        ("2h", "2h"),
        (m("f", m("num", "a"), m("den", m("rad", m("deg"), m("e", "b")))), r"\frac{a}{\sqrt{b}}"),
        (m("sSup", m("e", m("d", m("e", "a+b"))), m("sup", "2")), "{(a+b)}^{2}"),
        (m("nary", SUM, m("sub", "i"), m("sup"), m("e", "5%")), r"∑_{i} 5\%"),
        (m("d", BRACES, m("e", "x")), r"\{x"),
        (
            m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"), m("e", "4"))),
            r"\begin{matrix} 1 & 2 \\ 3 & 4 \end{matrix}",
        ),
    ],
)
def test_equations_become_tex(equation, tex):
    inline = m("oMath", equation)
    result = read(docx(paragraph(run("It is "), inline) + paragraph(m("oMathPara", inline))))
    assert (result["content"], result["quality"]) == (f"It is ${tex}$\n\n$${tex}$$", "high")


def test_embedded_documents_are_said_to_be_missing():
    result = read(docx(paragraph(run("See below")) + '<w:altChunk r:id="out"/>'))
    assert (result["quality"], "embedded" in result["metadata"]["reason"]) == ("low", True)


def test_nothing_outside_the_file_is_opened(server, tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    picture = (
        '<w:r><w:drawing><inline xmlns="http://schemas.openxmlformats.org/drawingml/2006/'
        'wordprocessingDrawing"><graphic xmlns="http://schemas.openxmlformats.org/drawingml/2006/'
        'main" xmlns:p="http://schemas.openxmlformats.org/drawingml/2006/picture"><graphicData>'
        '<p:pic><p:blipFill><blip r:link="out"/></p:blipFill></p:pic></graphicData></graphic>'
        "</inline></w:drawing></w:r>"
    )
    for target in (secret.as_uri(), server.serve("/", "hunter2")):
        doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{target}">]>'
        assert (
            read(docx(paragraph(run("Tides&e;"), picture), target, doctype))["content"] == "Tides"
        )
    assert not server.requests


def test_a_file_cannot_write_live_markup():
    data = docx(
        paragraph(run("&lt;script&gt; "), LINK),
        target="javascript:alert(1)",
        more={"mammoth/style-map": "p => h3"},
    )
    html = Fetch().extract_content(data, content_type=DOCX_TYPE, format="html")["content"]
    assert html.strip() == "<p>&lt;script&gt; the tables</p>"
