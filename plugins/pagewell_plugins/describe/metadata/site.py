"""The site's name."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from pagewell_plugins.describe.metadata.stated import Stated
from pagewell_plugins.describe.metadata.text import key

#: What stands between a title's parts. A colon does so too, but only beside the site's name.
SEPARATOR = re.compile(
    r"( (?:[-–—―·•»«›>~/\\♥★‹⋆]|--|::|//|>>|:) | ?[|｜│]+ ?|(?<=[^\x00-\u2e7f])[_-])"
)
_HOST_FILLERS = frozenset({"www", "com", "org", "net", "gov", "edu", "web"})
MAX_NAME_LENGTH = 100


@attrs.frozen
class Site:
    name: str | None
    #: The keys of all that the site goes by: its stated names, and its host's.
    _aliases: frozenset[str]

    @classmethod
    def read(cls, stated: Stated) -> Site:
        labels = (stated.address.hostname or "").removeprefix("www.").split(".")
        hosts = [*labels[:-1], "".join(labels), "".join(labels[-2:]), "".join(labels[:-1])]
        host = cls(None, frozenset(map(key, hosts)) - _HOST_FILLERS - {""})
        # Some templates state the page's own title as the site's name.
        opening, *rest = SEPARATOR.split(stated.title)
        is_headline = len(opening.split()) > 3 and opening == stated.meta("og:title")
        ends_with_host = rest and host.is_mentioned_by(rest[-1])
        is_page = (ends_with_host or (rest and is_headline)) and not host.is_mentioned_by(opening)
        names = [
            name
            for name in _stated_names(stated)
            if len(name) <= MAX_NAME_LENGTH and not (is_page and name in (opening, stated.title))
        ]
        handle = stated.meta("twitter:site") or ""
        leading_parts = [SEPARATOR.split(name)[0] for name in names]
        aliases = frozenset(map(key, {*names, *leading_parts, handle})) - _HOST_FILLERS - {""}
        site = cls(None, host._aliases | aliases)
        name = next((name for name in names if "://" not in name and name[0] != "@"), None)
        return attrs.evolve(site, name=name or site._name_in(stated.title))

    def is_called(self, text: str) -> bool:
        return key(text) in self._aliases

    def is_mentioned_by(self, text: str) -> bool:
        """Whether the text is little more than the site's name, as "The Example Blog" is."""
        text_key = key(text)
        return text_key in self._aliases or any(
            (len(alias) > 3 and alias in text_key and len(text_key) <= len(alias) + 14)
            or (len(text_key) > 3 and alias.startswith(text_key) and 2 * len(text_key) > len(alias))
            for alias in self._aliases
        )

    def _name_in(self, title: str) -> str | None:
        parts = SEPARATOR.split(title)
        ends = (parts[-1], parts[0]) if len(parts) > 1 else ()
        return next((part for part in ends if self.is_called(part)), None)


def _stated_names(stated: Stated) -> Iterator[str]:
    yield from stated.each_meta("og:site_name")
    for site in stated.json_ld.by_type.get("website", ()):
        yield from stated.json_ld.texts(site.get("name"))[:1]
    if publisher := stated.work_text("publisher"):
        yield publisher
    yield from stated.each_meta("application-name", "citation_journal_title")
