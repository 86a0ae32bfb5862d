"""A URL rewriter: reads a code host's file page from the raw file, which holds all of the code.

If the raw file cannot be had, as in a private repository, the page itself is read.
"""

import re

import attrs

from pagewell import Route, hookimpl

FILE_PAGE = re.compile(r"(?P<repository>/[^/]+/[^/]+)/blob(?P<file>/[^?#]+)")


@attrs.frozen
class RawFiles:
    site: str = "https://github.com"
    raw_site: str = "https://raw.githubusercontent.com"

    name = "raw_files"

    @hookimpl
    def route(self, url: str) -> Route | None:
        if url.startswith(self.site) and (page := FILE_PAGE.match(url, len(self.site))):
            return Route(url=self.raw_site + page["repository"] + page["file"])
        return None
