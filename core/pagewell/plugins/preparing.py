"""Runs the hooks behind `Page.dom` and `Page.metadata`, whoever made the page."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

import attrs

from pagewell.config import Config
from pagewell.errors import NoContentError
from pagewell.plugins.attempts import Attempts, expect
from pagewell.plugins.plugin import Plugin
from pagewell.plugins.registry import Registry
from pagewell.values import Options

if TYPE_CHECKING:
    from turbohtml import Element

    from pagewell.page import Page

_FIELDS: Any = Mapping
#: The preparer of the call under way, which each new page takes for its own.
current: ContextVar[Preparer | None] = ContextVar("preparer", default=None)


@attrs.frozen
class Preparer:
    """Inside each hook, only the plugins before it apply, so a hook can make pages of its own."""

    registry: Registry
    options: Options
    attempts: Attempts
    editors: list[Plugin]
    describers: list[Plugin]
    #: Edits that failed, and so left the page unlike what the user set up.
    faults: list[str] = attrs.Factory(list)

    @classmethod
    def of(
        cls, registry: Registry, options: Options | None = None, attempts: Attempts | None = None
    ) -> Preparer:
        plugins = registry.implementing("edit_dom"), registry.implementing("describe")
        return cls(registry, options or Options(), attempts or Attempts(registry), *plugins)

    @contextlib.contextmanager
    def in_effect(self) -> Iterator[None]:
        token = current.set(self)
        try:
            yield
        finally:
            current.reset(token)

    def edit_dom(self, dom: Element, page: Page) -> None:
        watchers = self.registry.implementing("watch_edit")
        for place, plugin in enumerate(self.editors):
            earlier = attrs.evolve(self, editors=self.editors[:place])
            clean = functools.partial(earlier.edit_dom, page=page)
            with page.prepared_by(earlier):
                with self.attempts.step(plugin.name, "edit_dom", quiet=True) as step:
                    plugin.call("edit_dom", dom=dom, page=page, clean=clean)
                for watcher in watchers:
                    with self.attempts.step(watcher.name, "watch_edit", quiet=True):
                        watcher.call("watch_edit", name=plugin.name, dom=dom, page=page)
            if step.error and not isinstance(step.error, NoContentError):
                self.faults.append(f"the page was not fully prepared: {step.error.cause}")

    def describe(self, page: Page, fields: dict[str, Any]) -> None:
        for place, plugin in enumerate(self.describers):
            earlier = attrs.evolve(self, describers=self.describers[:place])
            with page.prepared_by(earlier), self.attempts.step(plugin.name, "describe", quiet=True):
                answer = plugin.call("describe", page=page, options=self.options)
                found = expect(answer, _FIELDS) or {}
                fields |= {name: found[name] for name in found if fields.get(name) is None}


def default_preparer() -> Preparer:
    """Return that of the call under way. Outside a call, the installed plugins do the work."""
    return current.get() or Preparer.of(_installed_plugins())


@functools.cache
def _installed_plugins() -> Registry:
    return Registry(Config(), given=(), arguments={}, environ={})
