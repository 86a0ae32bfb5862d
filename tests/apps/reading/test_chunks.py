import re

import pytest

from pagewell import Fetch
from pagewell.reading import Document
from tests.apps.reading.support import assert_stands_alone, long_page, marks
from tests.apps.reading.test_fragments import HTML, URL


def chunks_of(html, url=URL, **options):
    return Document(Fetch().extract_content(html, url, selector="main")).chunks(**options)


def test_each_chunk_cites_its_own_section():
    chunks = chunks_of(HTML, f"{URL}#elsewhere")
    assert {chunk["title"] for chunk in chunks} == {"Tide manual"}
    assert [(chunk["headings"][-1], chunk["url"].removeprefix(URL)) for chunk in chunks] == [
        ("Tide manual", ""),
        ("Install", "#setting-up"),
        ("Refreshments", "#caf%C3%A9"),
        ("class tide.Gauge(port)", "#tide.Gauge"),
        ("read(unit)", "#tide.Gauge.read"),
        ("class tide.Gauge(port)", "#tide.Gauge"),
        ("tide.close()", "#tide.close"),
        ("1.2", "#v1.2"),
    ]


def test_no_anchor_is_made_up_for_a_page_without_ids():
    assert {chunk["url"] for chunk in chunks_of(re.sub(r' (id|name)="[^"]*"', "", HTML))} == {URL}


def test_an_edit_changes_only_its_own_chunks_id():
    before = [chunk["id"] for chunk in chunks_of(HTML)]
    after = [chunk["id"] for chunk in chunks_of(HTML.replace("Bolt it on.", "<p>Glue.</p>Wait."))]
    assert [n for n, pair in enumerate(zip(before, after, strict=True)) if len(set(pair)) > 1] == [
        1
    ]
    assert not {chunk["id"] for chunk in chunks_of(HTML, f"{URL}2")} & set(before)
    assert [chunk["id"] for chunk in chunks_of(HTML, f"{URL}#api")] == before


def test_equal_texts_have_ids_of_their_own():
    chunks = Document("## Returns\n\nNothing.\n\n" * 3).chunks()
    assert len({chunk["id"] for chunk in chunks}) == 3


@pytest.mark.parametrize(
    "content",
    [
        "# A\n\n## Empty\n\n## B\n\nText.\n\n## Last\n",
        f"# A\n\n## A longer heading\n\n{'word ' * 18}\n\nMore.",
        "# A\n\n```\n" + "line\n" * 18 + "```",
    ],
)
def test_a_heading_goes_with_text(content):
    chunks = Document(content).chunks(100)
    assert "".join(content[chunk["start"] : chunk["end"]] for chunk in chunks) == content
    for chunk in chunks:
        assert len(chunk["text"]) <= 100
        assert re.search(r"(?m)^\w", chunk["text"])


def test_a_paragraph_that_is_set_as_a_heading_is_kept():
    content = f"##### {'The tide comes in. ' * 8}"
    assert [chunk["text"] for chunk in Document(content).chunks()] == [content]


@pytest.mark.parametrize("length", [lambda t: len(t.split()), lambda t: len(t.encode()) // 2 + 2])
def test_a_tokenizer_measures_the_chunks(length):
    html, expected = long_page(10_000)
    chunks = Document(Fetch().extract_content(html, selector="article")).chunks(80, length)
    assert marks("".join(chunk["text"] for chunk in chunks)) == expected
    assert 60 < max(length(chunk["text"]) for chunk in chunks) <= 80
    for chunk in chunks:
        assert_stands_alone(chunk["text"])


@pytest.mark.parametrize("space", [" ", ""])
@pytest.mark.parametrize(
    "sentence",
    [
        "کشتی سردیوں میں دن میں دو بار چلتی ہے۔",
        "नाव सर्दियों में दिन में दो बार चलती है।",
        "नाव सर्दियों में दिन में दो बार चलती है॥",
        "Լաստանավը ձմռանը մեկնում է օրական երկու անգամ։",
        "ጀልባው በክረምት በቀን ሁለት ጊዜ ይሄዳል።",
        "ဆောင်းရာသီတွင်၊ ကူးတို့သည် တစ်နေ့ နှစ်ကြိမ် ထွက်သည်။",
    ],
)
def test_chunks_end_with_a_sentence_in_any_script(sentence, space):
    chunks = chunks_of(f"<main><p>{space.join([sentence] * 40)}</p></main>", max_length=333)
    assert len(chunks) > 2
    assert {chunk["text"].strip()[-1] for chunk in chunks} == {sentence[-1]}


@pytest.mark.parametrize("mark", "‼⁉．․")
def test_marks_that_have_other_uses_do_not_move_a_cut(mark):
    def lengths(mark):
        html = f"<main><p>{f'The ferry{mark} sails twice a day in winter ' * 40}</p></main>"
        return [len(chunk["text"]) for chunk in chunks_of(html, max_length=333)]

    assert lengths(mark) == lengths("s")
