import json

import pytest

from pagewell import Fetch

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
