import pytest

from pagewell import LimitError, Page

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
        "position:absolute;clip:rect(0,0,0,0)",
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
        ("<div class=faq><h3>Fares</h3><p>wanted</p></div>", ".faq p {display:none}"),
        ("<div class=x>wanted</div>", ".x {flex:1 0 0; width:1px; overflow:hidden}"),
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


@pytest.mark.parametrize(
    "css",
    [
        "[data-x] {display:none}",
        "aside {display:none}",
        "body > aside[data-x='1']:not(.y) {display:none}",
        ":root .x {display:none}",
        "@media (min-width: 768px) { .x {display:none} }",
        "@media screen and (400px <= width) { @supports (color:red) { .x {opacity:0} } }",
        ".x {display:none} @media (max-width: 600px) { .x {display:block} }",
        ":root {--a:none; --b:var(--a)} .x {display:var(--b)}",
        ".x {font-size:var(--unset, 0)}",
        ".x {display:block} .x {display:none}",
        "#i {display:none} .x.x {display:block}",
        ".x {display:none !important} #i {display:block}",
        ".x {display:none} :-webkit-any(li, dd), :-moz-focusring, p:open {display:block}",
        "#i {display:none} @container (width > 9em) { .x {display:block} }",
        ".x {height:0} aside {overflow:hidden}",
        "a {content:'}{/*'} .x {display:none}",
        "body { color:red; .x { @media (width > 40rem) {display:none} } }",
        r".\78 {displ\61y:none}",
        "".join(f"body p:nth-child({n + 50}) {{display:none}}" for n in range(99))
        + "body .x {display:none}",
    ],
)
def test_any_rule_that_holds_on_a_desktop_hides(css):
    assert "secret" not in seen("<aside class=x id=i data-x=1>secret</aside>", css)


@pytest.mark.parametrize(
    "css",
    [
        "@media (max-width: 600px) { .x {display:none} }",
        "@media (prefers-color-scheme: dark) { .x {display:none} }",
        ".x {display:none} @media (min-width: 60em) { .x {display:block} }",
        "aside {display:none} .x {display:block}",
        "@layer base { #i {display:none} } .x {display:block}",
        ":root {--a:none} .x {--a:block; display:var(--a)}",
        ".x {--a:var(--a); display:var(--a)}",
        "@keyframes k { aside {opacity:0} } .x:bad( {display:none}",
    ],
)
def test_a_rule_that_loses_or_does_not_hold_hides_nothing(css):
    assert "wanted" in seen("<aside class=x id=i>wanted</aside>", css)


@pytest.mark.parametrize("hiding", ["class=d-none", "class=x", "style=opacity:0"])
def test_text_stays_hidden_in_a_flattened_branch(hiding):
    html = f"{'<div>' * 250}wanted <div {hiding}>{'<div>' * 30}secret"

    assert seen(html, "div > .x {display:none}").split()[-1].endswith("wanted")


def test_text_stays_hidden_past_the_parsers_own_depth():
    text = seen(f"{'<div>' * 900}<p class=d-none>secret</p><p>wanted")

    assert text.endswith("turns.wanted")


def test_rules_too_costly_to_apply_refuse_the_page():
    with pytest.raises(LimitError, match="style rules"):
        seen("<p class=x>secret", ".x {" + "&& {" * 40 + "display:none")


def test_the_work_of_matching_is_counted_and_bounded():
    page = "<p><b>x</b></p>" * 5000
    scanning = "".join(f"i{n} ~ b {{display:none}}" for n in range(2000))

    assert seen(page, "p:nth-child(odd) b, p:has(i) b {display:none}").count("x") == 2500
    with pytest.raises(LimitError, match="style rules"):
        seen(page, scanning)


def test_a_long_table_with_ordinary_rules_is_read():
    css = (
        "td:nth-child(3) {display:none} tr:nth-of-type(even) td {color:#333; background:#eee}"
        "td {max-width:0; overflow:hidden} tr:has(.gone) {display:none} td ~ td b {display:block}"
    )

    text = seen(f"<table>{'<tr><td>wanted<td><b>too</b><td>secret' * 3000}</table>", css)

    assert (text.count("wanted"), text.count("secret")) == (3000, 0)


