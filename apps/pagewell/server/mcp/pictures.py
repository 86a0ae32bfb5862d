"""Lets the tool return a picture, which Pagewell otherwise refuses as binary."""

import base64
import re
from typing import ClassVar

from pagewell import Extraction, LimitError, Page, UnsupportedContentError, hookimpl

#: In base64 this is 5 MB, which is the most that some models take.
MOST_BYTES = 3_750_000
#: The key of a result's metadata that holds the picture, in base64.
PICTURE = "picture"
#: How each kind of picture opens, and what a whole one has after that.
_KINDS = {
    "image/png": (rb"\x89PNG\r\n\x1a\n", rb"IEND"),
    "image/jpeg": (rb"\xff\xd8\xff", rb"\xff\xd9"),
    "image/gif": (rb"GIF8[79]a", rb"\0;"),
    "image/webp": (rb"RIFF....WEBP", rb"VP8"),
}


class Pictures:
    """The plugin that takes a PNG, JPEG, GIF or WebP file whole."""

    name: ClassVar[str] = "pictures"
    priority: ClassVar[int] = 595
    # A wildcard stays out of the Accept header, so no server prefers a picture to its page.
    media_types: ClassVar[tuple[str, ...]] = ("image/*",)

    @hookimpl
    def detect_type(self, head: bytes) -> str | None:
        return _kind_of(head)

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        data = page.body
        if isinstance(data, str) or (kind := _kind_of(data)) is None:
            raise UnsupportedContentError(
                f"the content ({page.media_type}) is no PNG, JPEG, GIF or WebP picture"
            )
        if len(data) > MOST_BYTES:
            raise LimitError(
                f"the picture has {len(data):,} bytes, and at most {MOST_BYTES:,} are returned"
            )
        # A model's provider refuses the whole conversation for one broken picture.
        stated_size = int.from_bytes(data[4:8], "little") if kind == "image/webp" else 0
        if len(data) < stated_size or not re.search(_KINDS[kind][1], data):
            raise UnsupportedContentError(f"the picture ({kind}) is damaged: its end is missing")
        return Extraction(
            text=f"A picture ({kind}, {len(data):,} bytes).",
            metadata={PICTURE: base64.b64encode(data).decode(), "no_store": True},
        )


def _kind_of(data: bytes) -> str | None:
    return next((k for k, (start, _) in _KINDS.items() if re.match(start, data, re.DOTALL)), None)
