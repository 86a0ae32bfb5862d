import json

import pytest

from pagewell import Fetch, hookimpl
from pagewell.reading import Document, SectionError, View

URL = "https://example.com/manual"
FILLER = "The gauge stands on the harbour wall, and it is read at every turn of the tide. "
HTML = f"""<title>Tide manual</title><nav><a id="menu" href="/">Home</a></nav>
<main id="content"><h1>Tide manual</h1><p>{FILLER * 3}</p>
<section id="setting-up"><span id="id1"></span><h2>Install</h2><p>Bolt it on. {FILLER}</p></section>
<a name="café"></a><h2>Refreshments</h2><p>Tea is served. {FILLER}</p>
<h2>Reference<a id="api"></a></h2>
<dl><dt id="tide.Gauge">class tide.Gauge(port)</dt><dd><p>A gauge. {FILLER}</p>
  <dl><dt id="tide.Gauge.read">read(unit)</dt><dd><p>Return the height. {FILLER}</p></dd></dl>
  <p>Gauges can be shared.</p></dd>
<dt id="tide.close">tide.close()</dt><dd><p>Stop all gauges. {FILLER}</p></dd></dl>
<h2 id="v1.2">1.2</h2>
<div id="post-1"><p>Ann wrote. {FILLER}</p><p>She signed off.</p></div>
<div id="post-2"><p>Bob wrote. {FILLER}</p></div>
<table><tr><th>Port</th><th>Range</th></tr><tr><td>Dover</td><td>six</td></tr>
<tr id="hull"><td>Hull</td><td>seven</td></tr></table></main>"""
OPENINGS = {
    "content": "# Tide manual",
    "setting-up": "## Install",
    "id1": "## Install",
    "café": "## Refreshments",
    "caf%C3%A9": "## Refreshments",
    "refreshments": "## Refreshments",
    "API": "## Reference",
    "tide.Gauge.read": "**read(unit)**",
    "v1.2": "## 1.2",
    "post-2": "Bob wrote.",
    "hull": "| Hull |",
    "top": "# Tide manual",
    ":~:text=she%20signed,off": "She signed off.",
    ":~:text=Stop-,all%20gauges": "Stop all gauges.",
    "api:~:text=zeppelin": "## Reference",
}


def opening(document, fragment):
    return document.content[document.locate(fragment) :]


@pytest.fixture(scope="module")
def manual():
    return Document(json.loads(json.dumps(Fetch().extract_content(HTML, URL, selector="main"))))


@pytest.mark.parametrize("fragment", OPENINGS)
def test_a_fragment_is_found_in_a_stored_result(manual, fragment):
    assert opening(manual, fragment).startswith(OPENINGS[fragment])
    assert manual.section(f"#{fragment}").text.startswith(OPENINGS[fragment])


@pytest.mark.parametrize("strategy", ["learned", "readability", "soup"])
def test_every_extractor_keeps_anchors(strategy):
    document = Document(Fetch().extract_content(HTML, URL, strategy=strategy))
    for fragment in ("setting-up", "café", "tide.Gauge.read", "post-2"):
        assert opening(document, fragment).startswith(OPENINGS[fragment])


def test_a_wrapper_or_an_anchor_that_was_left_behind_names_the_next_kept_text():
    document = Document(Fetch().extract_content(HTML, URL, selector="h1, h2, p"))
    assert opening(document, "café").startswith("## Refreshments")
    assert opening(document, "post-2").startswith("Bob wrote.")
    assert document.locate("hull") is None


def test_a_definition_or_a_post_is_a_section(manual):
    method = manual.section("tide.Gauge.read")
    assert method.headings == ("Tide manual", "Reference", "class tide.Gauge(port)", "read(unit)")
    assert method.text == f"**read(unit)**\n\nReturn the height. {FILLER.strip()}\n\n"
    assert manual.section("#tide.Gauge").text.endswith("Gauges can be shared.\n\n")
    assert manual.section("#post-1").text.endswith("She signed off.\n\n")
    assert manual.search("close")[0]["url"] == f"{URL}#tide.close"
    assert "read(unit)" in [section.title for section in manual.outline()]


def test_no_part_ends_with_a_term(manual):
    for budget in range(300, 500, 10):
        assert not [part for part in manual.parts(budget) if part.text.rstrip().endswith(")**")]


def test_an_unknown_fragment_is_said_to_be_so(manual):
    excerpt = View(max_length=500).of(manual, "menu")
    assert excerpt.part.start == 0
    assert "'#menu' was not found" in excerpt.note
    with pytest.raises(SectionError, match="named '#menu'"):
        manual.section("#menu")


def test_markdown_is_named_by_its_headings():
    document = Document("# A\n\n## Why `x`?\n\none\n\n## Why x\n\ntwo\n\n## Last {#end}\n\nthree")
    assert document.section("#why-x").text.endswith("one\n\n")
    assert document.section("#why-x-1").text.endswith("two\n\n")
    assert document.section("#end").text.endswith("three")


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: f"---\ntitle: Tides\n---\n\n{content}",
        lambda content: content.replace("gauge", "instrument"),
        lambda content: content.replace("Gauges can be shared.\n\n", "").replace("Tea", "Tea\n\n"),
    ],
)
def test_anchors_follow_a_plugins_edit(edit):
    class Editor:
        @hookimpl
        def edit_result(self, result):
            result["content"] = edit(result["content"])

    document = Document(Fetch(plugins=[Editor()]).extract_content(HTML, URL, selector="main"))
    for fragment in ("content", "café", "tide.Gauge.read", "post-2", "hull"):
        assert opening(document, fragment).startswith(OPENINGS[fragment])


def test_a_listing_is_named_by_line():
    lines = ["/*", " * Tides", " */", "", *(f"int height{n};" for n in range(5, 30))]
    listing = "".join(
        f"<span class=line-no>{n:03}</span><span id=line-{n}>{line}</span>\n"
        for n, line in enumerate(lines, 1)
    )
    document = Document(Fetch().extract_content(f"<pre>{listing}\n\n</pre>", selector="pre"))
    assert opening(document, "line-1").startswith("/*\n")
    assert document.read(100, document.locate("line-17")).text.startswith("```\nint height17;")


def test_a_name_in_code_is_kept_but_not_the_number_of_each_line():
    code = "<span id=cb1-1>tide ::= rise fall</span>\n<b id=rise>rise</b> ::= hours"
    result = Fetch().extract_content(f"<p>{FILLER}</p><pre>{code}</pre>", selector="body")
    assert opening(Document(result), "rise").startswith("rise ::=")
    assert list(result["metadata"]["anchors"]) == ["rise"]


def test_a_footnote_that_was_brought_back_has_its_anchor():
    html = f"""<main><p>{FILLER}<sup><a href="#fn1">1</a></sup></p></main>
    <ol><li id="fn1">Except on Sundays.</li></ol>"""
    document = Document(Fetch().extract_content(html, URL, selector="main"))
    assert opening(document, "fn1") == "[^1]: Except on Sundays."


@pytest.mark.parametrize("fragment", ["#7", "#7-12"])
def test_a_line_is_found_by_its_number_in_a_gutter(fragment):
    numbers = "".join(f'<span id="{n}">{n}</span>\n' for n in range(1, 30))
    code = "".join(f"let height_{n} = tide({n});\n" for n in range(1, 30))
    html = f'<main><div><pre class="line-numbers">{numbers}</pre><pre><code>{code}</code></pre>'
    page = Document(Fetch().extract_content(html))
    assert page.content[page.locate(fragment) :].startswith("let height_7 ")
