"""Sorts a page's links by where they lead."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple, cast

import numpy as np
from turbohtml import Element

from pagewell_plugins.extract.learned.arrays import Flags, prefix_sums
from pagewell_plugins.extract.learned.units import UnitTree, tag_table

_LINK = tag_table("a")
_MAX_ADDRESS = 200
# Both are matched against all addresses at once, each written after a NUL and a slash.
# The parser leaves no NUL in an attribute.
_DESTINATION = re.compile(r"\0/(#|(?:https?:)?//[^/\0]*|)")
_PROFILE = re.compile(r"/(?:(?:u|users?|members?|memberlist|profiles?|people)[/.?]|[@~])")
#: The addresses in a page tell what kind of site it belongs to.
_SITE_WORDS = (
    ("forum", "thread", "bbs", "communit"),
    ("topic", "discuss", "question", "/t/"),
    ("product", "shop", "collections"),
    ("/blog", "/news", "/tag/", "/20"),
)
#: A host with this share of the links is taken for the page's own.
_OWN_HOST_SHARE = 0.2


class Links(NamedTuple):
    #: Which blocks have a link of each kind.
    within_page: Flags
    to_other_site: Flags
    to_profile: Flags
    #: How often the addresses have the words of each of `_SITE_WORDS`, for each link.
    site_words: list[float]


def links_of(tree: UnitTree) -> Links:
    is_link = _LINK[tree.element_tag]
    links = cast("list[Element]", [tree.nodes.all[n] for n in tree.elements[is_link].tolist()])
    addresses = [(link.attr("href") or "")[:_MAX_ADDRESS] for link in links]
    joined = "\0/".join(["", *addresses])
    starts = prefix_sums(np.fromiter(map(len, addresses), np.intp, len(links)) + 2)
    destinations = _DESTINATION.findall(joined)
    rare = _OWN_HOST_SHARE * len(links)
    others = {host for host, n in Counter(destinations).items() if len(host) > 1 and n < rare}
    profiles = [match.start() for match in _PROFILE.finditer(joined)]
    units = tree.element_unit[is_link]
    return Links(
        tree.blocks_of(units[np.fromiter(map("#".__eq__, destinations), bool)]),
        tree.blocks_of(units[np.fromiter(map(others.__contains__, destinations), bool)]),
        tree.blocks_of(units[starts.searchsorted(profiles, "right") - 1]),
        [sum(map(joined.count, words)) / (len(links) + 10) for words in _SITE_WORDS],
    )
