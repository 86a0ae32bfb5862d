import pytest
import turbohtml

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
    assert tags(ClassIndex(body).containing(["tab", "absent"])) == ["div", "p", "span"]
    assert ClassIndex(body).containing(["absent"]) == []


def test_the_index_gives_no_element_that_was_removed(body):
    classes = ClassIndex(body)
    body.remove("i")
    assert tags(classes.select(".wide")) == ["div"]


def test_white_space_is_passed_over(body):
    bold, italic = body.select("b, i")
    assert first_text(body).data == "one"
    assert tags(opened_by(bold))[:3] == ["p", "div", "body"]
    assert list(opened_by(italic)) == []
    assert node_before(italic).tag == "span"
    assert [node.text for node in with_gap(italic)] == [" ", "three"]
    assert tags(with_gap(body.select_one("u"))) == ["u"]
