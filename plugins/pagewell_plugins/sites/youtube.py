"""Reads a YouTube video's description, which is only in the data of its player."""

from __future__ import annotations

import json
import re

from turbohtml import Element

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.nodes import make

_VIDEO = re.compile(r"https://(?:www\.|m\.)?youtube\.com/(?:watch|shorts/|live/)")
_PLAYER = re.compile(r"ytInitialPlayerResponse\s*=\s*(?=\{)")


class YouTube:
    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if not _VIDEO.match(page.url or "") or not (start := _PLAYER.search(page.text)):
            return None
        player, _ = json.JSONDecoder().raw_decode(page.text, start.end())
        if "title" not in (video := player.get("videoDetails", {})):
            return None
        listing = player.get("microformat", {}).get("playerMicroformatRenderer", {})
        author, published = video.get("author"), listing.get("publishDate", "")[:10]
        views = video.get("viewCount") and f"{video['viewCount']} views"
        lines = [" · ".join(filter(None, (author, published, views)))]
        lines += video.get("shortDescription", "").splitlines()
        content = [make("h1", video["title"]), *(make("p", line) for line in lines)]
        metadata = {"title": video["title"], "author": author, "published": published}
        return Extraction(Element("div", None, content), exact=True, metadata=metadata)
