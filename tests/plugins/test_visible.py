import pytest

from pagewell import Page

PROSE = "<p>The ferry leaves at seven and comes back before the evening tide turns.</p>" * 6


def seen(html, css=""):
    return Page(None, f"<style>{css}</style><h1>Ferries</h1>{PROSE}{html}").dom.text


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY : None !important; display: block",
        "display:/**/none",
        "visibility:hidden",
        "opacity:0",
        "opacity: .01",
        "font-size:0",
        "font-size: 1px",
        "font: 0/0 a",
        "position:absolute;left:-9999px",
        "position:absolute;top:-100em",
        "text-indent:-9999px",
        "height:0;overflow:hidden",
        "width:1px;height:1px;overflow:hidden",
        "clip:rect(0,0,0,0)",
        "clip-path: inset(50%)",
        "transform:scale(0)",
        "transform:translateX(-9999px)",
        "color:transparent",
        "color:white;background:#fff",
    ],
)
def test_a_style_hides_text_inline_or_from_the_pages_own_sheet(style):
    assert "secret" not in seen(f'<div style="{style}">secret</div>')
    assert "secret" not in seen('<div class="x">secret</div>', f".x {{ {style} }}")


@pytest.mark.parametrize(
    "style",
    [
        "font-size:0.9rem",
        "font-size:1em",
        "opacity:0.8",
        "line-height:0",
        "height:0;padding-bottom:56%;overflow:hidden",
        "margin-left:-15px",
        "--display:none",
        "display:none;display:block",
        "color:transparent;background-clip:text",
        "opacity:0;transform:translateY(20px)",
    ],
)
def test_other_styles_do_not(style):
    assert "wanted" in seen(f'<div style="{style}">wanted</div>')


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<p hidden>secret</p>", ""),
        ("<dialog>secret</dialog>", ""),
        ("<template><p>secret</p></template>", ""),
        ("<iframe>secret</iframe><video>secret</video><!-- secret -->", ""),
        ("<span class='a sr-only'>secret</span>", ""),
        ("<p class=d-none>secret</p>", ""),
        ("<p id=x>secret</p>", "a, #x {display:none}"),
        ("<div class=a><p class=b>secret</p></div>", "/* { */ div.a > .b {display:none}"),
        ("<p class=x>secret</p>", "@media print {a {b:c}} @layer base {.x {display:none}}"),
        ("<div role=tabpanel><p>Open</p><div hidden>secret</div></div>", ""),
        ("<div class=accordion style='position:fixed;left:-9999px'>secret</div>", ""),
        ("<button aria-controls=m>Menu</button><div id=m class=menu hidden>secret</div>", ""),
        (f"<div hidden>{'<p>A long secret that outweighs the page.</p>' * 200}</div>", ""),
    ],
)
def test_hidden_text_stays_out(html, css):
    assert "secret" not in seen(html, css)


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<div role=tabpanel hidden>wanted</div>", ""),
        ("<div hidden=until-found>wanted</div>", ""),
        ("<div class=faq__answer style='display:none'>wanted</div>", ""),
        ("<button aria-controls=p>Care</button><hr><div id=p hidden>wanted</div>", ""),
        ("<div><h3>Is it safe?</h3><div class=hidden>wanted</div></div>", ""),
        ("<p>Start <span hidden>wanted</span> <a href=#>Read more</a></p>", ""),
        ("<p class='hidden md:block'>wanted</p><p class='d-none d-lg-flex'></p>", ""),
        ("<p class=md:hidden>wanted, and only on a phone</p>", ""),
        ("<main aria-hidden=true><p>wanted, though a dialog has covered it for now</p></main>", ""),
        ("<table><tr><td><i class=sr-only>wanted</i></table>", ""),
        ("<p class=x>wanted</p>", "@media print { .x {display:none} }"),
        ("<p class=x>wanted</p>", ".x {display:none} .open .x {display:block}"),
        ("<p class=x>wanted</p>", ".x::before {display:none} .y .x {display:none}"),
        ("<p class=x style='display:block'>wanted</p>", ".x {display:none}"),
    ],
)
def test_what_a_reader_can_see_or_open_stays_in(html, css):
    assert "wanted" in seen(html, css)


@pytest.mark.parametrize("cloak", ["style='display:none'", "style='opacity:0'", "class=cloak"])
def test_a_page_that_hides_itself_until_a_script_runs_is_read(cloak):
    html = f"<style>.cloak{{visibility:hidden}}</style><div {cloak}><h1>Ferries</h1>{PROSE}"

    text = Page(None, f"{html}<p hidden>secret</p></div>").dom.text

    assert text.count("The ferry leaves") == 6
    assert "secret" not in text


@pytest.mark.parametrize(
    ("desktop", "phone", "css"),
    [
        ("class='hidden md:block'", "class=md:hidden", ""),
        ("class='d-none d-md-block'", "class='d-md-none'", ""),
        ("", "class=slick-cloned", ""),
        ("", "aria-hidden=true", ""),
        (
            "class=d",
            "class=m",
            ".m{display:none}@media(max-width:9em){.m{display:block}.d{display:none}}",
        ),
    ],
)
def test_responsive_duplicates_appear_once(desktop, phone, css):
    copy = "<p>Tickets are sold on the quay until ten minutes before sailing.</p>"

    text = seen(f"<div {phone}>{copy}</div><div {desktop}>{copy}</div>", css)

    assert text.count("Tickets") == 1


def test_invisible_characters_go_but_joiners_and_flags_stay():
    tags = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    wales = "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in "gbwls\x7f")
    html = f"a{tags}\u200b\xad\u202e&#27;[31mb\U000e0101\U000e0102 می\u200cرود {wales}"

    assert Page(None, html).dom.text == f"ab می\u200cرود {wales}"
