import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagewell import Fetch, LimitError, NoContentError, UnsupportedContentError
from pagewell_plugins.pdf import DamagedPdfError, EncryptedPdfError, ScannedPdfError
from tests.plugins.pdf.pdfs import ENCRYPTED, PICTURE, Run, lines, nested_forms, pdf, read

PARAGRAPH = lines(
    "The moon pulls the oceans into two bulges, and the earth turns be-",
    "neath them, so most coasts see two high waters in a day. This well-",
    "known pattern is well-known.",
)
JOINED = (
    "The moon pulls the oceans into two bulges, and the earth turns beneath them, so most coasts "
    "see two high waters in a day. This well-known pattern is well-known."
)


@pytest.mark.parametrize("config", [{}, {"enable": ["pdf"]}])
@pytest.mark.parametrize(
    "label", ["application/pdf", "application/octet-stream", "application/zip", "text/html", ""]
)
@pytest.mark.parametrize("opening", [b"", b"\r\n"])
def test_read_whatever_its_label(server, config, label, opening):
    url = server.serve("/", opening + pdf(PARAGRAPH), content_type=label)
    result = Fetch(allow_private=True, config=config).fetch_content(url)
    assert (result["content"].strip(), result["strategy"]) == (JOINED, "pdf")


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(UnsupportedContentError, match=r"pip install .*\[pdf\]"):
        read(pdf(PARAGRAPH))


def test_headings_lists_and_code():
    page = [
        Run("Tides", 740, size=20),
        *PARAGRAPH,
        Run("Two rules", 640, size=14),
        *lines("• Springs follow the full moon.", "• Neaps do not.", top=620),
        Run("if spring:", 580, font="mono"),
        Run("sail()", 568, x=96, font="mono"),
    ]
    result = read(pdf(page))
    assert result["content"].strip() == (
        f"# Tides\n\n{JOINED}\n\n## Two rules\n\n- Springs follow the full moon.\n- Neaps do not."
        "\n\n```\nif spring:\n    sail()\n```"
    )
    assert result["metadata"]["title"] == "Tides"


def test_running_headers_and_page_numbers_go_and_a_paragraph_crosses_pages():
    halves = [
        lines(
            "The moon pulls the oceans into two bulges, and the earth turns",
            "beneath them, so that most of the coasts of the world will see two",
        ),
        lines("high waters a day."),
        lines("Lakes have next to none."),
    ]
    pages = [
        [Run("Harbour Almanac", 760), *half, Run(f"Page {number} of 3", 40)]
        for number, half in enumerate(halves, start=1)
    ]
    first, second = read(pdf(*pages))["content"].strip().split("\n\n")
    assert first.startswith("The moon")
    assert first.endswith("will see two high waters a day.")
    assert second == "Lakes have next to none."


def test_an_exponent_does_not_join_its_base():
    page = [Run("The range is 10", 700), Run("2", 704, x=141.5, size=6), Run(" cm.", 700, x=145)]
    assert "10² cm." in read(pdf(page))["content"]


def test_code_keeps_its_columns():
    code = [Run("a = 1", 680, font="mono"), Run("# one", 680, x=132, font="mono")]
    assert (
        "a = 1     # one"
        in read(pdf([*lines("A short program follows.", top=720), *code]))["content"]
    )


def test_text_stays_text():
    body = pdf(lines("# <script>alert(1)</script>"))
    assert read(body)["content"].startswith(r"\# \<script>")
    assert "&lt;script&gt;" in read(body, format="html")["content"]


def test_metadata():
    info = "/Title (Tides) /Author (Ana Ruiz) /Subject (Why) /CreationDate (D:20240503101500Z)"
    metadata = read(pdf(PARAGRAPH, info=info))["metadata"]
    fields = ("title", "author", "description", "published", "pdf_pages")
    assert [metadata[field] for field in fields] == ["Tides", "Ana Ruiz", "Why", "2024-05-03", 1]


def test_a_file_name_is_not_a_title():
    assert read(pdf(PARAGRAPH, info="/Title (Microsoft Word - a.doc)"))["metadata"]["title"] is None


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        (pdf([PICTURE]), ScannedPdfError, "OCR"),
        (pdf(PARAGRAPH, trailer=ENCRYPTED), EncryptedPdfError, "password"),
        (pdf(PARAGRAPH)[:60], DamagedPdfError, "damaged"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 8, DamagedPdfError, "damaged"),
        (pdf([]), NoContentError, "no text"),
    ],
    ids=["scanned", "encrypted", "damaged", "noise", "blank"],
)
def test_unreadable_files_say_why(body, error, message):
    with pytest.raises(error, match=message):
        read(body)


def test_a_mostly_scanned_file_is_low_quality():
    result = read(pdf(PARAGRAPH, [PICTURE], [PICTURE]))
    assert result["quality"] == "low"
    assert "2 of the PDF's 3 pages are scanned" in result["metadata"]["reason"]


@pytest.mark.parametrize("setting", ["max_pages", "max_characters"])
def test_limits(setting):
    with pytest.raises(LimitError, match=setting):
        read(pdf(PARAGRAPH, PARAGRAPH), **{setting: 1})


def test_many_threads():
    bodies = [pdf([*PARAGRAPH, Run(f"Copy number {n}.", 650)]) for n in range(24)]
    with ThreadPoolExecutor(8) as pool:
        contents = [result["content"] for result in pool.map(read, bodies)]
    assert all(f"Copy number {n}." in content for n, content in enumerate(contents))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_file_that_exhausts_memory_is_refused_and_the_next_is_read():
    fetcher = Fetch()
    with pytest.raises(LimitError, match="max_file_memory_bytes"):
        fetcher.extract_content(nested_forms(), content_type="application/pdf")
    result = fetcher.extract_content(pdf(lines("High water.")), content_type="application/pdf")
    assert result["content"] == "High water."
