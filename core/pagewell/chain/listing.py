"""Gets the URLs that a page holds, and reads a reply as a list instead of extracting it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

import attrs

from pagewell.chain.attempts import Attempts
from pagewell.errors import ConfigError, NoContentError, PluginError
from pagewell.hookspecs import hookimpl
from pagewell.page import Page
from pagewell.plugins import Registry
from pagewell.toolkit.media import HTML_TYPES
from pagewell.values import Extraction, ListUrl

_LIST_HOOKS = {"fetch", "check_url", "explain_status", "find_redirect", "list_urls"}


def listed(registry: Registry, page: Page, attempts: Attempts) -> dict[str, list[str]]:
    """Return the first answer of the `list_urls` hooks, as fields for a result's metadata."""
    for plugin in registry.implementing("list_urls"):
        with attempts.step(plugin.name, "list_urls", quiet=True):
            if (answer := plugin.call("list_urls", page=page)) is not None:
                return _as_fields(answer)
    return _as_fields(())


def _as_fields(answer: Iterable[str]) -> dict[str, list[str]]:
    urls = dict.fromkeys(answer)
    return {
        "urls": [str(url) for url in urls if not isinstance(url, ListUrl)],
        "lists": [str(url) for url in urls if isinstance(url, ListUrl)],
    }


def for_lists(registry: Registry) -> Registry:
    """Return plugins that download anything, under the usual checks, and only list its URLs."""
    return registry.narrowed(
        lambda plugin, hook: hook in _LIST_HOOKS and (hook != "fetch" or plugin.direct),
        _ListReader(registry),
    )


@attrs.frozen
class _ListReader:
    _registry: Registry

    name: ClassVar[str] = "list"
    media_types: ClassVar[tuple[str, ...]] = (*HTML_TYPES, "*/*")

    @hookimpl
    def extract(self, page: Page) -> Extraction:
        known, attempts = {"list_name": page.url}, Attempts(self._registry)
        given = Page(page.url, page.body, page.content_type, known=known, limits=page.limits)
        try:
            fields = listed(self._registry, given, attempts)
        except ConfigError as error:  # the fault is the site's, so it must not end a batch
            raise NoContentError(error.message) from None
        if attempts.steps:  # a later plugin's reading, as plain text perhaps, would be nonsense
            raise PluginError(str(attempts.steps[0]["reason"]))
        return Extraction(text=f"{len(fields['urls'])} URLs", metadata=fields)

    @hookimpl
    def render(self, extraction: Extraction) -> str:
        return extraction.text
