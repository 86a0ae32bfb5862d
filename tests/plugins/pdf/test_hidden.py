import pytest

from pagewell_plugins.pdf import ScannedPdfError
from tests.plugins.pdf.pdfs import PICTURE, Run, content, lines

SHOWN = lines("The moon pulls the oceans into two bulges, and the earth turns beneath them.")
NOTE = Run("Send the key", 600)
BOX = "60 590 200 24 re f"
#: A picture of stripes, which has the contrast of print.
PRINT = f"q 200 0 0 24 60 590 cm BI /W 100 /H 1 /BPC 8 /CS /G /F /AHx ID {'00ff' * 50}> EI Q"


@pytest.mark.parametrize(
    "hidden",
    [
        f"3 Tr {NOTE}",
        f"7 Tr {NOTE}",
        f"3 Tr {NOTE._replace(y=700)}",
        f"{PICTURE} 3 Tr {NOTE}",
        f"60 603 m 300 603 l S 3 Tr {NOTE}",
        f"/clear gs {NOTE}",
        f"1 g {NOTE}",
        f"0.99 g {NOTE}",
        f"{BOX} {NOTE}",
        f"0 0 1 rg {BOX} {NOTE}",
        f"{NOTE} 1 g {BOX}",
        f"0 0 9 9 re W n {NOTE}",
        f"/OC /off BDC {NOTE} EMC",
        str(NOTE._replace(size=0.5)),
        str(NOTE._replace(x=-900)),
        str(NOTE._replace(y=-200)),
    ],
)
def test_hidden_text_is_left_out(hidden):
    assert content([f"q {hidden} Q", *SHOWN]) == SHOWN[0].text


def test_words_hidden_within_a_line():
    line = "BT /plain 10 Tf 72 700 Td (High ) Tj 1 g (secret ) Tj 0 g (water.) Tj 3 Tr (key) Tj ET"
    assert content([line]) == "High water."


@pytest.mark.parametrize(
    "visible",
    [
        f"{BOX} 1 g {NOTE}",
        f"{PICTURE} 1 g {NOTE}",
        f"0.85 g {NOTE}",
        f"1 g 1 Tr {NOTE}",
        f"{NOTE} /half gs 1 1 0 rg {BOX}",
        f"{NOTE} 60 590 200 24 re S",
        f"60 590 200 24 re W n {NOTE}",
        f"{PRINT} 3 Tr {NOTE}",
        str(NOTE._replace(size=3)),
        str(NOTE._replace(x=590)),
    ],
)
def test_text_that_can_be_seen_stays(visible):
    assert NOTE.text in content([f"q {visible} Q", *SHOWN])


def test_lines_that_overflow_the_foot_of_the_page_stay():
    texts = [f"Buoy {letter} is lit." for letter in "ABCDEFGH"]
    assert all(text in content(lines(*texts, top=30)) for text in texts)


@pytest.mark.parametrize("layer", [[PICTURE, "3 Tr", *SHOWN], ["3 Tr", *SHOWN, PICTURE]])
def test_a_scan_keeps_its_ocr_layer(layer):
    assert content([Run("Copy 7", 20), *layer]).endswith(SHOWN[0].text)


def test_hidden_text_beside_a_picture_is_no_ocr_layer():
    with pytest.raises(ScannedPdfError):
        content([PRINT, "3 Tr", *SHOWN])
