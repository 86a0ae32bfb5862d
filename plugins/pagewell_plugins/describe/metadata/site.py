"""The site's name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from pagewell_plugins.describe.metadata.stated import Stated
from pagewell_plugins.describe.metadata.text import key

#: What stands between a title's parts. A colon does so too, but only beside the site's name.
SEPARATOR = re.compile(
    r"( (?:[-–—―·•»«›>~/\\♥★‹⋆]|--|::|//|>>|:) | ?[|｜│]+ ?|(?<=[^\x00-\u2e7f])[_-])"
)
_NO_NAMES = frozenset({"", "www", "com", "org", "net", "gov", "edu", "web"})
MAX_NAME_LENGTH = 100


class Site:
    def __init__(self, stated: Stated) -> None:
        labels = (stated.address.hostname or "").removeprefix("www.").split(".")
        hosts = [*labels[:-1], "".join(labels), "".join(labels[-2:]), "".join(labels[:-1])]
        #: The keys of all that the site goes by: its host's names, and then its stated ones.
        self._aliases = set(map(key, hosts)) - _NO_NAMES
        # Some templates state the page's own title as the site's name.
        opening, *rest = SEPARATOR.split(stated.title)
        is_headline = len(opening.split()) > 3 and opening == stated.meta("og:title")
        is_page = rest and (is_headline or self.is_mentioned_by(rest[-1]))
        own = (opening, stated.title) if is_page and not self.is_mentioned_by(opening) else ()
        names = [n for n in _stated_names(stated) if len(n) <= MAX_NAME_LENGTH and n not in own]
        leading_parts = [SEPARATOR.split(name)[0] for name in names]
        handle = stated.meta("twitter:site") or ""
        self._aliases |= set(map(key, {*names, *leading_parts, handle})) - _NO_NAMES
        names = [name for name in names if "://" not in name and name[0] != "@"]
        names += filter(self.is_called, (rest[-1], opening) if rest else ())
        self.name = next(iter(names), None)

    def is_called(self, text: str) -> bool:
        return key(text) in self._aliases

    def is_mentioned_by(self, text: str) -> bool:
        """Say whether the text is little more than the site's name, as "The Example Blog" is."""
        text_key = key(text)
        return text_key in self._aliases or any(
            (len(alias) > 3 and alias in text_key and len(text_key) <= len(alias) + 14)
            or (len(text_key) > 3 and alias.startswith(text_key) and 2 * len(text_key) > len(alias))
            for alias in self._aliases
        )


def _stated_names(stated: Stated) -> Iterator[str]:
    yield from stated.each_meta("og:site_name")
    for site in stated.json_ld.by_type.get("website", ()):
        yield from stated.json_ld.texts(site.get("name"))[:1]
    if publisher := stated.work_text("publisher"):
        yield publisher
    yield from stated.each_meta("application-name", "citation_journal_title")
