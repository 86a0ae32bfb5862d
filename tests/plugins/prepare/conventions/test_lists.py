import pytest

from pagewell import Fetch
from tests.plugins.render.support import write

GAP = "<span style='font:7pt Times'>&nbsp;&nbsp;&nbsp; </span>"
LISTED = "style='mso-list:l0 level1 lfo1'"


def in_font(font, text):
    return f'<span style="font-family:{font}">{text}</span>'


@pytest.mark.parametrize(
    ("font", "bullet"),
    [
        ("Symbol", "·"),
        ("Symbol", "¨"),
        ("Symbol", "\uf0b7"),
        ("Wingdings", "v"),
        ("Wingdings", "Ÿ"),
        ("Wingdings", "\uf0a7"),
        ("'Wingdings 2'", "P"),
        ("'Wingdings 3'", "Æ"),
        ("Webdings", "4"),
        ("'Courier New'", "o"),
    ],
)
@pytest.mark.parametrize(
    ("paragraph", "marker"),
    [
        (LISTED, "<span style='mso-list:Ignore'>{}</span>"),
        (LISTED, "{}"),
        ("class=MsoListParagraphCxSpFirst", "{}"),
        ("class=MsoNormal", "{}"),
    ],
)
def test_a_bullet_of_word_is_a_bullet_in_any_font(font, bullet, paragraph, marker):
    item = f"<p {paragraph}>{in_font(font, marker.format(bullet + GAP))}"

    assert write(f"{item}Moor</p>{item}Sail</p>") == "- Moor\n- Sail"


@pytest.mark.parametrize(
    "opening",
    [
        "<p>\uf0b7 ",
        "<p><font face=Wingdings>Ø</font> ",
        "<p>·&nbsp;&nbsp;&nbsp; ",
        "<p class=MsoListParagraph>§&nbsp;&nbsp; ",
        f"<p {LISTED}><span style='mso-list:Ignore'>Ÿ{GAP}</span>",
        f"<div {LISTED}>{in_font('Symbol', '·' + GAP)}",
    ],
)
def test_a_bullet_survives_the_loss_of_its_styles(opening):
    assert write(f"{opening}Moor") == "- Moor"


def test_margins_give_the_depth_and_labels_the_numbers():
    html = (
        f"<p class=MsoListParagraph>3.{GAP}Land"
        f"<p class=MsoListParagraph style='margin-left:1.0in'>o{GAP}Moor"
        f"<p class=MsoListParagraph style='margin:0 0 0 36pt'>4.{GAP}Sail"
    )

    assert write(html) == "3. Land\n   - Moor\n4. Sail"


def test_a_cross_is_not_lost_as_a_bullet():
    assert write(f"<p>{in_font('Wingdings', 'û' + GAP)}Dogs") == "- ✗ Dogs"


@pytest.mark.parametrize(
    "html",
    [
        f"<p>{in_font('Symbol', 'a')} particles are heavy",
        f"<p>{in_font('Symbol', '-')}40 degrees",
        f"<p>{in_font('Wingdings', 'J')} Thanks",
        f"<p>{in_font('Courier New', 'o')} opens a line",
        "<p>§&nbsp;&nbsp;12 applies",
        "<p class=MsoListParagraph>A second paragraph",
        "<p class=MsoListParagraph>Note:&nbsp; a second paragraph",
    ],
)
def test_a_sentence_that_opens_with_a_sign_is_no_item(html):
    assert not write(html).startswith("- ")


def block(kind, text, inner="", marker="<div class=pseudoBefore></div>"):
    return (
        f"<div class='notion-selectable notion-{kind}_list-block'><div>"
        f"<div class=notion-list-item-box-left>{marker}</div>"
        f"<div><div><div>{text}</div></div>{inner}</div></div></div>"
    )


def test_notion_keeps_its_order_and_depth():
    html = (
        block("bulleted", "Travel", block("numbered", "Train") + block("numbered", "Taxi"))
        + block("bulleted", "Books", marker="•")
        + "<div>Then</div>"
        + block("numbered", "Sign", marker="<i style='--pseudoBefore--content: \"3.\"'></i>")
        + block("numbered", "Send")
    )

    assert write(html) == "- Travel\n  1. Train\n  2. Taxi\n- Books\n\nThen\n\n3. Sign\n4. Send"


@pytest.mark.parametrize("blank", ["&nbsp;", "<span>&nbsp;</span>", "&#x3000;"])
def test_a_paragraph_may_open_with_an_unusual_space(blank):
    result = Fetch().extract_content(f"<p>{blank}<b>Tides</b> turn twice a day.</p>")

    assert [step for step in result["metadata"]["attempts"] if step["outcome"] == "failed"] == []
