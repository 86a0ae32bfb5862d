import pytest

from pagewell import Fetch
from tests.support.pages import PARAGRAPHS


def text_of(markup):
    html = f"<h1>Tides</h1><main>{markup}<p>{PARAGRAPHS[0]}</p></main>"
    return Fetch().extract_content(html, selector="main", format="text")["content"]


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="#head">Jump to navigation</a>\n<a href="#search">Jump to search</a>',
        '<a class="mw-jump-link" href="#head">Zur Navigation springen</a>',
        '<ul><li><a href="#content">skip to content</a></li></ul>',
        '<p><a href="#a"><span>Skip navigation</span></a> | <a href="#b">Skip to footer</a></p>',
        '<a class="skip-link" href="#main">Aller au contenu</a>',
    ],
)
def test_skip_links_are_removed(markup):
    assert text_of(markup).removeprefix("Tides").strip("| \n") == PARAGRAPHS[0]


@pytest.mark.parametrize(
    "markup",
    [
        '<p>If you know this, <a href="#a">skip to the content</a>.</p>',
        '<p><a href="#a">Skip to the content</a> <em>if you know this</em></p>',
        '<a href="/book">Jump to Content</a>',
        '<ul><li><a href="#a">Skip lists</a></li><li><a href="#b">Jump tables</a></li></ul>',
        '<ul><li><a href="#a">Jump to search</a></li></ul><h2 id="a">Jump to search</h2>',
        '<h2><a href="#a">Jump to search</a> ¶</h2>',
        '<a class="jump-link" href="#reviews">Jump to 67 reviews</a>',
        '<pre><a href="#main">Skip to content</a></pre>',
        '<table><tr><td>G</td><td><a href="#g">Jump to the menu</a></td></tr></table>',
    ],
)
def test_links_that_are_content_stay(markup):
    assert text_of(markup).lower().count("skip ") == markup.lower().count("skip ")
    assert text_of(markup).count("Jump ") == markup.count("Jump ")
