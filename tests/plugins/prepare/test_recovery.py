"""Content that is in the page but not plainly in its body."""

import html
import json

import pytest

from pagewell import Page

LINES = [f"Paragraph {n} tells how the seed library lends its packets each spring." for n in "1234"]
MARKUP = "".join(f"<p>{line}</p>" for line in LINES)
SHELL = "<title>Seeds of change | Post</title><nav><a href=/>Home</a></nav><main></main>"
ARTICLE = "<h1>Rain</h1>" + "<p>It rained all week on the hills above the old market town.</p>" * 7
RICH = [{"nodeType": "paragraph", "content": [{"value": line}]} for line in LINES]


def script(kind, data):
    return f'<script type="{kind}">{json.dumps(data)}</script>'


def post(body):
    return {"props": {"page": {"title": "Seeds of change", "body": body}}}


SOURCES = {
    "noscript": f"<noscript>{MARKUP}<p hidden>secret</p></noscript>",
    "json-ld": script("application/ld+json", {"@graph": [{"articleBody": "\n".join(LINES)}]}),
    "escaped json-ld": script("application/ld+json", [{"articleBody": html.escape(MARKUP)}]),
    "next": script("application/json", post(MARKUP + "<p hidden>secret</p>")),
    "markdown": script("application/json", post("## Part\n\n" + "\n\n".join(LINES))),
    "rich text": script("application/json", post({"content": RICH})),
    "assignment": f"<script>window.__INITIAL_STATE__ = {json.dumps(post(MARKUP))};go()</script>",
    "parsed": f"<script>__DATA__=JSON.parse({json.dumps(json.dumps(post(MARKUP)))})</script>",
    "attribute": f'<div data-page="{html.escape(json.dumps(post(MARKUP)))}"></div>',
}


def paragraphs(source):
    return [paragraph.text for paragraph in Page(None, source).dom.select("p")]


@pytest.mark.parametrize("kind", SOURCES)
def test_an_empty_page_gets_its_content(kind):
    assert paragraphs(SHELL + SOURCES[kind]) == LINES


@pytest.mark.parametrize("kind", SOURCES)
def test_a_page_with_content_gets_nothing(kind):
    assert "seed library" not in Page(None, SHELL + ARTICLE + SOURCES[kind]).dom.text


def test_a_teaser_is_not_repeated():
    assert paragraphs(f"{SHELL}<p>{LINES[0]}</p>{SOURCES['json-ld']}") == LINES


@pytest.mark.parametrize(
    "extra",
    [
        f"<noscript>{'Please turn JavaScript on to use this site. ' * 6}</noscript>",
        script("application/json", {"shipping": {"title": "Returns", "body": MARKUP}}),
        script("application/json", {"related": post(MARKUP)}),
        '<script type="application/ld+json">{"articleBody": </script>',
        f'<script type="application/json">{"[" * 50_000}</script>',
    ],
    ids=["notice", "policy", "related", "broken", "deep"],
)
def test_other_data_is_not_taken_for_content(extra):
    assert Page(None, SHELL + extra).dom.text == "Home"


def test_streamed_parts_take_the_place_of_their_placeholders():
    source = """
        <p>One</p><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>Four</p>
        <div hidden id="S:5"><p>Two</p><template id="P:1"></template></div>
        <div hidden id="S:1"><p>Three</p></div><script>$RC("B:0","S:5")</script>"""

    assert paragraphs(source) == ["One", "Two", "Three", "Four"]


def test_a_shadow_root_shows_its_hosts_children_in_its_slots():
    source = """<x-card><template shadowrootmode="open"><slot name="top"></slot><p>Two</p>
        <slot></slot><slot name="end"><p>Four</p></slot></template>
        <p>Three</p><p slot="top">One</p><p slot="nowhere">Unseen</p></x-card>"""

    assert paragraphs(source) == ["One", "Two", "Three", "Four"]


def test_each_tab_is_labelled():
    source = """<ul role=tablist><li role=tab>Mac<li role=tab>Linux</ul>
        <div><div role=tabpanel><p>brew</div><div role=tabpanel hidden><p>apt</div></div>"""

    assert paragraphs(source) == ["Mac", "brew", "Linux", "apt"]


@pytest.mark.parametrize("holder", ['<div id=data-preloaded data-preloaded="{}"></div>', None])
def test_a_preloaded_thread_gives_each_post_with_its_author(holder):
    posts = [{"username": f"<user{n}>", "cooked": f"<p>{line}</p>"} for n, line in enumerate(LINES)]
    posts.append({"username": "spammer", "cooked": "<p>secret</p>", "hidden": True})
    data = json.dumps({"site": "{}", "topic_7": json.dumps({"post_stream": {"posts": posts}})})
    in_script = f'<script type="application/json" id="data-preloaded">{data}</script>'
    source = SHELL + (holder.format(html.escape(data)) if holder else in_script)
    assert paragraphs(source) == [t for n, line in enumerate(LINES) for t in (f"<user{n}>", line)]


def test_state_is_read_after_many_assignments_and_at_any_depth():
    sentence = "The ferry leaves at seven and comes back before the evening tide turns. "
    tree = {"text": sentence * 4}
    for _ in range(60):
        tree = {"children": [tree]}
    state = json.dumps({"article": {"body": {"type": "paragraph", **tree}}})
    script = "window.__FLAGS__ = {};" * 9 + f"window.__STATE__ = {state};"

    assert Page(None, f"<body><script>{script}</script>").dom.text.count(sentence) == 4