@pytest.mark.parametrize(
    ("html", "css"),
    [
        (
            "<p class=x>secret <b>secret</b> <i>wanted</i>",
            ".x {visibility:hidden} i {visibility:visible}",
        ),
        ("<p class=invisible>secret <i class=visible>wanted</i>", ""),
        ("<p class=x>secret <i>wanted</i>", ".x {height:0; overflow:hidden} i {position:fixed}"),
        ("<p class=x>secret <b>secret</b> <a href=/>wanted</a>", ".x {color:transparent}"),
        ("<p hidden>secret<p hidden class=x>wanted", ".x {display:flex}"),
        (
            "<p hidden class=d-flex>secret<p class=hide>wanted",
            "@media print {a{b:c}} .hide {display:block}",
        ),
        (
            "<p class=x>wanted<p class=y>secret",
            "html {font-size:100px} .x {font-size:.12rem} .y {font-size:.01rem}",
        ),
        ("<p>wanted <i>secret</i>", "p {font-size:8px} i {font-size:20%}"),
        (
            "<p class=x>wanted<p class=y>secret",
            r".x {display:none\9} .y {display:none; display:block\9}",
        ),
        (
            "<p class=x>wanted<p class=y>secret",
            ":root p {display:none} html body p {display:block} :root .x {display:block}",
        ),
        (
            "<p class=x>wanted<p>secret",
            "p {display:none} @media (min-width:calc(9em + 1px)) {.x {display:block}}",
        ),
        (
            "<p class=x>wanted<p class=y>secret",
            "@media (max-aspect-ratio:1/1) {.x {opacity:0}}"
            "@media (min-aspect-ratio:1/1) {.y {opacity:0}}",
        ),
        (
            "<p class=x>wanted<p class=y>secret",
            "@layer a, b; @layer b {.x {opacity:1} .y {opacity:0}}"
            "@layer a {.x {opacity:0} .y {opacity:1}}",
        ),
        (
            "<p class=x>wanted<p class=y>secret",
            ".y {opacity:0} @container (width > 9em) {.x, .y {opacity:0}}",
        ),
    ],
)
def test_only_the_part_that_is_surely_unpainted_goes(html, css):
    text = seen(html, css)

    assert "wanted" in text
    assert "secret" not in text


@pytest.mark.parametrize(
    "selector",
    [
        ".box > *",
        ".box [data-x]",
        ".box:has(> [data-x])",
        "#outer .box > :first-child",
        ".before + * > *",
        ".before ~ * [data-x]",
        ":root :where(.box) > *",
        ":where(.box > [data-x])",
        ":where(.absent, .box) > *",
        ":where(:not(.absent)) > [data-x]",
        "[data-x]:not(:where(.absent))",
    ],
)
def test_a_rule_hides_what_it_reaches_through_another_elements_class(selector):
    html = "<div id=outer><p class=before>wanted</p><div class=box><p data-x>secret</div></div>"
    text = seen(html, f"{selector} {{display:none}} :where(.absent) p {{display:none}}")

    assert "wanted" in text
    assert "secret" not in text


@pytest.mark.parametrize("style", ["font-size:.12rem", "opacity:var(--shown, 0)"])
def test_what_a_linked_sheet_may_set_is_not_guessed(style):
    html = f"<p style='{style}'>wanted</p>"

    assert "wanted" in seen(f"<link rel=stylesheet href=/site.css>{html}")
    assert "wanted" not in seen(html)


@pytest.mark.parametrize("joint", ["-", "--"])
@pytest.mark.parametrize(
    ("state", "badges"),
    [("", ""), ("price--sold-out", "Sold out"), ("price--on-sale", "Sale")],
)
def test_a_price_shows_only_the_badge_that_it_switches_on(joint, state, badges):
    html = (
        f"<div class='price {state}'>£84<span class=price__badge{joint}sale>Sale</span>"
        f"<span class=price__badge{joint}sold-out>Sold out</span></div>"
    )

    assert seen(html).endswith(f"£84{badges}")


