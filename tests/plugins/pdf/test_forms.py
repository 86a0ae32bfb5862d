import pytest

from tests.plugins.pdf.pdfs import Run, content


def field(kind, x, y, more):
    return f"/FT /{kind} /Rect [{x} {y - 3} {x + (12 if kind == 'Btn' else 90)} {y + 11}] {more}"


@pytest.mark.parametrize("rotate", [0, 90])
def test_a_value_follows_its_label(rotate):
    labels = [Run("Name:", 700), Run("Port:", 700, 300), Run("Remarks", 650), Run("Sign.", 560)]
    fields = [
        field("Ch", 340, 700, "/V (K) /Opt [[(O) (Oslo)] [(K) (Kiel)]]"),
        field("Tx", 72, 625, r"/V (<b>Two\rlines)"),
        field("Tx", 120, 700, "/V <FEFF005A006F00EB>"),
    ]
    expected = "Name: Zoë Port: Kiel\n\nRemarks\n\n<b>Two lines\n\nSign."
    assert content(labels, fields=fields, rotate=rotate, format="text") == expected


def test_a_check_box_has_its_state():
    states = "/AP << /N << /Yes 4 0 R >> >> /AS /{0} /V /{0}".format
    fields = [field("Btn", 72, 700, states("Yes")), field("Btn", 72, 680, states("Off"))]
    assert content([Run("Tea", 700, 90), Run("Milk", 680, 90)], fields=fields) == "☒ Tea\n\n☐ Milk"


@pytest.mark.parametrize(
    ("x", "flags"), [(120, "/F 2"), (120, "/F 32"), (120, "/Ff 8192"), (900, "")]
)
def test_a_value_that_is_not_shown_stays_out(x, flags):
    fields = [field("Tx", x, 700, f"/V (SECRET) {flags}")]
    assert content([Run("Code:", 700)], fields=fields) == "Code:"
