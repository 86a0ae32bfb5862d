"""Finds what one `edit_dom` plugin did, by setting the page before it against the page after."""

from __future__ import annotations

from collections import Counter

import attrs
from turbohtml import Element, Text

from pagewell.toolkit.nodes import parent_of, text_nodes
from pagewell.toolkit.tags import UNREAD

_UNREAD_TAGS = frozenset(UNREAD.split(", "))


@attrs.frozen
class Snapshot:
    """A page's texts and elements at one moment."""

    #: Each piece of text that a reader could see, with the element that holds it.
    texts: list[tuple[str, str]]
    #: How many there are of each tag.
    tags: Counter[str]
    #: How many there are of each attribute with its value.
    attributes: Counter[tuple[str, str | None]]

    @classmethod
    def of(cls, dom: Element) -> Snapshot:
        elements = dom.select("*")
        return cls(
            [(text, _holder(node)) for node in text_nodes(dom) if (text := _shown(node))],
            Counter(element.tag for element in elements),
            Counter((name, element.attr(name)) for element in elements for name in element.attrs),
        )


@attrs.frozen
class Edit:
    plugin: str
    #: Runs of text, each with the element where it starts. The longest is first.
    removed: list[tuple[str, str]]
    added: list[tuple[str, str]]
    #: For each tag, how many more elements there are, or fewer.
    tags: dict[str, int]
    #: How many attributes were set or changed.
    attributes: int

    @classmethod
    def between(cls, plugin: str, before: Snapshot, after: Snapshot) -> Edit:
        tags = after.tags.copy()
        tags.subtract(before.tags)
        changed = sorted(filter(tags.get, tags), key=lambda tag: -abs(tags[tag]))
        return cls(
            plugin,
            removed=_only_in(before, after),
            added=_only_in(after, before),
            tags={tag: tags[tag] for tag in changed},
            attributes=(after.attributes - before.attributes).total(),
        )

    @property
    def is_empty(self) -> bool:
        return not (self.removed or self.added or self.tags or self.attributes)


def _only_in(one: Snapshot, other: Snapshot) -> list[tuple[str, str]]:
    """Return the runs of text that `other` lacks. Text that was only split or joined is in both."""
    shared = Counter(text for text, _ in one.texts) & Counter(text for text, _ in other.texts)
    rest = "".join("".join(text.split()) for text, _ in _runs(other, shared.copy()))
    runs = [run for run in _runs(one, shared) if "".join(run[0].split()) not in rest]
    return sorted(runs, key=lambda run: -len(run[0]))


def _runs(snapshot: Snapshot, shared: Counter[str]) -> list[tuple[str, str]]:
    runs: list[list[tuple[str, str]]] = [[]]
    for text, holder in snapshot.texts:
        if shared[text]:
            shared[text] -= 1
            runs.append([])
        else:
            runs[-1].append((text, holder))
    return [(" ".join(text for text, _ in run), run[0][1]) for run in runs if run]


def _shown(node: Text) -> str:
    parent = parent_of(node)
    return "" if parent and parent.tag in _UNREAD_TAGS else " ".join(node.data.split())


def _holder(node: Text) -> str:
    """Name the nearest element with an id or a class."""
    parent = parent_of(node)
    if not (element := parent and (parent.closest("[id], [class]") or parent)):
        return ""
    if identifier := element.attr("id"):
        return f"#{identifier}"
    return ".".join([element.tag, *(element.attr("class") or "").split()[:2]])
