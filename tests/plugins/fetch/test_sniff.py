import random

import pytest

from pagewell import NoContentError, UnsupportedContentError
from tests.plugins.formats.office.building import SAMPLES, archive, edited, read
from tests.support.cli import pagewell

DOWNLOAD, EXCEL = "application/octet-stream", "application/vnd.ms-excel"
OOXML, OPEN = "application/vnd.openxmlformats-officedocument", "application/vnd.oasis.opendocument"
TYPES = {
    "pptx": f"{OOXML}.presentationml.presentation",
    "xlsx": f"{OOXML}.spreadsheetml.sheet",
    "odt": f"{OPEN}.text",
    "ods": f"{OPEN}.spreadsheet",
    "odp": f"{OPEN}.presentation",
    "epub": "application/epub+zip",
    "rtf": "application/rtf",
    "doc": "application/msword",
    "xls": EXCEL,
    "ppt": "application/vnd.ms-powerpoint",
}
CSV = "Port,Fee\r\nLe Havre,7 €\r\n"


@pytest.mark.parametrize("kind", TYPES)
def test_a_document_is_known_under_any_label(server, fetcher, kind):
    wrong = "application/zip", "application/msword", EXCEL, "text/html", "text/rtf", TYPES["pptx"]
    for label in (TYPES[kind], "", DOWNLOAD, *wrong):
        result = fetcher.fetch_content(server.serve("/", SAMPLES[kind], content_type=label))
        assert (result["content_type"], "Area 10<sup>" in result["content"]) == (TYPES[kind], True)


def test_a_workbook_is_known_behind_a_large_thumbnail():
    listing = '<Types><Override PartName="/xl/workbook.xml"/></Types>'
    picture = random.Random(0).randbytes(9000)
    opening = archive({"[Content_Types].xml": listing, "docProps/thumbnail.jpeg": picture})
    with pytest.raises(UnsupportedContentError, match="no office document"):
        read(opening)


def test_a_book_is_known_without_its_first_part():
    assert read(edited(SAMPLES["epub"], mimetype=None))["content_type"] == TYPES["epub"]


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("/a.csv?v=2", CSV, "text/csv"),
        ("/a.TSV", "a\tb", "text/tab-separated-values"),
        ("/read%20me.md", "# Tides\n\nHigh water.", "text/markdown"),
        ("/a.yml", "a: 1", "application/yaml"),
        ("/a.json", "3", "application/json"),
        ("/a.ipynb", '{"a": 1}', "application/x-ipynb+json"),
        ("/get", ' [{"a": 1}]', "application/json"),
        ("/get", "<ports><port>Dover</port></ports>", "application/xml"),
        ("/get.php", "[1] High water", "text/plain"),
        ("/a.xls", CSV, "text/plain"),
    ],
)
@pytest.mark.parametrize("label", [DOWNLOAD, "application/force-download", EXCEL])
def test_a_textual_download_gets_a_textual_type(server, fetcher, path, body, expected, label):
    url = server.serve(path.partition("?")[0], body.encode(), content_type=label)
    result = fetcher.fetch_content(url + "".join(path.partition("?")[1:]))
    assert result["content_type"] == expected
    assert result["content"].split() == body.split()


@pytest.mark.parametrize("name", ['filename="a b.csv"', "filename*=UTF-8''%C3%A9.csv"])
def test_the_stated_file_name_counts_before_the_url(server, fetcher, name):
    headers = {"Content-Disposition": f"attachment; {name}"}
    url = server.serve("/a.json", CSV.encode(), 200, DOWNLOAD, headers)
    assert fetcher.fetch_content(url)["content_type"] == "text/csv"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_download_in_any_common_encoding(encoding):
    result = read(CSV.encode(encoding), content_type=DOWNLOAD)
    assert result["content"].strip() == "Port,Fee\nLe Havre,7 €"


@pytest.mark.parametrize("label", [EXCEL, "application/msword", TYPES["xlsx"], DOWNLOAD])
def test_html_that_is_labelled_as_a_document(label):
    html = b"<table><tr><th>Port<th>Fee<tr><td>Dover<td>7<tr><td>Hull<td>5</table>"
    assert "| Dover | 7 |" in read(html, content_type=label)["content"]


@pytest.mark.parametrize("body", [random.Random(0).randbytes(500), b"a\0b\0\0c", b"\1\2\3"])
def test_a_binary_download_is_refused_whatever_its_name(server, fetcher, body):
    with pytest.raises(UnsupportedContentError, match="binary"):
        fetcher.fetch_content(server.serve("/a.csv", body, content_type=DOWNLOAD))


@pytest.mark.parametrize("body", [b"Not found", random.Random(0).randbytes(500)])
def test_a_download_that_is_not_what_its_name_says_is_damaged(server, fetcher, body):
    with pytest.raises(UnsupportedContentError, match="damaged"):
        fetcher.fetch_content(server.serve("/a.xlsx", body, content_type=DOWNLOAD))


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("ports.xlsx", SAMPLES["xlsx"], "## Ports"),
        ("download", SAMPLES["xls"], "## Ports"),
        ("a.yaml", b"# <b>\na: 1", "# <b>\na: 1"),
    ],
    ids=["named", "nameless", "yaml"],
)
def test_a_local_file(tmp_path, name, body, expected):
    (tmp_path / name).write_bytes(body)
    assert pagewell("fetch", name, cwd=tmp_path).stdout.startswith(expected)


def test_an_empty_download_is_called_empty(server, fetcher):
    with pytest.raises(NoContentError, match="empty"):
        fetcher.fetch_content(server.serve("/a.csv", b"", content_type=DOWNLOAD))


def test_a_missing_file_is_not_taken_for_a_host(tmp_path):
    assert "No such file" in pagewell("fetch", "ports.xlsx", cwd=tmp_path).stderr
