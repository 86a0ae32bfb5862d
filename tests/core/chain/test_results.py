import pickle
from concurrent.futures import Executor, Future

import pytest

from pagewell import Fetch, Page, hookimpl
from tests.support.pages import ARTICLE, OPENING, SHELL
from tests.support.plugins import plugin


class Signer:
    @hookimpl
    def edit_result(self, result, page):
        result["content"] += f"\n\n{len(page.dom.select('p'))} paragraphs"


class Pickling(Executor):
    def submit(self, work):
        (future := Future()).set_result(
            pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(work))()))
        )
        return future


@pytest.mark.parametrize("executor", [None, Pickling()])
def test_the_chosen_result_is_edited_once_before_it_is_stored(server, executor):
    fetcher, url = Fetch(allow_private=True, plugins=[Signer]), server.serve("/", ARTICLE)
    for cached in (False, True):
        result = fetcher.fetch_content(url, executor=executor)
        assert (result["cached"], result["content"].count("3 paragraphs")) == (cached, 1)
        assert result["metadata"]["content_length"] == len(result["content"])


def test_the_editor_is_shown_the_page_that_won(server):
    renderer = plugin("renderer", priority=700, fetch=lambda: Page(None, ARTICLE))
    fetcher = Fetch(allow_private=True, plugins=[Signer, renderer])
    assert fetcher.fetch_content(server.serve("/", SHELL))["content"].endswith("\n3 paragraphs")


@pytest.mark.parametrize(
    "edit",
    [
        lambda result: result.update(content="half") or 1 / 0,
        lambda result: result.update(content=None),
        lambda result: {**result, "content": "returned"},
    ],
)
def test_a_bad_edit_is_undone_and_reported(edit):
    result = Fetch(plugins=[plugin("editor", edit_result=edit)]).extract_content(ARTICLE)
    assert (result["quality"], OPENING in result["content"]) == ("low", True)
    assert "'editor'" in result["metadata"]["reason"]
