import pytest

from tests.plugins.render.support import write

TABS = [(1, "npm", "npm add x"), (2, "Python", "pip add x")]
LABELLED = "**npm**\n\n```\nnpm add x\n```\n\n**Python**\n\n```\npip add x\n```"


def each(template):
    return "".join(
        template.format(n=n, label=label, code=f"<pre>{code}</pre>") for n, label, code in TABS
    )


RADIOS = each("<input type=radio id=t{n}><label for=t{n}>{label}</label>")
GROUPS = {
    "vitepress": f"<div class=tabs>{RADIOS}</div><div class=blocks>"
    + each("<div><button>Copy</button>{code}</div>")
    + "</div>",
    "docusaurus": f"<ul role=tablist>{each('<li role=tab>{label}')}</ul>"
    f"<div>{each('<div role=tabpanel hidden>{code}</div>')}</div>",
    "starlight": "<div><ul role=tablist>"
    + each("<li><a role=tab href=#p{n} id=t{n}>{label}</a>")
    + f"</ul></div>{each('<section role=tabpanel aria-labelledby=t{n}>{code}</section>')}",
    "sphinx": f"<div role=tablist>{each('<button role=tab aria-controls=p{n}>{label}</button>')}"
    f"</div>{each('<div role=tabpanel id=p{n}>{code}</div>')}",
    "sphinx-design": each("<input type=radio><label>{label}</label><div>{code}</div>"),
    "mkdocs": f"<div class=tabbed-labels>{each('<label>{label}</label>')}</div>"
    f"<div class=tabbed-content>{each('<div class=tabbed-block>{code}</div>')}</div>",
    "hugo": f"<div class=tab-nav>{each('<button><span>{label}</span></button>')}</div>"
    f"<div class=tab-content-container>{each('<div class=tab-content>{code}</div>')}</div>",
    "bootstrap": f"<ul class=nav-tabs>{each('<li><a href=#p{n}>{label}</a>')}</ul>"
    f"<div class=tab-content>{each('<div class=tab-pane id=p{n}>{code}</div>')}</div>",
    "vuepress": f"<div class=code-group__nav><ul>{each('<li><button>{label}</button>')}</ul></div>"
    + each("<div class=code-group-item>{code}</div>"),
    "radio buttons": RADIOS + each("<section>{code}</section>"),
    "radio buttons in labels": f"<div>{each('<label><input type=radio>{label}</label>')}</div>"
    + each("{code}"),
}


@pytest.mark.parametrize("shape", GROUPS)
def test_each_block_follows_its_own_label(shape):
    assert write(f"<div>{GROUPS[shape]}</div><p>End") == f"{LABELLED}\n\nEnd"


def test_a_command_that_starts_with_its_label_still_gets_it():
    html = GROUPS["vitepress"].replace("npm add", "<span>npm</span> add").replace("Copy", "")

    assert write(f"<div>{html}</div>") == LABELLED


def test_two_groups_with_the_same_ids_each_keep_their_labels():
    assert write(f"<div>{GROUPS['bootstrap']}</div>" * 2) == f"{LABELLED}\n\n{LABELLED}"


def test_a_panel_with_two_blocks_is_not_taken_for_two_panels():
    panels = each("<div class=panel>{code}<div>{code}</div></div>")

    first, second = write(f"<div>{RADIOS}{panels}</div>").split("**Python**")

    assert (first.count("npm add"), second.count("pip add")) == (2, 2)


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=tabs>{RADIOS}</div>{each('{code}')}<pre>third</pre>",
        f"<div class=tabs>{RADIOS}</div><pre>only</pre>",
        f"<div>{RADIOS}</div><p>One</p><p>Two</p>",
        f"<ul class=tabs>{each('<li><a href=/{n}>{label}</a>')}</ul>{each('{code}')}",
        f"<ul class=table-of-contents>{each('<li>{label}')}</ul>{each('{code}')}",
        each("<div class=tab-content><span>{label}</span><div class=tab-value>Yes</div></div>") * 2,
        f"<ul class=stable>{each('<li>{label}')}</ul>{each('{code}')}",
        f"<ul class=database>{each('<li>{label}')}</ul>{each('{code}')}",
    ],
)
def test_labels_that_name_no_panel_are_given_to_none(html):
    assert "**" not in write(html)
