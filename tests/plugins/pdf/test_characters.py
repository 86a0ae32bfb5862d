import string

import pytest

from tests.plugins.pdf.pdfs import Run, content, lines, pdf, read

TEXT = [
    "The moon pulls the oceans into two bulges and the earth turns beneath them",
    "so most coasts see two high waters in a day while lakes have next to none",
    "Pilots who bring large ships over the bar must therefore know every hour",
]
LETTERS = string.ascii_letters


def result_with(meaning):
    meanings = {letter: meaning(letter) for letter in LETTERS}
    return read(pdf(lines(*TEXT, font="mapped"), meanings=meanings))


@pytest.mark.parametrize(
    "meaning",
    [
        lambda c: chr(0xE000 + ord(c)),
        lambda c: chr(0xF0000 + ord(c)),
        lambda c: "\ufffd",
        lambda c: chr(14 + ord(c) % 14),
        lambda c: chr(ord(c) - 29),
        lambda c: chr(ord(c) + 1),
        lambda c: chr(ord(c) + 3),
        lambda c: chr(33 + LETTERS.index(c)),
        lambda c: chr(0xE0 + LETTERS.index(c) % 23),
    ],
    ids=["private", "plane 15", "lost", "controls", "-29", "+1", "+3", "subset", "code page"],
)
def test_a_broken_character_map_is_low(meaning):
    result = result_with(meaning)
    assert result["quality"] == "low"
    assert "character map is broken" in result["metadata"]["reason"]
    assert "ocrmypdf" in result["metadata"]["reason"]


@pytest.mark.parametrize("start", [0x3B1, 0x430, 0x915, 0xE01, 0x4E00, 0xAC00, 0x1D44E, 0x2200])
def test_other_scripts_and_signs_are_high(start):
    assert result_with(lambda c: chr(start + LETTERS.index(c) % 24))["quality"] == "high"


@pytest.mark.parametrize(
    "text",
    [
        "Wszyscy ludzie rodza sie wolni i rowni pod wzgledem swej godnosci i swych praw obdarzeni "
        "rozumem i sumieniem powinni postepowac wobec innych w duchu braterstwa",
        "Genir pawb yn rhydd ac yn gydradd mewn urddas a hawliau cynysgaeddir rheswm chydwybod "
        "dylai pawb ymddwyn y naill at y llall mewn ysbryd cymodlon",
        "f(x) = a*x + b; g(x) <= (x+1)/(x-1); x != 0 && y >= 2; $1,200 +3.5% 12/31/26 <0.001*** "
        * 2,
        "GATTACAGGC CCGGTAGCTA GGCTAGCTTA CGCGGATCCA TTGGCCAAGC GGGCCCTTAA CAGCTGGCAT GGACCTGCAG "
        * 2,
    ],
    ids=["Polish", "Welsh", "formulas", "genes"],
)
def test_unusual_text_is_high(text):
    assert read(pdf(lines(text[:80], text[80:])))["quality"] == "high"


def test_private_bullets_are_high():
    page = [run._replace(font="mapped") for run in lines(*["x Tea", "x Jam", "x Rum"] * 9)]
    assert read(pdf(page, meanings={"x": "\uf0d8"}))["quality"] == "high"


ARABIC = {
    "m": "م",
    "L": "لا",
    "s": "س",
    "l": "ل",
    "a": "ا",
    "F": "في",
    "P": "\ufefb",
    "o": "\ufee1",
}


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("mLsla", "السلام"),
        ("oPsla", "السلام"),
        ("mLs F L", "لا في سلام"),
        ("mLs 2024 F", "في 2024 سلام"),
        ("mLs TV HD F L", "لا في TV HD سلام"),
    ],
)
def test_arabic_is_in_reading_order(drawn, expected):
    assert content([Run(drawn, 700, font="mapped")], meanings=ARABIC) == expected


@pytest.mark.parametrize(("sign", "shown"), [("y", "-"), ("Ø", "-"), ("ü", "✓"), ("þ", "☑")])
def test_a_sign_of_wingdings_is_no_letter(sign, shown):
    page = []
    for y, text in zip((700, 688), TEXT, strict=False):
        page += [Run(sign, y, font="signs"), Run(text, y, x=90)]
    assert [*filter(None, content(page).splitlines())] == [f"{shown} {text}" for text in TEXT[:2]]


def test_a_deep_subscript_does_not_break_its_word():
    page = [Run("Drink H", 700), Run("2", 695, 105, size=8), Run("O daily.", 700, 109.5)]
    assert content(page) == "Drink H₂O daily."


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_lines_keep_their_order_on_a_page_that_is_shown_turned(rotate):
    assert content(lines(*TEXT), rotate=rotate) == " ".join(TEXT)


def test_a_large_bulleted_line_is_no_heading():
    assert content([Run("• Tides", 740, size=20), *lines(*TEXT)]).startswith("- Tides\n")
