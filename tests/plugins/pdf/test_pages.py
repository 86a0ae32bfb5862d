import json

import pytest

from pagewell import Fetch
from pagewell.reading import Document
from tests.plugins.pdf.pdfs import Run, cells, lines, pdf, read

URL = "https://harbour.example/almanac.pdf"
FULL = "The moon pulls the oceans into two bulges, and the earth turns beneath them, so"
BODY = pdf(
    [Run("Tides", 740, size=20), *lines("Lakes have none."), *lines(FULL, FULL, top=660)],
    [*lines("that [most] coasts see two high waters."), *lines("Neaps are weak.", top=660)],
    [],
    lines("sail()", "moor()", font="mono"),
    [run._replace(font="plain") for run in cells([[f"{n}1", f"{n}2", f"{n}3"] for n in (4, 7, 5)])],
    lines("1999 - 2024 - 2031"),
    [],
)


@pytest.fixture(scope="module")
def result():
    return read(BODY, url=URL)


@pytest.mark.parametrize(
    ("fragment", "opening"),
    [
        ("page=1", "# Tides"),
        ("page=2", "that \\[most"),
        ("page=02&zoom=100", "that \\[most"),
        ("zoom=100,0,0&Page=2", "that \\[most"),
        ("page=3", "```\nsail()"),
        ("page=4", "```\nsail()"),
        ("page=5", "|  |  |  |"),
        ("page=6", "1999"),
    ],
)
def test_a_page_is_located(result, fragment, opening):
    assert result["content"][Document(result).locate(f"#{fragment}") :].startswith(opening)


@pytest.mark.parametrize("fragment", ["page=0", "page=7", "page=99", "page=two", "subpage=2"])
def test_a_page_that_is_not_there(result, fragment):
    assert Document(result).locate(fragment) is None


def test_a_page_is_a_section(result):
    text = Document(result).section("#page=2").text
    assert text.strip() == "that \\[most\\] coasts see two high waters.\n\nNeaps are weak."


@pytest.mark.parametrize("size", [20, 45, 200, 2000])
def test_each_chunk_cites_the_page_on_which_it_starts(result, size):
    openings = {1: "# Tides", 2: "that \\[most", 4: "```", 5: "|  |", 6: "1999"}
    starts = {page: result["content"].index(text) for page, text in openings.items()}
    for chunk in Document(json.loads(json.dumps(result))).chunks(size):
        first = len(result["content"]) - len(result["content"][chunk["start"] :].lstrip())
        page = max(page for page, start in starts.items() if start <= first)
        assert chunk["url"] == f"{URL}#page={page}"


def test_a_row_without_anchors_has_the_same_chunk_ids(result):
    old = {**result, "metadata": {k: v for k, v in result["metadata"].items() if k != "anchors"}}
    before, now = Document(old).chunks(60), Document(result).chunks(60)
    assert [chunk["id"] for chunk in before] == [chunk["id"] for chunk in now]
    assert {chunk["url"] for chunk in before} == {URL}
    assert Document(old).locate("#page=2") is None


@pytest.mark.parametrize(
    ("fragment", "opening", "note"),
    [
        ("page=2&zoom=100", "that ", "This starts at '#page=2&zoom=100'"),
        ("page=3", "```", "Page 3 has no text, so this starts at page 4."),
        ("page=7", "# Tides", "The PDF has no text after page 6"),
        ("page=12", "# Tides", "There is no page 12: the PDF ends at page 7."),
    ],
)
def test_the_tool_opens_at_a_page_and_says_so(server, fragment, opening, note):
    url = server.serve("/almanac.pdf", BODY, content_type="application/pdf")
    reply = Fetch(allow_private=True).as_tool()(f"{url}#{fragment}")
    assert reply.startswith(opening)
    assert note in reply
