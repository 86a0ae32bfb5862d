from urllib.parse import quote

import pytest

from tests.plugins.render.support import write

FLOW = "graph TD\n  A --> B\n  B --> C"
LINES = "".join(f"<div>{line}</div>" for line in FLOW.split("\n"))


@pytest.mark.parametrize(
    "html",
    [
        f"<pre class=mermaid>{FLOW}</pre>",
        f"<code class=mermaid>{FLOW}</code>",
        f"<code class=language-mermaid>{FLOW}</code>",
        f"<pre class=mermaid><code>{FLOW}</code></pre>",
        f"<section class=mermaid>{FLOW}</section>",
        f"<p class=mermaid>{FLOW}</p>",
        f"<div class=mermaid><p>{FLOW}</p></div>",
        f"<div class=mermaid>{LINES}</div>",
        f"<div class=language-mermaid>{FLOW}</div>",
        f"<div class=mermaid-wrapper><div><span>{FLOW}</span></div></div>",
        f"<div class=mermaid><div class=mermaid><pre>{FLOW}</pre></div></div>",
        f"<div class=diagram>{FLOW}</div>",
        f"<div data-type=mermaid>{FLOW}</div>",
        f"<mermaid-diagram>{FLOW}</mermaid-diagram>",
        f"<div class=mermaid data-source='{FLOW}'><svg><text>A</text></svg></div>",
        f"<div data-mermaid='{FLOW}'></div>",
        f"<x-mermaid code='{quote(FLOW)}'></x-mermaid>",
        f"<div class=mermaid data-source='{FLOW}'>{FLOW}</div>",
        "<div class=mermaid>\n    graph TD\n      A --> B\n      B --> C\n  </div>",
    ],
)
def test_a_source_is_one_block_in_any_wrapper(html):
    assert write(html) == f"```mermaid\n{FLOW}\n```"


@pytest.mark.parametrize(
    ("names", "source", "language"),
    [
        ("mermaid", "graph LR; A-->B", "mermaid"),
        ("uml", "@startuml\nA -> B\n@enduml", "plantuml"),
        ("plantuml", "A -> B\nB -> C", "plantuml"),
        ("kroki", "digraph G {\n  a -> b\n}", "graphviz"),
        ("nomnoml", "[a]->[b]\n[b]->[c]", "nomnoml"),
    ],
)
def test_the_language_is_told_by_the_source_or_the_class(names, source, language):
    assert write(f"<div class={names}>{source}</div>") == f"```{language}\n{source}\n```"


def test_a_caption_stays_outside():
    html = f"<figure class=mermaid><div>{FLOW}</div><figcaption>The\nflow</figcaption></figure>"

    assert write(html) == f"```mermaid\n{FLOW}\n```\n\nThe flow"


@pytest.mark.parametrize(
    "html",
    [
        "<div class=tag-mermaid>A graph of\nthe tides</div>",
        "<div class=diagram>graph paper is\nbest</div>",
        "<div class=mermaid><h2>Dresses</h2><p>Long\nand green</p></div>",
        "<div class=diagram-help><p>Write <code>graph TD</code> or <code>pie</code>.</p></div>",
        "<div class=diagram data-kind=classDiagram title='graph TD explained'>See below</div>",
        "<div class=diagram><p>classDiagram is the word that opens one.</p></div>",
        f"<div class=plantuml><img src=a.png alt=Flow data-source='{FLOW}'></div>",
    ],
)
def test_prose_and_pictures_are_no_source(html):
    assert "```" not in write(html)
