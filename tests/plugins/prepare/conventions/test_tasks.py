import pytest

from tests.plugins.render.support import write


def both(template, done, waiting=""):
    return template.format(state=done, text="Moor") + template.format(state=waiting, text="Sail")


TASKS = {
    "github": both("<li class=task-list-item><input type=checkbox {state}> {text}", "checked"),
    "github, loose": both("<li><p><input type=checkbox disabled {state}> {text}</p>", "checked"),
    "mkdocs": both(
        "<li><label><input type=checkbox {state}><span></span></label> {text}", "checked"
    ),
    "confluence": both("<li data-inline-task-id=1 class='{state}'><span>{text}</span>", "checked"),
    "tiptap": both(
        "<li data-checked={state}><label><input type=checkbox></label><div><p>{text}</p></div>",
        "true",
        "false",
    ),
    "quill 2": both(
        "<li data-list={state}><span class=ql-ui></span>{text}", "checked", "unchecked"
    ),
    "lexical": both("<li role=checkbox aria-checked={state}>{text}", "true", "false"),
    "aria": both("<li><button role=checkbox aria-checked={state}></button>{text}", "true", "false"),
    "notion's export": both("<li><div class='checkbox-{state}'></div> {text}", "on", "off"),
    "asciidoctor": both("<li><p><i class='fa fa-{state}square-o'></i> {text}</p>", "check-"),
}
LISTS = {name: f"<ul>{items}</ul>" for name, items in TASKS.items()} | {
    "quill 1": both("<ul data-checked={state}><li>{text}</ul>", "true", "false"),
    "aria, with no list": both(
        "<div role=checkbox aria-checked={state}>{text}</div>", "true", "false"
    ),
    "confluence cloud": both(
        "<div data-task-local-id=1><div><span><input type=checkbox {state}></span>"
        "<div>{text}</div></div></div>",
        "checked",
    ),
    "notion": both(
        "<div class=notion-to_do-block><div><div class=notion-list-item-box-left><div>"
        "<input type=checkbox {state}></div></div><div><div>{text}</div></div></div></div>",
        "checked",
    ),
    "react-notion-x": both(
        "<div class=notion-to-do><div class=notion-to-do-item><span>"
        "<div class=notion-property-checkbox-{state}></div></span><div>{text}</div></div>"
        "<div class=notion-to-do-children></div></div>",
        "checked",
        "unchecked",
    ),
}


@pytest.mark.parametrize("shape", LISTS)
def test_a_task_says_whether_it_is_done(shape):
    assert write(LISTS[shape]) == "- [x] Moor\n- [ ] Sail"


def test_a_task_does_not_take_the_state_of_those_under_it():
    inner = "<ul><li data-checked=true><p>Moor</p></ul>"
    html = f"<ul><li data-checked=false><div><p>Land</p>{inner}</div><li>Note</ul>"

    assert write(html) == "- [ ] Land\n  - [x] Moor\n- Note"


@pytest.mark.parametrize(
    "html",
    [
        "<ul><li class=checked>Free delivery<li>Returns</ul>",
        "<ul><li><label><input type=checkbox>Egg</label><li><label><input type=checkbox>Salt</ul>",
        "<form><ul><li><label><input type=checkbox checked>In stock</label></ul></form>",
        "<div><input type=checkbox checked> Remember me</div>",
        "<ul><li>Tick <span><input type=checkbox checked></span> to agree</ul>",
    ],
)
def test_other_check_boxes_make_no_tasks(html):
    assert "[" not in write(html)
