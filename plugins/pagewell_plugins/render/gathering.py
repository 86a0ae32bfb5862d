"""Bring an extractor's elements, from any of three libraries, into one tree."""

from __future__ import annotations

import copy
import html
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import turbohtml
from turbohtml import Document, Element, Node

from pagewell.toolkit.tags import BLOCK_TAGS

#: What each loose part needs around it.
_CONTAINERS = {"li": "ul", "dt": "dl", "dd": "dl"} | dict.fromkeys(
    ("tr", "thead", "tbody", "tfoot"), "table"
)
_PLAIN_BLOCKS = frozenset({"td", "th", "body", "html", "caption"})


def gather(chosen: Sequence[Any]) -> Element:
    """Return one `div` that holds a copy of each, once and in a block of its own."""
    parts = [(each, list(_ancestors(each))) for each in {_key(e): e for e in chosen}.values()]
    keys = {_key(each) for each, _ in parts}
    parts = [part for part in parts if keys.isdisjoint(map(_key, part[1]))]
    if len(parts) == 1 and isinstance(only := parts[0][0], Element) and only.tag == "body":
        root = copy.deepcopy(only)
        root.tag = "div"
        return root
    root = Element("div")
    holder, previous = root, None
    for each, ancestors in parts:
        names = [_name(ancestor) for ancestor in ancestors]
        if container := _CONTAINERS.get(_name(each)):
            container = "ol" if container == "ul" and names[:1] == ["ol"] else container
            origin = _key(ancestors[names.index(container)]) if container in names else None
            if (container, origin) != previous:
                root.append(holder := Element(container))
            holder.extend(_nodes(each))
            previous = (container, origin)
        else:
            root.extend(_as_blocks(_nodes(each), "pre" if "pre" in names else "div"))
            previous = None
    return root


def _as_blocks(nodes: list[Node], wrapper: str) -> list[Node]:
    if len(nodes) == 1 and isinstance(only := nodes[0], Element):
        if only.tag in _PLAIN_BLOCKS:
            only.tag = "div"
        if only.tag in BLOCK_TAGS:
            return nodes
    return [Element(wrapper, None, nodes)]


def _nodes(each: Any) -> list[Node]:
    if isinstance(each, Document):
        return [copy.deepcopy(body) for body in each.select("body")]
    if isinstance(each, Node):
        return [copy.deepcopy(each)]
    if _is_lxml(each):
        import lxml.html

        markup = lxml.html.tostring(each, encoding="unicode", with_tail=False)
    else:
        markup = html.escape(each) if isinstance(each, str) else str(each)
    # Outside a table, the parser would drop the tags of rows and cells.
    name = _name(each)
    contexts = {"td": "tr", "th": "tr", "tr": "tbody", "caption": "table"}
    context = contexts.get(name) or _CONTAINERS.get(name, "div")
    return list(turbohtml.parse_fragment(markup, context, positions=False).children)


def _is_lxml(each: Any) -> bool:
    return hasattr(type(each), "iterancestors")


def _key(each: Any) -> Hashable:
    # BeautifulSoup calls two tags equal if they look alike.
    return each if isinstance(each, Node) else id(each)


def _name(each: Any) -> str:
    return str(getattr(each, "tag" if isinstance(each, Node) or _is_lxml(each) else "name", ""))


def _ancestors(each: Any) -> Iterator[Any]:
    if isinstance(each, Node):
        return each.ancestors
    return iter(each.iterancestors() if _is_lxml(each) else getattr(each, "parents", ()))
