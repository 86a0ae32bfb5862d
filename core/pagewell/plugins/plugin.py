"""One plugin as the chain sees it, and as users see it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import attrs

from pagewell.toolkit.media import HTML_TYPES
from pagewell.toolkit.threads import checkpoint

if TYPE_CHECKING:
    import pluggy

DEFAULT_PRIORITY = 500

State: TypeAlias = Literal["active", "on request", "off", "disabled", "unconfigured", "broken"]


@attrs.frozen(kw_only=True)
class PluginInfo:
    """A row of `Fetch.plugins`."""

    name: str
    state: State
    #: Why the plugin is not simply active, and how to change that.
    reason: str | None = None
    #: None for a plugin that was not imported.
    priority: float | None = None
    hooks: tuple[str, ...] = ()
    media_types: tuple[str, ...] = ()
    #: The options of a call that it carries out.
    takes: tuple[str, ...] = ()
    #: The hooks for which it goes before, or after, the others whatever its priority.
    tryfirst: tuple[str, ...] = ()
    trylast: tuple[str, ...] = ()
    #: What looks like a mistake in it, such as a misspelt attribute.
    warnings: tuple[str, ...] = ()
    #: The distribution or the file that provides it. None for an object passed to `Fetch`.
    distribution: str | None = None
    version: str | None = None

    def place_in(self, hook: str) -> int:
        """Return a key that puts plugins, already sorted by priority, in order for one hook."""
        return (hook in self.trylast) - (hook in self.tryfirst)


@attrs.frozen(eq=False)
class Plugin:
    """A plugin that is ready to be called."""

    info: PluginInfo
    instance: object = attrs.field(repr=False)
    implementations: Mapping[str, pluggy.HookImpl] = attrs.field(repr=False)

    @property
    def name(self) -> str:
        return self.info.name

    @property
    def direct(self) -> bool:
        """Whether this fetcher only calls `request.download`, and so returns what the site sent."""
        return bool(getattr(self.instance, "direct", False))

    @property
    def formats(self) -> tuple[str, ...]:
        return _as_tuple(getattr(self.instance, "formats", ()))

    def writes(self, format: str) -> bool:
        """Say whether to ask this renderer for a format. One that lists none is always asked."""
        return not self.formats or format in self.formats

    def call(self, hook: str, /, **offered: Any) -> Any:
        checkpoint()
        implementation = self.implementations[hook]
        wanted = (*implementation.argnames, *implementation.kwargnames)
        return implementation.function(
            **{name: offered[name] for name in wanted if name in offered}
        )


def media_types_of(plugin: object) -> tuple[str, ...]:
    return tuple(name.lower() for name in _as_tuple(getattr(plugin, "media_types", HTML_TYPES)))


def _as_tuple(declared: str | Iterable[str]) -> tuple[str, ...]:
    return (declared,) if isinstance(declared, str) else tuple(declared)
