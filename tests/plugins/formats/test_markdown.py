import json

import pytest

from pagewell import Fetch
from tests.support.pages import ARTICLE, OPENING

BODY = (
    "# Mass and *energy*\n\nE = mc² holds for a body at rest, as every first course in physics "
    "explains at some length.\n\n```py\nif x:\n    y  =  1\n```\n\n---\n\nEnd.\n"
)


def read(text, **config):
    return Fetch(config=config).extract_content(text, content_type="text/markdown")


def test_the_servers_markdown_comes_through_with_its_token_count(server, fetcher):
    headers = {"x-markdown-tokens": "42"}
    server.routes["/"] = lambda it: it.reply(BODY, content_type="text/markdown", headers=headers)
    result = fetcher.fetch_content(server.origin)
    assert (result["content"], result["strategy"], result["quality"]) == (BODY, "markdown", "high")
    assert result["metadata"]["markdown_tokens"] == 42
    assert result["metadata"]["title"] == "Mass and energy"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_front_matter_becomes_metadata(newline):
    front = (
        "---\ntitle: 1984\nauthors: [Ana Ruiz, {name: Li Wei}]\ndate: 2024-05-03 10:00:00\n"
        "lang: no\nversion: 1.10\ndraft: false\nweight: 3\nstatus_code: 500\n---\n\n"
    )
    result = read(front.replace("\n", newline) + BODY)
    metadata = result["metadata"]
    assert result["content"] == BODY
    assert [metadata[field] for field in ("title", "author", "published", "language")] == [
        "1984",
        "Ana Ruiz; Li Wei",
        "2024-05-03",
        "no",
    ]
    extras = metadata["front_matter"]
    assert (extras["version"], extras["draft"], extras["weight"]) == ("1.10", False, 3)
    assert metadata["status_code"] is None


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(18)
)


@pytest.mark.parametrize(
    "front",
    [
        "title: [unclosed\n",
        "Just a paragraph between two rules.\n",
        "a: &a [*a]\n",
        "a: " + "[" * 2000 + "\n",
        "a: " + "x" * 40_000 + "\n",
        LAUGHS,
    ],
    ids=["invalid", "prose", "circular", "deep", "long", "multiplying"],
)
def test_what_is_not_usable_front_matter_stays_in_the_content(front):
    text = f"---\n{front}---\n{BODY}"
    result = read(text)
    assert result["content"] == text
    assert "front_matter" not in result["metadata"]


def test_tags_build_no_objects_and_the_result_is_json():
    result = read(f'---\na: !!python/object/apply:int ["7"]\nb: .nan\nc: "\\ud83d"\n---\n{BODY}')
    assert result["metadata"]["front_matter"] == {"a": ["7"], "b": ".nan", "c": "\ufffd"}
    json.dumps(result, allow_nan=False, ensure_ascii=False).encode()


def test_markdown_is_still_readable_as_text_with_the_plugin_disabled():
    result = read(BODY, disable=["markdown"])
    assert (result["content"], result["strategy"]) == (BODY, "text")


FRONT = f"---\ntitle: Tides\ndescription: {'All about the tides. ' * 10}\n---\n\n"
JSON_LD = f'\n```json\n{{"@context": "https://schema.org", "about": "{"tides " * 40}"}}\n```\n'
BANNER = (
    "> ## Documentation Index\n> Fetch the complete documentation index at: "
    "https://docs.example/llms.txt\n> Use this file to discover all available pages.\n\n"
)
POINTERS = (
    "# Tides\n\nAgents can find every page of this site listed in [llms.txt](/llms.txt).\n\n"
    "The whole of the documentation is also in one file, at https://docs.example/llms-full.txt\n"
)


@pytest.mark.parametrize(
    "stub",
    [FRONT, FRONT + JSON_LD, JSON_LD, BANNER, BANNER + "# Tides\n", POINTERS, FRONT[4:-5]],
    ids=["front", "front and JSON-LD", "JSON-LD", "banner", "heading", "pointers", "fields"],
)
def test_a_stub_is_low_and_gives_way_to_the_html(stub, server, fetcher):
    def negotiate(it):
        if "markdown" in it.headers["Accept"]:
            return it.reply(stub, content_type="text/markdown")
        return it.reply(ARTICLE)

    assert read(stub)["quality"] == "low"
    assert OPENING in fetcher.fetch_content(server.route("/", negotiate))["content"]


def test_banners_skip_links_and_appended_json_ld_go():
    result = read(f"{FRONT}{BANNER}[Skip to content](#main)\n\n{BODY}{JSON_LD}")
    assert (result["content"], result["quality"]) == (BODY, "high")
    assert read(BANNER + BODY)["metadata"]["title"] == "Mass and energy"


def test_a_page_about_such_things_keeps_them():
    body = f"{BODY}\n{BANNER}Add this JSON-LD:\n{JSON_LD}"
    assert read(FRONT + body)["content"] == body


@pytest.mark.parametrize("path", ["/README.md", "/llms.txt", "/guide"])
def test_markdown_served_as_plain_text_is_read_as_markdown(path, server, fetcher):
    url = server.serve(path, "# Tides\n\nSee [the table](/t).\n", content_type="text/plain")
    result = fetcher.fetch_content(url, links=False)
    assert (result["content"], result["quality"]) == ("# Tides\n\nSee the table.\n", "high")
    assert result["metadata"]["title"] == "Tides"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/a.py", "# Tides\n\nSee [the table](/t).\n"),
        ("/a", "# Tides\nimport os\n\nhandlers[0](os.sep)\n"),
        ("/a", "# Settings\n\n## Network\nport = 80\n"),
        ("/robots.txt", "# See [this](/t)\n\n## All\nUser-agent: *\nDisallow: /a\n"),
        ("/a.txt", "Dear reader,\n\nuse <script> and a[1](b.c) as you please.\n"),
    ],
)
def test_source_code_and_prose_stay_plain_text(path, text):
    result = Fetch().extract_content(text, f"https://site.example{path}", "text/plain", links=False)
    assert (result["content"], result["strategy"]) == (text, "text")


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("The <script> tag", "The <script> tag"),
        ("List<Object> in use", "List<Object> in use"),
        ('<a name="top"></a>Tides <small>and</small> <img src="a.png">more', "Tides and more"),
    ],
)
def test_a_title_keeps_the_tags_that_it_names(heading, title):
    assert read(f"# {heading}\n\nText.")["metadata"]["title"] == title
