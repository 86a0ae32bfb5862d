import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pagewell import ConfigError
from pagewell.reading import Document
from tests.apps.reading.support import MANUAL, PARSER, assert_stands_alone


def texts(content, budget, **keywords):
    return [part.text for part in Document(content, **keywords).parts(budget)]


def test_a_short_page_is_one_part():
    part = Document(MANUAL).read()
    assert (part.text, part.next_index, part.total) == (MANUAL, None, len(MANUAL))


def test_blocks_that_fit_are_never_cut_and_the_texts_join_to_the_whole():
    parts = texts(MANUAL, 80)
    assert "".join(parts) == MANUAL
    assert all(part.endswith("\n\n") for part in parts[:-1])
    assert any("```sh\n# not a heading\napt install gauge\n```" in part for part in parts)


def test_a_heading_goes_with_what_follows_it():
    assert texts("First words here.\n\n## Next\n\nThe second paragraph.", 35) == [
        "First words here.\n\n",
        "## Next\n\nThe second paragraph.",
    ]


def test_a_long_list_is_cut_between_items():
    parts = texts("".join(f"- item {n}\n  goes on\n" for n in range(10)), 45)
    assert parts[0] == "- item 0\n  goes on\n- item 1\n  goes on\n"
    assert len(parts) == 5


def test_long_code_is_closed_and_reopened_with_its_language():
    code = "````py\n" + "".join(f"line({n})\n```\n" for n in range(4)) + "````"
    assert texts(code, 38) == [
        "````py\nline(0)\n```\nline(1)\n```\n````",
        "````py\nline(2)\n```\nline(3)\n```\n````",
    ]


def test_code_in_a_quotation_is_reopened_there():
    assert texts("> ```\n> one\n> two\n> three\n> ```", 24) == [
        "> ```\n> one\n> two\n> ```",
        "> ```\n> three\n> ```",
    ]


def test_a_long_table_repeats_its_header():
    head = "| a | b |\n| - | - |\n"
    assert texts(head + "| 1 | 2 |\n| 3 | 4 |\n| 5 | 6 |", 42) == [
        head + "| 1 | 2 |\n| 3 | 4 |\n",
        head + "| 5 | 6 |",
    ]


def test_wide_tables_of_short_rows_take_little_memory():
    document = Document("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "b\n" * 300 + "# After")
    Document("# Loads the parser").outline()
    tracemalloc.start()
    try:
        assert [section.title for section in document.outline()] == ["After"]
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_the_rest_of_a_cut_row_stays_in_its_column():
    parts = texts("| a | b |\n| - | - |\n| 1 | " + "word " * 20 + "|", 80)
    cells = [t.content for t in PARSER.parse(parts[-1]) if t.type == "inline"]
    assert cells[:3] == ["a", "b", ""]
    assert cells[3].startswith("word")


@pytest.mark.parametrize("sentence", ["The tide came in. ", "潮水涨上来了。"])
def test_a_long_paragraph_is_cut_after_a_sentence(sentence):
    assert all(part.endswith(sentence) for part in texts(sentence * 30, 50))


def test_a_link_is_not_cut():
    link = "[the tide tables](https://example.com/tides)"
    assert any(link in part for part in texts("word " * 16 + link + " word" * 20, 100))


def test_a_letter_keeps_its_accent():
    assert all(part.startswith("e") for part in texts("e\u0301" * 100, 25))


def test_other_formats_get_no_seams():
    source = "```\n" + "line\n" * 50
    assert "".join(texts(source, 40, format="text")) == source


def test_any_index_can_be_started_from():
    document = Document(MANUAL)
    for index in range(len(MANUAL)):
        assert_stands_alone(document.read(60, index).text)
    assert document.read(60, len(MANUAL) + 5).text == ""


@pytest.mark.parametrize("arguments", [(0, 0), (10, -1), ("10", 0)])
def test_a_wrong_budget_or_index_is_refused(arguments):
    with pytest.raises(ConfigError, match="must be a whole number"):
        Document(MANUAL).read(*arguments)


words = st.lists(
    st.sampled_from(["tide", "a", "潮水。", "wall.", "x" * 70]), min_size=1, max_size=30
)
line = words.map(" ".join)
lines = st.lists(line, min_size=1, max_size=8)
code_lines = st.lists(line | st.sampled_from(["", "```", "# x", "| a |"]), max_size=20)
fence = code_lines.map(lambda code: "\n".join(["````py", *code, "````"]))
table = lines.map(lambda rows: "| h | i |\n| - | - |" + "".join(f"\n| {r} | 1 |" for r in rows))
block = st.one_of(
    line,
    line.map("## {}".format),
    fence,
    table,
    lines.map(lambda items: "\n".join(f"- {item}" for item in items)),
    (fence | table).map(lambda text: "> " + text.replace("\n", "\n> ")),
    fence.map(lambda text: "1. step\n\n   " + text.replace("\n", "\n   ")),
)


@given(st.lists(block, min_size=1, max_size=6).map("\n\n".join), st.integers(60, 600))
def test_parts_fit_stand_alone_and_add_up(content, budget):
    parts = list(Document(content).parts(budget))
    assert "".join(content[part.start : part.end] for part in parts) == content
    for part in parts:
        assert content[part.start : part.end] in part.text
        assert len(part.text) <= budget
        assert_stands_alone(part.text)


pieces = st.sampled_from([*"`~|-#>\n\r \t\\a[=\0\u2028", "```", "\n\n", "|-|\n", "- ", "\r\n"])


@given(st.lists(pieces, max_size=80).map("".join), st.integers(1, 40))
def test_any_text_adds_up_under_any_budget(content, budget):
    document = Document(content)
    assert "".join(content[p.start : p.end] for p in document.parts(budget)) == content
    left = list(content)
    for chunk in document.chunks(budget):
        assert None not in left[chunk["start"] : chunk["end"]]
        left[chunk["start"] : chunk["end"]] = [None] * (chunk["end"] - chunk["start"])
    # Only a heading that would be a chunk by itself is in none.
    for token in MarkdownIt("commonmark", {"html": False}).parse("".join(filter(None, left))):
        assert token.type in ("heading_open", "inline", "heading_close")
