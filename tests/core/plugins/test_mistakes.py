"""Nothing that a plugin's author writes is ignored in silence."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagewell import Extraction, Fetch, Page, hookimpl
from pagewell.testing import run_extractor
from tests.support.pages import ARTICLE, OPENING
from tests.support.plugins import plugin, reason_of, steps


def test_tryfirst_and_trylast_go_before_priority_for_their_hook_alone():
    class First:
        priority = 999

        @hookimpl(tryfirst=True)
        def extract(self):
            return None

        @hookimpl
        def classify_quality(self):
            return None

    class Last:
        priority = 1

        @hookimpl(trylast=True)
        def classify_quality(self):
            return None

    result = Fetch(plugins=[First, Last]).extract_content(ARTICLE)
    assert steps(result, "extract")[0][0] == "first"
    assert [name for name, _ in steps(result, "classify_quality")][-2:] == ["first", "last"]


@pytest.mark.parametrize(
    ("slip", "meant"),
    [("priorty", "priority"), ("prioirty", "priority"), ("media_type", "media_types")],
)
def test_a_misspelt_attribute_is_named_everywhere(slip, meant, caplog):
    mine = plugin("mine", extract=lambda: None, **{slip: 1})
    warning = f"the attribute {slip!r} has no effect. Did you mean {meant!r}?"
    assert reason_of(Fetch(plugins=[mine]).extract_content(ARTICLE), "mine") == warning
    assert warning in caplog.text
    with pytest.raises(AssertionError, match=slip):
        run_extractor(mine, ARTICLE)


def test_a_hook_without_its_mark_is_named_and_helpers_are_not():
    class Mine:
        format = redirect = priorities = "not meant for Pagewell"

        @hookimpl
        def fetch(self): ...

        def extract(self, page): ...

        def render(self, node): ...

    warnings = {info.name: info.warnings for info in Fetch(plugins=[Mine]).plugins if info.warnings}
    assert warnings == {"mine": ("extract is never called; is @hookimpl missing?",)}


def test_an_extractor_that_is_passed_over_says_why():
    fetcher = Fetch(plugins=[plugin("api", extract=lambda: Extraction(text="mine"))])
    result = fetcher.extract_content("{}", content_type="application/json")
    assert steps(result, "extract") == [
        ("api", "declined"),
        ("openapi", "declined"),
        ("text", "ok"),
    ]
    assert reason_of(result, "api").endswith("this is application/json")


def test_run_extractor_takes_a_json_file(tmp_path):
    (saved := tmp_path / "reply.json").write_text('{"tide": "high"}')
    api = plugin(
        "api", media_types="application/json", extract=lambda page: Extraction(text=page.text)
    )
    assert run_extractor(api, saved)["content"] == '{"tide": "high"}'


def in_another_thread(function):
    with ThreadPoolExecutor() as pool:
        return pool.submit(function).result()


def test_a_derived_page_has_the_calls_rules_in_any_thread():
    def extract(page):
        html = '<p>Kept</p><p class="ad">Advert</p><p hidden>Hidden</p>'
        return Extraction(in_another_thread(lambda: page.derive(html).dom), exact=True)

    rules = {"rules": {"sites": [{"match": "a.example", "remove": [".ad"]}]}}
    fetcher = Fetch(plugins=[plugin("mine", extract=extract)], config={"plugins": rules})
    content = fetcher.extract_content(ARTICLE, "https://a.example/")["content"]
    assert content == "# The harbour wall\n\nKept"


def test_inside_an_editor_a_derived_page_has_only_the_earlier_edits():
    threads = []

    def edit_dom(dom, page):
        threads.append(threading.current_thread())
        added = in_another_thread(lambda: page.derive("<p>More.<i hidden>Unseen</i>").dom)
        dom.select_one("article").extend(list(added.children))

    fetcher = Fetch(plugins=[plugin("mine", edit_dom=edit_dom)])
    content = fetcher.extract_content(ARTICLE, selector="article")["content"]
    assert (OPENING in content, content.endswith("More."), len(threads)) == (True, True, 1)


def test_a_page_outside_any_call_can_be_derived_from():
    assert Page(None, ARTICLE).derive("<p>One<p hidden>Two").dom.text == "One"
