import random

import pytest

from pagewell import Fetch

TEXTS = [
    *("1. one", "12", "1.2", "1.2. two", "&amp;amp; more", "&amp;#x41;", "# hash", "a_b", "_a_"),
    *("https://example.com/a", "x", "&lt;b&gt;", "- dash", "水", "(a)", "`", "a|b", "", " ", "a."),
]
SHAPES = [
    *(f"<{tag}@>%</{tag}>" for tag in ("p", "h2", "b", "em", "code", "pre", "span", "sup", "div")),
    "<a@ href='https://example.com/a'>%</a>",
    "<a@ href='mailto:ann@example.com'>ann@example.com</a>%".replace("ann@", "ann&#64;"),
    "<a@></a>%",
    "<ul><li@>%</li></ul>",
    "<dl><dt@>%</dt><dd>text</dd></dl>",
    "<table><tr><th@>%</th><th>b</th></tr><tr><th>x</th><th>b</th></tr><tr><td>c<td>d</table>",
]


def markup(rng, depth=0):
    if depth > 2 or rng.random() < 0.3:
        return rng.choice(TEXTS)
    inner = "".join(markup(rng, depth + 1) for _ in range(rng.randint(1, 2)))
    return rng.choice(SHAPES).replace("%", inner)


@pytest.mark.parametrize("seed", range(4))
def test_ids_do_not_change_the_content(seed):
    rng, fetcher = random.Random(seed), Fetch()
    for _ in range(60):
        first, *rest = f"<main><p>Start</p>{markup(rng)}{markup(rng)}<p@>End</p></main>".split("@")
        named = first + "".join(f" id=n{n}{piece}" for n, piece in enumerate(rest))
        plain, anchored = (
            fetcher.extract_content(html, selector="main")
            for html in (first + "".join(rest), named)
        )
        assert anchored["content"] == plain["content"], named
        assert anchored["metadata"]["anchors"][f"n{len(rest) - 1}"] == plain["content"].count("\n")
        assert "anchors" not in plain["metadata"]
