import pytest

from tests.plugins.render.support import write

REEL = (
    "<span class=odometer-digit><span class=odometer-digit-spacer>8</span>"
    "<span class=odometer-ribbon><span class=odometer-value>{}</span></span></span>"
)
COUNTERS = {
    "elementor": "<span class=elementor-counter-number data-to-value=92>0</span>%",
    "a start above zero": "<span data-duration=9 data-to-value=92 data-from-value=10>10</span>%",
    "divi": "<div class=et_pb_number_counter data-number-value=92><div class=percent><p>"
    "<span class=percent-value></span><span class=percent-sign>%</span></div></div>",
    "avada": "<span class=display-counter data-value=92 data-direction=up>0</span>%",
    "purecounter": "<span class=purecounter data-purecounter-end=92></span>%",
    "countTo": "<span class=timer data-from=0 data-to=92 data-speed=9></span>%",
    "odometer": "<span class=odometer data-count=92>00</span>%",
    "odometer, drawn": f"<span class=odometer>{REEL.format(9)}{REEL.format(2)}</span>%",
    "a script of the site's own": "<span class=stat-number data-target=92>0%</span>",
    "a unit inside": "<div class=counter data-count=92>0<span>%</span></div>",
    "a named parent": "<div class=counter-box><span data-number=92>0</span>%</div>",
}


@pytest.mark.parametrize("shape", COUNTERS)
def test_a_counter_gives_its_final_value(shape):
    assert write(COUNTERS[shape], "text") == "92%"


@pytest.mark.parametrize(
    ("attributes", "start", "figure"),
    [
        ("data-to=12500 data-delimiter=,", "0", "12,500"),
        ("data-to=4.8", "0.0", "4.8"),
        ("data-to=1,200", "$0+", "$1,200+"),
    ],
)
def test_a_figure_keeps_its_form(attributes, start, figure):
    assert write(f"<span class=counter {attributes}>{start}</span>", "text") == figure


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span class=counter>0</span>", "0"),
        ("<span class=counter data-to=0>0</span>", "0"),
        ("<span class=counter data-max=280 data-id=7>0</span>", "0"),
        ("<span class=counter data-to=1200>1.2k</span>", "1.2k"),
        ("<span class=discount data-value=15>0</span>", "0"),
        ("<span class=countdown data-end=1767225600 data-duration=5>0</span>", "0"),
        ("<span class=slide data-target=2>0</span>", "0"),
        ("<span class=counter data-target=#next>0</span>", "0"),
        ("<p>Left<span class=count data-count=3></span>", "Left"),
        ("<div class=counter data-target=500>0 of 500 signed</div>", "0 of 500 signed"),
    ],
)
def test_a_real_figure_stays(html, text):
    assert write(html, "text") == text
