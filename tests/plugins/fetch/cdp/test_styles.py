"""What style sheets and scripts hide stays out, and what a reader can open stays in."""

import pytest

from pagewell import Fetch, hookimpl
from tests.support.pages import PARAGRAPHS, article

pytestmark = pytest.mark.browser

HIDING = (
    "display: none",
    "display: var(--none)",
    "visibility: hidden",
    "content-visibility: hidden",
    "opacity: 0",
    "transform: scale(0)",
    "transform: translateX(-9999px)",
    "font-size: 0",
    "color: transparent",
    "color: white",
    "color: #123; background: #123",
    "position: absolute; left: -9999px",
    "position: absolute; right: -9999px",
    "position: absolute; clip: rect(0 0 0 0)",
    "clip-path: inset(50%)",
    "text-indent: -9999px",
    "max-height: 0; overflow: hidden",
)
#: By name: the markup around the text, and its rules.
KEPT = {
    "tab": ('<div role="tabpanel" class="a">{}</div>', ".a { display: none }"),
    "accordion": (
        '<button aria-expanded="false">Tides</button><div class="b">{}</div>',
        ".b { max-height: 0; overflow: hidden; visibility: hidden }",
    ),
    "details": ("<details><summary>Dues</summary>{}</details>", ""),
    "more": ('<div class="c">{}</div><button>Read more</button>', ".c { display: none }"),
    "transition": ('<div class="d">{}</div>', ".d { opacity: 0; transition: opacity 1s }"),
    "animation": (
        '<div class="e">{}</div>',
        ".e { opacity: 0; animation: in 1s 99s } @keyframes in { to { opacity: 1 } }",
    ),
    "undone": ('<div class="f">{}</div>', ".f { visibility: hidden } .f p { visibility: visible }"),
    "columns": ('<div class="g">{}</div>', ".g { font-size: 0 } .g p { font-size: 16px }"),
    "dark": ('<div class="h">{}</div>', ".h { background: black; color: white }"),
    "picture": ('<div class="i">{}</div>', ".i { background: url(/a.png); color: white }"),
    "layer": ('<div class="j">{}</div>', ".j { position: relative; color: white }"),
    "excerpt": ('<div class="k">{}</div>', ".k { max-height: 9px; overflow: hidden }"),
    "cells": (
        '<table><tr><td class="m">{}</table>',
        "table { width: 100% } .m { max-width: 0; overflow: hidden }",
    ),
    "overridden": ('<div hidden class="n">{}</div>', ".n { display: block }"),
    "child": ('<div style="visibility: hidden" class="o">{}</div>', ".o p { visibility: visible }"),
    "scrolled": ('<div class="l">{}</div>', ".l { margin-top: 3000px; visibility: hidden }"),
}


def line(name):
    return f"<p>The harbour master wrote of {name} in the log, as she did on every other day.</p>"


def serve(server, markup, css, script=""):
    server.serve("/site.css", f":root {{ --none: none }} {css}", content_type="text/css")
    head = '<link rel="stylesheet" href="/site.css">'
    return server.serve("/", article(head=head, extra=f"{markup}<script>{script}</script>"))


def test_text_that_an_external_sheet_hides_stays_out(server, render_in_each):
    markup = "".join(f'<div class="n{n}">{line(f"way{n}way")}</div>' for n in range(len(HIDING)))
    css = "".join(f".n{n} {{ {rule} }}" for n, rule in enumerate(HIDING))
    content = render_in_each(serve(server, markup, css), selector="article")["content"]
    assert [rule for n, rule in enumerate(HIDING) if f"way{n}way" in content] == []
    assert all(paragraph in content for paragraph in PARAGRAPHS)


def test_text_that_a_script_hides_stays_out(server, render):
    script = f"""const sheet = new CSSStyleSheet(); sheet.insertRule('.x {{ display: none }}');
        const shadow = host.attachShadow({{mode: 'closed'}});
        shadow.innerHTML = '{line("herring")}<div class=x>{line("smugglers")}</div>';
        document.adoptedStyleSheets = shadow.adoptedStyleSheets = [sheet]"""
    markup = f'<div id="host"></div><div class="x">{line("smugglers")}</div>'
    content = render(serve(server, markup, "", script), selector="article")["content"]
    assert "herring" in content
    assert "smugglers" not in content


def test_what_a_reader_can_see_or_open_stays_in(server, render):
    markup = "".join(
        f"<section>{box.format(line(name))}</section>" for name, (box, _) in KEPT.items()
    )
    css = "".join(rules for _, rules in KEPT.values())
    url = serve(server, markup, css, "addEventListener('scroll', () => {})")
    content = render(url, selector="article")["content"]
    assert [name for name in KEPT if f"of {name} in" not in content] == []


def test_text_hidden_inside_a_closed_tab_stays_out(server, render):
    markup = f'<div role="tabpanel" class="x">{line("herring")}<p class="x">Smugglers</p></div>'
    content = render(serve(server, markup, ".x { display: none }"), selector="article")["content"]
    assert "herring" in content
    assert "Smugglers" not in content


def test_a_formulas_hidden_source_is_kept(server, render):
    math = (
        '<math><semantics><mi>h</mi><annotation encoding="application/x-tex">h^2</annotation>'
        "</semantics></math>"
    )
    markup = f'<p>The force of a wave grows as <span class="x">{math}</span> in deep water.</p>'
    assert "$h^2$" in render(serve(server, markup, ".x { display: none }"))["content"]


def test_a_page_that_is_hidden_whole_is_still_read(server, render):
    for css in ("body { visibility: hidden }", "main { display: none }"):
        assert PARAGRAPHS[1] in render(serve(server, "", css))["content"]


def test_spans_laid_out_as_lines_do_not_run_together(server, render):
    markup = '<p><span class="x">North</span><span>Quay</span> <b>D</b><span>ues</span></p>'
    content = render(serve(server, markup, ".x { display: block }"), selector="article")["content"]
    assert "NorthQuay" not in content
    assert "**D**ues" in content


def test_the_links_of_a_hidden_menu_stay_in_the_source(server):
    links = []

    class Crawler:
        @hookimpl
        def edit_result(self, page):
            links.extend(link.attr("href") for link in page.source.select("a"))

    url = serve(server, '<div class="x"><a href="/dues">Mooring dues</a></div>', ".x{display:none}")
    fetcher = Fetch(cdp_endpoint="local", allow_private=True, plugins=[Crawler()])
    assert "Mooring" not in fetcher.fetch_content(url, strategy="cdp")["content"]
    assert links == ["/", "/news", "/dues"]