def test_a_rule_for_an_attribute_wins_only_on_the_elements_that_have_it():
    css = "p {display:none} .x {display:block} [data-y] {display:none}"

    assert seen("<p class=x>wanted<p class=x data-y>secret", css).endswith("wanted")


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<div class=faq><h3>Fares</h3><p>secret</p></div>", ".faq p {text-indent:-9999px}"),
        ("<div class=faq><h3>Fares</h3><p>secret</p></div>", ".faq p {font-size:0}"),
        ("<div class=faq><p>Pay on board. <span>secret</span></div>", ".faq span {display:none}"),
        ("<div class=faq><p>Pay on board.<p class=text>secret</div>", ".faq .text {display:none}"),
        ("<p class=x>secret</p>", ".x {display:none} .sidebar .x {display:block}"),
        ("<p class=x>secret</p>", ".x {display:none} li.x.open {display:block}"),
        ("<p class=x>secret</p>", ".x {display:none !important} .open .x {display:block}"),
        ("<p class=x id=i>secret</p>", "#i.x {display:none} .open .x {display:block}"),
    ],
)
def test_a_name_or_a_rule_that_cannot_open_it_keeps_nothing(html, css):
    assert "secret" not in seen(html, css)


@pytest.mark.parametrize(
    ("html", "css"),
    [
        ("<div class=faq><h3>Fares</h3><p>Two pounds.<p>wanted</div>", ".faq p {display:none}"),
        ("<div class=faq><p>Fares?<p class=text>wanted</div>", ".faq .text {display:none}"),
        ("<p class=x>wanted</p>", ".x {display:none} .x.k3f {display:block}"),
        ("<div class=a><p class=x>wanted</div>", ".x {display:none} .a.k3f .x {display:block}"),
        ("<input><p class=x>wanted</p>", ".x {display:none} :checked ~ .x {display:block}"),
        ("<p class=x>wanted</p>", ".x {display:none!important} .open .x {display:flex!important}"),
        (
            f"<div class=post><div class=x>{'<p>A line of the story.' * 5}wanted</div></div>",
            ".post .x {display:none} .date .x {display:block}",
        ),
    ],
)
def test_what_a_state_would_open_is_kept(html, css):
    assert "wanted" in seen(html, css)


def test_tiny_type_is_dropped_beside_what_sets_a_size_again():
    text = seen("<div style=font-size:0>secret<p style=font-size:14px>wanted</p></div>")

    assert text.endswith("turns.wanted")


def test_rows_are_kept_only_if_something_opens_them():
    table = "<table><tr {}><td>Order 7<tr style=display:none><td>two ropes</table>"

    assert "two ropes" in seen(table.format("onclick=more(this)"))
    assert "two ropes" not in seen(table.format(""))


@pytest.mark.parametrize("tag", ["iframe src=/a", "script src=/a", "textarea", "video", "canvas"])
def test_a_self_closed_tag_swallows_nothing(tag):
    assert seen(f"<{tag} /><p>wanted</p><script>secret</script>").endswith("turns.wanted")


def test_a_self_closed_frame_with_an_end_tag_keeps_its_content_hidden():
    assert "secret" not in seen("<iframe/><p>secret</p></iframe>")


@pytest.mark.parametrize(
    ("shown", "opening", "is_kept"),
    [
        ("", "div class=post-body style=opacity:0", True),
        ("<script>show('story')</script>", "div id=story style=display:none", True),
        ("", "div id=story style=display:none", False),
        ("", "aside class=content style=visibility:hidden", False),
        ("<p>No sailings today.</p>", "div class=content style=visibility:hidden", False),
    ],
)
def test_a_hidden_body_is_read_only_under_a_bare_headline(shown, opening, is_kept):
    html = f"<h1>Ferries</h1><span>By Ann Rowe</span>{shown}<{opening}>{PROSE}"

    assert ("The ferry leaves" in Page(None, html).dom.text) is is_kept
