"""Routes the page that shows a file or a document to the file itself."""

from __future__ import annotations

import re

from pagewell import Route, hookimpl

_GOOGLE = r"(https://docs\.google\.com/{})(?:/u/\d+)?(/d/[\w-]{{10,}})(?:/(?:edit|view|preview))?/?"
_ROUTES = {
    r"(https://github\.com/[^/]+/[^/]+)/blob/([^?#]+)": r"\1/raw/\2",
    # GitLab has many hosts, and only it writes this path.
    r"(https?://[^?#]+/-)/blob/([^?#]+)": r"\1/raw/\2",
    _GOOGLE.format("document"): r"\1\2/export?format=html",
    _GOOGLE.format("presentation"): r"\1\2/export?format=txt",
    _GOOGLE.format("spreadsheets"): r"\1\2/export?format=csv",
}


class Files:
    """Reads GitHub's and GitLab's files raw, and Google's documents from their export."""

    @hookimpl
    def route(self, url: str) -> Route | None:
        address = re.split("[?#]", url)[0]
        for pattern, template in _ROUTES.items():
            if match := re.fullmatch(pattern, address):
                sheet = re.search(r"[?&#](gid=\d+)", url) if "/spreadsheets/" in address else None
                return Route(url=match.expand(template) + (f"&{sheet[1]}" if sheet else ""))
        return None
