"""Reads Jupyter notebooks as their Markdown, code and textual outputs."""

import json
import re
from collections.abc import Mapping
from typing import ClassVar

import attrs

from pagewell import Extraction, Page, hookimpl
from pagewell.toolkit.text import decode

_TYPE = "application/x-ipynb+json"
_OPENING = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:')
#: A long `metadata` may come first, and fill all that `detect_type` is shown.
_OWN_KEY = re.compile(r'"(?:cell_type|nbformat|kernelspec|language_info|colab)"\s*:')


@attrs.frozen
class Notebook:
    """The cells of a Jupyter notebook, without its pictures' data."""

    priority: ClassVar[int] = 580
    media_types: ClassVar[tuple[str, ...]] = (_TYPE,)

    @hookimpl
    def detect_type(self, head: bytes, url: str | None, headers: Mapping[str, str]) -> str | None:
        if b"{" not in head[:40]:
            return None
        text = decode(head, headers.get("content-type", ""))
        is_named = (url or "").partition("?")[0].endswith(".ipynb")
        return _TYPE if _OPENING.match(text) and (is_named or _OWN_KEY.search(text)) else None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        from pagewell.toolkit.prose import without_base64
        from pagewell_plugins.formats.notebook.cells import to_extraction, without_files

        try:
            return to_extraction(json.loads(page.text, strict=False), page)
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            fault = error if isinstance(error, ValueError) else "a value has the wrong shape"
            doubt = f"the notebook is damaged ({fault}), so this is its source"
            return Extraction(text=without_files(without_base64(page.text)), doubt=doubt)
