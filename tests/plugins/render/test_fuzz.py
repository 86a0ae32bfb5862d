"""Tag soup made of everything that the passes look for. PAGEWELL_FUZZ_PAGES sets how much."""

import os
import random
import re

import turbohtml

from pagewell import Extraction, Options, Page
from pagewell_plugins.render.passes import render
from tests.plugins.render.support import URL, live_parts, read_back

TAGS = """
    p div span a b i em strong del code pre br hr ul ol li dl dt dd table tr td th thead tfoot
    caption h1 h2 blockquote sup sub img picture source button label input details summary q
    noscript template slot script style svg math mi mfrac mover mtable mtr annotation ruby rt
    mjx-container mjx-math mjx-munderover mjx-c iframe video xmp x-table o:p main aside select
"""
CLASSES = """
    katex line hidden sr-only md:hidden cm-content code linenos note title math sidenote footnote
    tabbed-labels block language-c language-` accordion x
"""
ROLES = "tab tablist tabpanel table row cell heading doc-footnote"
OTHERS = """
    hidden id="n" id="fn1" id="S:0" id="B:0" href="#fn1" href="#n" href="/a(b" href="//["
    href="javascript:alert(1)" src="a.png" src="data:x" srcset="a,b" alt="]<b>" title="`"
    colspan="3" rowspan="0" colspan="²" start="-1" value="x" onclick="go()" aria-hidden="true"
    aria-controls="n" shadowrootmode="open" slot="n" type="math/tex" type="checkbox"
    type="application/ld+json" data-pagewell-formula="display" data-note="1"
    data-note-mark="<b>" data-label style="display:none" style="opacity:0" display="block"
    style="white-space:pre" data-math="<svg/onload=go()>" data-tex="&#5;" @x="&#1;"
"""
ATTRIBUTES = [
    *(f'class="{name}"' for name in CLASSES.split()),
    *(f'role="{role}"' for role in ROLES.split()),
    *OTHERS.split(),
]
SYNTAX = r"word Word 1 2 [1] ` `` * $ $$ \( \) \ $a_b$ | ! ( : ] [ é ↩ &#1; &#5; &#27; &nbsp;"
TEXTS = [
    *SYNTAX.split(),
    *(" ", "\n", "\n\n", "\x00", "\ud800", "<!--$?-->", "<!--/$-->", ".x{display:none}"),
    *("&lt;img src=x onerror=go()&gt;", "(javascript:go())", "javascript:go()"),
    "A note that is long enough.",
]
LIVE_MARKDOWN = r"""
    <script> </script> <scr ipt> <img src=x onerror=go() > " ' ` `` ``` [a] [a]: ( ) ! < ]( \ |
    javascript:go() java&#115;cript:go() <a href= <div> <svg/onload=go()> <!-- --> word
"""
MARKDOWN = [*LIVE_MARKDOWN.split(), "\n", "\n\n", " ", "    ", "> ", "- ", "\n|-|\n"]
PAGES = int(os.environ.get("PAGEWELL_FUZZ_PAGES", "400"))
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def soup(chance):
    parts, opened, tags = [], [], TAGS.split()
    for _ in range(chance.randint(1, 40)):
        roll = chance.random()
        if roll < 0.4:
            opened.append(chance.choice(tags[: chance.choice((32, None))]))
            attributes = chance.sample(ATTRIBUTES, chance.randint(0, 3))
            parts.append(f"<{opened[-1]} {' '.join(attributes)}>")
        elif roll < 0.6 and opened:
            parts.append(f"</{opened.pop()}>")
        else:
            parts.append(chance.choice(TEXTS))
    return "".join(parts)


def check_page(source, chance):
    page = Page(chance.choice((URL, None)), source)
    for format in ("markdown", "text", "html"):
        own = page.private_copy()
        chosen = chance.choice(
            (
                lambda own=own: own.dom,
                lambda own=own: own.dom,
                lambda own=own: [e for e in own.dom.select("*") if chance.random() < 0.4],
                lambda own=own: [e for e in own.tree.iter() if chance.random() < 0.4],
                lambda own=own: [e for e in own.soup.select("*") if chance.random() < 0.4],
            )
        )()
        options = Options(format=format, links=chance.random() < 0.8)
        content = render(Extraction(chosen), page, options).content
        assert not CONTROL.search(content), source
        if format != "text":
            reader = read_back if format == "markdown" else turbohtml.parse_fragment
            assert live_parts(reader(content)) == [], source


def check_markdown(source, chance):
    options = Options(links=chance.random() < 0.8, images=chance.random() < 0.8)
    page = Page(URL, source, "text/markdown")
    content = render(Extraction(markdown=source), page, options).content
    assert live_parts(read_back(content)) == [], source


def test_tag_soup_raises_nothing_and_yields_nothing_live():
    for seed in range(PAGES):
        chance = random.Random(seed)
        check_page(soup(chance), chance)


def test_a_servers_markdown_yields_nothing_live():
    for seed in range(PAGES):
        chance = random.Random(seed)
        check_markdown("".join(chance.choices(MARKDOWN, k=chance.randint(1, 20))), chance)
