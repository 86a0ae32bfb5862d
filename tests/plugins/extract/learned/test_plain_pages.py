"""Pages unlike any real site: bare, repetitive or oddly nested. None may lose its text."""

import pytest

from pagewell import Fetch

SENTENCE = "The masons worked between tides, and numbered every block before they lifted it. "
LOREM = "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor. "
MIDDLES = {
    "same paragraph": f"<p>{SENTENCE} MARK</p>" * 30,
    "two alike": f"<p>{LOREM} MARK</p>" * 2,
    "numbered": "".join(f"<p>Paragraph {n}. {SENTENCE} MARK</p>" for n in range(200)),
    "lorem": f"<h2>Part</h2><p>{LOREM * 5} MARK</p>" * 8,
    "unclosed": "".join(f"<font size=2>{SENTENCE}{n} MARK<br>" for n in range(400)),
    "deep": "<div>" * 300 + f"<p>{SENTENCE} MARK</p>" + "</div>" * 300,
    "short lines": "<p>a line MARK</p>" * 2000,
    "one vast paragraph": f"<p>{SENTENCE * 50_000} MARK</p>",
    "table": "<table>" + "".join(f"<tr><td>{n}<td>MARK" for n in range(500)) + "</table>",
    "list": "<ul>" + "".join(f"<li>Item {n} MARK" for n in range(500)) + "</ul>",
    "quotation": f"<blockquote><p>{LOREM}</p><footer>— <cite>MARK</cite></footer></blockquote>",
    "tabs": f'<p class="tab-label">MARK</p><p>{LOREM}<p class="tab-label">MARK</p><pre>ls</pre>',
}
MENU = '<nav><a href="/">Home</a><ul><li><a href="/a">About</a><li><a href="/b">Blog</a></ul></nav>'
FRAMES = {
    "bare": "{}",
    "article": "<article>{}</article>",
    "site": MENU + "<main><article>{}</article></main><footer>Copyright the masons</footer>",
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("middle", MIDDLES)
def test_nothing_is_lost(middle, frame):
    body = f"<h1>Wall</h1><p>{SENTENCE * 3}</p>{MIDDLES[middle]}<p>{SENTENCE} This is the end.</p>"

    result = Fetch().extract_content(FRAMES[frame].format(body), format="text")

    assert (result["strategy"], result["quality"]) == ("learned", "high")
    assert result["content"].count("MARK") == MIDDLES[middle].count("MARK")
    assert result["content"].count("This is the end.") == 1
    assert result["content"].count("Copyright") == 0


def test_a_page_without_links_still_loses_what_is_marked_as_furniture():
    html = f'<div class="cookie">We use cookies.</div><p>{SENTENCE * 3}</p><footer>Us</footer>'

    assert Fetch().extract_content(html)["content"].strip() == (SENTENCE * 3).strip()
