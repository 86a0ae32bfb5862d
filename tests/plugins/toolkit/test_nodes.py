import pytest
import turbohtml

from pagewell import Fetch, Page, hookimpl
from pagewell.toolkit.nodes import ClassIndex, first_text, node_before, opened_by, with_gap

PAGE = """<div class="Tabs wide"><p class="tab-pane"> <b class="x">one</b></p>
<span class="notable md:wide">two</span> <i class="wide">three</i><u>four</u></div>"""


@pytest.fixture
def body():
    return turbohtml.parse(f"<!doctype html>{PAGE}").select_one("body")


def tags(elements):
    return [element.tag for element in elements]


@pytest.mark.parametrize(
    "selector",
    [".wide", ".Tabs", ".tabs", ".absent", "i.wide, .absent", "[class*=Tab]", "[class*='b-p'] > b"],
)
def test_the_index_selects_what_the_tree_does(body, selector):
    assert ClassIndex(body).select(selector) == body.select(selector)


def test_the_index_finds_whole_classes_and_parts_of_them(body):
    assert tags(ClassIndex(body).having({"wide", "tab"})) == ["div", "i"]
    assert tags(ClassIndex(body, "span, p").having({"wide", "md:wide"})) == ["span"]
    assert tags(body.select(ClassIndex(body).containing(["tab", "absent"]))) == ["div", "p", "span"]
    assert body.select(ClassIndex(body).containing(["absent"])) == []


def test_the_index_gives_no_element_that_was_removed(body):
    classes = ClassIndex(body)
    body.remove("i")
    assert tags(classes.select(".wide")) == ["div"]


def test_plugins_share_an_index_until_an_edit_adds_a_class(body):
    page = Page(None, PAGE)
    first = ClassIndex.shared(page, body)
    body.remove("i")
    assert ClassIndex.shared(page, body) is first

    body.select_one("u").attrs["class"] = "named"
    assert tags(ClassIndex.shared(page, body).select(".named")) == ["u"]
    body.select_one("u").set_inner_html("<em><s class=added></s></em>")
    assert tags(ClassIndex.shared(page, body).select(".added")) == ["s"]
    assert ClassIndex.shared(page, body.select_one("p")).select(".wide") == []


def test_a_bundled_plugin_sees_a_class_that_an_earlier_plugin_gave():
    class Naming:
        priority = -275

        @hookimpl
        def edit_dom(self, dom):
            dom.select_one("#listing").add_class("w3-code")

    html = "<p>Run this.</p><div id=listing>make test</div>"
    result = Fetch(plugins=[Naming()]).extract_content(html, selector="body")
    assert "```\nmake test\n```" in result["content"]


def test_white_space_is_passed_over(body):
    bold, italic = body.select("b, i")
    assert first_text(body).data == "one"
    assert tags(opened_by(bold))[:3] == ["p", "div", "body"]
    assert list(opened_by(italic)) == []
    assert node_before(italic).tag == "span"
    assert [node.text for node in with_gap(italic)] == [" ", "three"]
    assert tags(with_gap(body.select_one("u"))) == ["u"]
