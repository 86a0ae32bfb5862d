"""Reads OpenAPI and Swagger descriptions, and the pages of viewers such as Swagger UI and Redoc."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

from pagewell import HTML_TYPES, Extraction, LimitError, Page, Verdict, hookimpl
from pagewell.toolkit.media import media_type_of
from pagewell.toolkit.text import decode
from pagewell_plugins.formats.openapi.detection import (
    mentions_viewer,
    opens_like_spec,
    states_version,
)

_JSON, _YAML = "application/json", "application/yaml"
_TEXT_LABELS = (_JSON, _YAML, "application/x-yaml", "text/yaml", "text/plain")


@attrs.frozen
class OpenApi:
    """An API's operations, from its OpenAPI description."""

    priority: ClassVar[int] = 585
    media_types: ClassVar[tuple[str, ...]] = (*HTML_TYPES, "*/*json", "*/*yaml", "text/*")

    @hookimpl
    def detect_type(self, head: bytes, headers: Mapping[str, str]) -> str | None:
        label = headers.get("content-type", "")
        if head.lstrip().startswith(b"<") or (kind := media_type_of(label)).endswith("json"):
            return None
        text = decode(head, label)
        # The version may come last, so these labels are taken at their word.
        is_likely = "openapi" in kind or (kind not in _TEXT_LABELS and "#/" in text)
        if opens_like_spec(text) and (is_likely or states_version(text)):
            return _JSON if text.lstrip().startswith("{") else _YAML
        return None

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if mentions_viewer(page):
            return _of_viewer(page)
        is_likely = not page.is_html and opens_like_spec(page.text) and states_version(page.text)
        return _of_file(page) if is_likely else None

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if page.is_html and "openapi_version" in extraction.metadata:
            return Verdict("high", "the viewer's API description was read")
        if extraction.exact or not mentions_viewer(page):
            return None
        from pagewell_plugins.formats.openapi.viewers import is_viewer

        if not is_viewer(page):
            return None
        reason = page.doubt or "the page is a viewer of an API description, which was not read"
        return Verdict("low", reason, page_at_fault=True)


def _of_file(page: Page) -> Extraction | None:
    from pagewell_plugins.formats.openapi.loading import load
    from pagewell_plugins.formats.openapi.viewers import is_spec

    try:
        spec = load(page.text)
        return _laid_out(spec, page) if is_spec(spec) else None
    except (ValueError, LimitError) as error:
        doubt = f"the API description cannot be laid out ({error}), so this is its source"
        return Extraction(text=page.text, doubt=doubt)


def _of_viewer(page: Page) -> Extraction | None:
    from pagewell_plugins.formats.openapi.viewers import is_viewer, leads_in_page

    spec = leads_in_page(page).spec if is_viewer(page) else None
    return _laid_out(spec, page) if spec else None


def _laid_out(spec: dict[str, Any], page: Page) -> Extraction:
    from pagewell_plugins.formats.openapi.sections import Layout

    try:
        return Layout(spec, page).extraction()
    except RecursionError:
        raise ValueError("it nests too deeply") from None
