import pytest

from tests.plugins.pdf.pdfs import Run, content, lines

BODY = ["The harbour wall keeps the boats safe from the storms of winter, as always."] * 4


def pages(texts, y, **style):
    return [[*lines(*BODY, top=600), Run(text, y, **style)] for text in texts]


def numbered(template):
    return [template.format(n) for n in (1, 2, 3)]


@pytest.mark.parametrize("y", [100, 50, 700])
@pytest.mark.parametrize(
    "texts",
    [
        ["Never exceed the load in Table 1.", "Disconnect before step 2.", "Wait 3 minutes."],
        numbered("Disconnect the mains before step {}."),
        numbered("Continued on page {}."),
        numbered("{} See the almanac for that year."),
        numbered("Question {}"),
        numbered("Invoice 100{}"),
        numbered("Step {}: remove the cover"),
        numbered("The total for 202{} was higher"),
    ],
)
def test_a_number_in_a_phrase_is_no_page_number(texts, y):
    text = content(*pages(texts, y), format="text")
    assert all(each in text for each in texts)


@pytest.mark.parametrize("texts", [numbered("Now go on to step {}"), ["Sign below the line."] * 3])
def test_closing_words_in_the_body_stay(texts):
    text = content(*pages(texts, 100), format="text")
    assert [line for line in text.splitlines() if line and "harbour" not in line] == texts


@pytest.mark.parametrize(
    ("template", "y", "size"),
    [
        *((each, 100, 10) for each in ("{}", "- {} -", "Page {} of 3", "{}/3", "A-{}", "Seite {}")),
        ("Harbour Almanac | {}", 100, 10),
        ("Harbour Almanac {}", 40, 10),
        ("{} Harbour Almanac", 760, 10),
        ("Almanac, page {}", 90, 8),
        ("Confidential. Do not copy.", 40, 10),
        ("Confidential. Do not copy.", 90, 8),
        ("Harbour Almanac", 720, 10),
    ],
)
def test_running_lines_go(template, y, size):
    assert set(content(*pages(numbered(template), y, size=size)).split()) == set(BODY[0].split())


def test_a_head_that_changes_goes_with_the_number_that_is_set_apart():
    heads = pages(["Tides", "Winds", "Who keeps the lights?"], 720)
    numbered = [[*page, Run(str(n), 720, x=520)] for n, page in enumerate(heads, start=11)]
    assert set(content(*numbered).split()) == set(BODY[0].split())
