"""Altered copies of labelled pages. The corpora have few short, plain or classless pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np
from turbohtml import Element, Node, Text

from benchmarks.training.composing import Composition
from benchmarks.training.interruptions import interrupt
from benchmarks.training.writer import TARGET
from pagewell import Page
from pagewell_plugins.extract.learned.arrays import Flags, Floats
from pagewell_plugins.extract.learned.measuring import MeasuredPage, measure
from pagewell_plugins.extract.learned.pruning import prune

_SEMANTIC = "article, aside, footer, header, main, nav, section"
_COPIES = 2
#: These copies have no content at all, like a page that its scripts have yet to fill in.
_SHELL_SHARE = 0.07
_REAL_SITE_SHARE = 0.3


def altered(
    original: Page, targets: Floats, page_type: str, random: np.random.Generator
) -> Iterator[tuple[MeasuredPage, Floats]]:
    """Yield copies with less content, other furniture or less markup, and their targets."""
    for _ in range(_COPIES):
        copy = original.private_copy()
        before = measure(copy)
        assert before is not None
        nodes, content = before.tree.nodes, targets > 0.5
        pieces = [nodes.all[piece] for piece in nodes.pieces]
        target_of = dict(zip(pieces, targets[before.tree.piece_block], strict=True))

        kept = np.ones(len(targets), bool)
        shorten = random.random() < 0.7 and page_type not in ("listing", "collection")
        if shorten:
            kept &= ~_middle(before, content, random)
        if random.random() < 0.6 or not shorten:
            kept &= ~_furniture(before, content, random)
        kept[before.blocks.headline] = True
        # Amid much other prose, a page without its content would pass for a listing.
        if random.random() < _SHELL_SHARE and before.blocks.prose @ (kept & ~content) < 600:
            kept &= ~content
            target_of = dict.fromkeys(target_of, 0.0)
        if not kept.any():
            continue
        prune(before.tree, kept)
        if random.random() < 0.4:
            target_of |= dict.fromkeys(_linked_sentences(copy, target_of, random), 1.0)
        if page_type in ("article", "documentation") and random.random() < 0.08:
            target_of |= dict.fromkeys(_filler(copy, target_of, random), 1.0)
        if page_type == "article" and random.random() < 0.5:
            body = [piece for piece in pieces if target_of[piece] > 0.5]
            interrupt(copy.dom, body, random)
        if page_type == "forum" and random.random() < 0.3:
            _call_replies_comments(before, content)
        _strip_markup(copy, random)

        if (after := measure(copy)) is not None:
            nodes = after.tree.nodes
            openings = nodes.pieces[after.tree.block_pieces[:-1]]
            yield after, np.array([target_of.get(nodes.all[piece], 0.0) for piece in openings])


def composed(
    original: Page, targets: Floats, composition: Composition, random: np.random.Generator
) -> tuple[MeasuredPage, Floats] | None:
    """Return the composed page and its targets. Some take the place of the original's content."""
    page = Page(None, composition.page)
    if random.random() < _REAL_SITE_SHARE:
        copy = original.private_copy()
        before = measure(copy)
        assert before is not None
        held = before.sums(before.blocks.length * targets)
        around = np.flatnonzero(held >= held[0] * 0.999)[-1]
        nodes, tree = before.tree.nodes, before.tree
        old = nodes.all[tree.unit_node[around]]
        if around and isinstance(old, Element) and old.parent is not None:
            old.insert_adjacent_html("afterend", composition.main)
            old.extract()
            copy.dom.remove(f"h1:not([{TARGET}] *)")
            page = Page(None, f"<title>{composition.title}</title>{copy.dom.html}")
    if (after := measure(page)) is None:
        return None
    nodes = after.tree.nodes
    holders = (nodes.all[piece].parent for piece in nodes.pieces[after.tree.block_pieces[:-1]])
    marked = (isinstance(each, Element) and each.closest(f"[{TARGET}]") for each in holders)
    return after, np.array(
        [isinstance(m, Element) and m.attr(TARGET) == "1" for m in marked], float
    )


def _middle(page: MeasuredPage, content: Flags, random: np.random.Generator) -> Flags:
    """All of the content but its opening, a passage from further on, and perhaps its last block."""
    length = page.blocks.length * content
    before = length.cumsum() - length
    opening, passage = np.exp(random.uniform(np.log(50), np.log(1500), 2))
    inside = np.flatnonzero(content & (before > opening))
    middle = np.zeros(len(content), bool)
    if len(inside):
        middle[inside[0] : inside[-1] + random.integers(2)] = True
        start = before[random.choice(inside)]
        middle &= (before < start) | (before > start + passage)
    return middle


def _furniture(page: MeasuredPage, content: Flags, random: np.random.Generator) -> Flags:
    """A random share of the units that hold no content, large and small."""
    empty = np.flatnonzero(page.sums(content) == 0)
    share = random.choice([0.15, 0.3, 0.5, 0.9])
    return page.blocks_of(empty[random.random(len(empty)) < share])


def _linked_sentences(
    page: Page, target_of: Mapping[Node, float], random: np.random.Generator
) -> Iterator[Node]:
    """Cut some paragraphs to a sentence with links in it, which is content all the same."""
    for paragraph in page.dom.select("p"):
        if len(paragraph) == 0 or target_of.get(paragraph[0], 0) < 0.9 or random.random() > 0.25:
            continue
        words = paragraph.text.split(". ")[0].rstrip(".").split()
        if len(words) < 6:
            continue
        cuts = random.choice(range(1, len(words)), random.choice([2, 4]), replace=False)
        texts = [Text(f" {' '.join(part)}") for part in np.split(words, sorted(cuts))]
        paragraph.clear()
        for index, text in enumerate(texts):
            paragraph.append(Element("a", {"href": "/"}, [text]) if index % 2 else text)
        texts[-1].data += "."
        yield from texts


def _filler(
    page: Page, target_of: Mapping[Node, float], random: np.random.Generator
) -> Iterator[Node]:
    """Say one paragraph over and over, as drafts, logs and test pages do."""
    found = [p for p in page.dom.select("p") if len(p) and target_of.get(p[0], 0) > 0.9]
    if not found:
        return
    model = found[random.integers(len(found))]
    times, numbered = random.choice([1, 1, 3, 20]), random.random() < 0.5
    for number in range(random.integers(2, 40), 0, -1):
        text = Text(f"{model.text[:300]} " * times + (str(number) if numbered else ""))
        model.insert_after(Element("p", {"class": model.attr("class") or ""}, [text]))
        yield text


def _call_replies_comments(page: MeasuredPage, content: Flags) -> None:
    """Many forums give a reply the name that a blog gives to what is not its content."""
    tree = page.tree
    for unit in set(page.block_parent[content & (content.cumsum() > 3)].tolist()):
        if isinstance(element := tree.nodes.all[tree.unit_node[unit]], Element):
            element.attrs["class"] = f"comment {element.attr('class') or ''}"


def _strip_markup(page: Page, random: np.random.Generator) -> None:
    if random.random() < 0.3:
        for element in page.dom.iter_elements(include_self=True):
            for name in ("class", "id", "role", "itemprop", "data-testid", "data-component"):
                element.attrs.pop(name, None)
    if random.random() < 0.2:
        for element in page.dom.select(_SEMANTIC):
            element.tag = "div"
    if random.random() < 0.4:
        page.source.remove("meta, script")
        page.metadata.update(description=None, author=None, site_name=None)  # type: ignore[attr-defined]
