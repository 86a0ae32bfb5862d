"""Reads OpenAPI and Swagger descriptions, and the pages of viewers such as Swagger UI and Redoc."""

from __future__ import annotations

import html
from collections.abc import Mapping
from typing import Any, ClassVar

import attrs

from pagewell import HTML_TYPES, Extraction, LimitError, Page, Request, Verdict, hookimpl
from pagewell.toolkit.media import media_type_of
from pagewell.toolkit.secrets import mask_url
from pagewell.toolkit.text import decode
from pagewell_plugins.formats.openapi.detection import (
    looks_like_spec,
    mentions_viewer,
    opens_sorted_spec,
)

_JSON, _YAML = "application/json", "application/yaml"
_TEXT_LABELS = (_JSON, _YAML, "application/x-yaml", "text/yaml", "text/plain")


@attrs.frozen
class OpenApi:
    """An API's operations, from its OpenAPI description."""

    priority: ClassVar[int] = 585
    media_types: ClassVar[tuple[str, ...]] = (
        *HTML_TYPES,
        "*/*json",
        "*/*yaml",
        "*/*script",
        "text/*",
    )

    @hookimpl
    def detect_type(self, head: bytes, headers: Mapping[str, str]) -> str | None:
        label = headers.get("content-type", "")
        if head.lstrip().startswith(b"<") or (kind := media_type_of(label)).endswith("json"):
            return None
        text = decode(head, label)
        # Under these labels `extract` sees the whole text, so there is no need to guess.
        is_likely = kind not in _TEXT_LABELS and opens_sorted_spec(text)
        if is_likely or "openapi" in kind or looks_like_spec(text):
            return _JSON if text.lstrip().startswith("{") else _YAML
        return None

    @hookimpl
    async def fetch_parts(self, page: Page, request: Request) -> Page | None:
        if request.options.selector or not mentions_viewer(page):
            return None
        from pagewell_plugins.formats.openapi.following import with_description

        return await with_description(page, request)

    @hookimpl
    def extract(self, page: Page) -> Extraction | None:
        if mentions_viewer(page):
            return _of_viewer(page)
        return (
            _of_file(page.text, page) if not page.is_html and looks_like_spec(page.text) else None
        )

    @hookimpl
    def classify_quality(self, extraction: Extraction, page: Page) -> Verdict | None:
        if page.is_html and "openapi_version" in extraction.metadata:
            return Verdict("high", "the viewer's API description was read")
        if extraction.exact or not mentions_viewer(page):
            return None
        from pagewell_plugins.formats.openapi.viewers import text_beside_viewer

        if text_beside_viewer(page) is None:
            return None
        reason = page.doubt or "the page is a viewer of an API description, which was not read"
        return Verdict("low", reason, page_at_fault=True)


def _of_file(text: str, page: Page, preface: str = "") -> Extraction | None:
    from pagewell_plugins.formats.openapi.loading import load
    from pagewell_plugins.formats.openapi.viewers import is_spec

    try:
        spec = load(text)
        return _laid_out(spec, page, preface) if is_spec(spec) else None
    except (ValueError, LimitError) as error:
        doubt = f"the API description cannot be laid out ({error}), so this is its source"
        return Extraction(text=text, doubt=doubt, exact=True)


def _of_viewer(page: Page) -> Extraction | None:
    from pagewell.toolkit.prose import escaped
    from pagewell_plugins.formats.openapi import viewers

    if (text := viewers.text_beside_viewer(page)) is None:
        return None
    preface = f"<p>{escaped(text)}</p>"
    if not isinstance(page, viewers.ViewerPage):
        spec = viewers.leads_in_page(page).spec
        return _laid_out(spec, page, preface) if spec else None
    if (url := page.description.url) and url != page.url:
        preface += f"<p>Read from {_link(url, 'the OpenAPI file')}.</p>"
    if links := [_link(url, name) for url, name in page.others.items()]:
        preface += f"<p>The page also offers: {', '.join(links)}.</p>"
    return _of_file(page.description.text, page, preface)


def _link(url: str, words: str) -> str:
    return f'<a href="{html.escape(mask_url(url))}">{html.escape(words)}</a>'


def _laid_out(spec: dict[str, Any], page: Page, preface: str = "") -> Extraction:
    from pagewell_plugins.formats.openapi.sections import Layout

    try:
        return Layout(spec, page).extraction(preface)
    except RecursionError:
        raise ValueError("it nests too deeply") from None
