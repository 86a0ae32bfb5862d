"""Frames that hold content, and pictures behind their stand-ins."""

import pytest

from pagewell import Fetch
from tests.plugins.render.support import read_back, write

SITE = "https://site.example"
PROSE = "<p>The harbour office has published the berth fees for the coming season, at last.</p>"


def article(part):
    html = f"<article><h1>Fees</h1>{PROSE}{part}{PROSE.replace('berth', 'crane')}</article>"
    return Fetch().extract_content(html, url=SITE)["content"]


@pytest.mark.parametrize(
    ("frame", "link"),
    [
        ("src=/fees title='Fees [new]'", f"[Fees \\[new\\]]({SITE}/fees)"),
        ("src=/fees width=100% height=600", f"[Embedded page]({SITE}/fees)"),
        ("src=about:blank data-src=/maps/embed?q=1", f"[Embedded page]({SITE}/maps/embed?q=1)"),
        ("src=/c style='width:0;min-width:100%' height=441", f"[Embedded page]({SITE}/c)"),
        ("src=/c style='position:absolute;height:100%'", f"[Embedded page]({SITE}/c)"),
        ("src=/c title='Comments on social care'", f"[Comments on social care]({SITE}/c)"),
        ("src=/cost-of-social-care title=Care", f"[Care]({SITE}/cost-of-social-care)"),
        ("src=/embed/7 title='A low tide'", f"[A low tide]({SITE}/embed/7)"),
        ("src=/embed/7", f"[Embedded media]({SITE}/embed/7)"),
    ],
)
@pytest.mark.parametrize("around", ["{}", "<figure><div>{}</div></figure>", "<p>{}</p>"])
def test_a_frame_of_content_leaves_a_link(frame, link, around):
    assert f"at last.\n\n{link}\n\nThe" in article(around.format(f"<iframe {frame}></iframe>"))


@pytest.mark.parametrize(
    "frame",
    [
        "src=/f title=Counter width=1 height=1",
        "src=/f title=Session style='display: none'",
        "src=/f title=Storage hidden",
        "src=/f width=300 height=250",
        "src=/f style='width:728px;height:90px'",
        "src=/f title=Advertisement height=600",
        "src=/f title='3rd party ad content' height=600",
        "src=https://ads.other.example/f height=600",
        "src=https://other.example/plugins/like.php height=300",
        "src=/f title=reCAPTCHA height=500",
        "src=/f class=newsletter-form height=500",
        "src=/f id=comments height=500",
        "src=/f",
        "src=javascript:go() title=Fees",
    ],
)
def test_other_frames_leave_nothing(frame):
    assert article(f"<iframe {frame}></iframe>") == article("")


@pytest.mark.parametrize(
    ("html", "address"),
    [
        ("<img src=/a.jpg/fill/w_147,blur_2/a.jpg data-pin=/large.jpg>", "/large.jpg"),
        ("<img src=/a.jpg/v1/fill/w_147,h_98,blur_2,enc_auto/a.jpg>", "/a.jpg"),
        ("<img src=/up/w_40,e_blur:1000,q_1/a.jpg>", "/up/a.jpg"),
        ("<img src=/up/c_fill,w_40,q_1/f_auto/a.jpg>", "/up/c_fill/f_auto/a.jpg"),
        ("<img src='/a.jpg?w=20&blur=200&v=3'>", "/a.jpg?v=3"),
        ("<img src='/a.jpg?w=20' width=800>", "/a.jpg"),
        (f"<img src=/fetch/q_1,w_320/{SITE}/a.jpg>", "/a.jpg"),
        ("<img src=/60/a.jpg?q=20><img src=/800/a.jpg>", "/800/a.jpg"),
        ("<img src=/800/a.jpg><b><img src=/filters:blur(25)/a.jpg></b>", "/800/a.jpg"),
        ("<img src=/a-lqip.jpg data-full=/a.jpg>", "/a.jpg"),
        ("<picture><source srcset=/a.webp><img src='/a.jpg?width=16'></picture>", "/a.webp"),
        ("<img data-src=/a_{width}x.jpg>", "/a_1200x.jpg"),
    ],
)
def test_a_stand_in_is_not_the_picture(html, address):
    assert [each.attr("src") for each in read_back(write(html)).select("img")] == [SITE + address]


@pytest.mark.parametrize(
    "address",
    ["/blur_2.jpg", "/blur/a.jpg", "/a.jpg?blur=0", "/a.jpg?fill=blur&q=45", "/icon.png?w=48"],
)
def test_other_addresses_stay_as_they_are(address):
    assert write(f"<img src='{address}'>") == f"![]({SITE}{address})"
