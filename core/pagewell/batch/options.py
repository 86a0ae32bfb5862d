"""What a batch can be told, and its defaults."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from typing import Any, TypedDict

import attrs

from pagewell import ConfigError, Format


class BatchOptions(TypedDict, total=False):
    """The keywords of `fetch_many`. Those of the first group are as in `fetch_content`."""

    timeout: float
    proxy: str | None
    strategy: str
    format: Format
    #: Sent to the origin of every URL in the batch.
    headers: Mapping[str, str] | None
    links: bool
    images: bool
    comments: bool
    selector: str | None
    #: Whether to obey robots.txt, which a batch does by default.
    robots: bool | None

    #: Pages under way at once. On a cluster, for each worker.
    concurrency: int
    #: Pages under way at once on one host.
    per_host: int
    #: Seconds between the starts of two pages on one host.
    delay: float
    #: The longest pause that a site can ask for. Past it, the site's URLs fail instead of waiting.
    max_wait: float
    #: Processes that extract. By default, one for each core. With 0, threads do.
    processes: int | None
    #: The address of a Dask scheduler to run on.
    scheduler: str | None


_CONTENT_DEFAULTS = {
    "strategy": "auto",
    "format": "markdown",
    "links": True,
    "images": True,
    "comments": False,
    "selector": None,
}


def _at_least(minimum: float, *, whole: bool = False) -> Any:
    def check(settings: object, field: attrs.Attribute[Any], value: Any) -> None:
        typed = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
        if not typed or not minimum <= value < math.inf:
            kind = "a whole number" if whole else "a number of seconds"
            raise ConfigError(f"{field.name} must be {kind}, {minimum:g} or more, not {value!r}")

    return check


@attrs.frozen(kw_only=True)
class Settings:
    """`BatchOptions`, checked and with the defaults filled in."""

    content: Mapping[str, Any] = _CONTENT_DEFAULTS
    timeout: float = attrs.field(default=30.0, validator=_at_least(0.001))
    proxy: str | None = attrs.field(default=None, repr=False)
    headers: Mapping[str, str] | None = attrs.field(default=None, repr=False)
    robots: bool | None = True
    concurrency: int = attrs.field(default=64, validator=_at_least(1, whole=True))
    per_host: int = attrs.field(default=2, validator=_at_least(1, whole=True))
    delay: float = attrs.field(default=0.25, validator=_at_least(0))
    max_wait: float = attrs.field(default=120.0, validator=_at_least(0))
    processes: int | None = attrs.field(
        default=None, validator=attrs.validators.optional(_at_least(0, whole=True))
    )
    scheduler: str | None = attrs.field(default=None, repr=False)

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Settings:
        if unknown := options.keys() - BatchOptions.__optional_keys__:
            known = ", ".join(sorted(BatchOptions.__optional_keys__))
            raise ConfigError(f"unknown batch option {min(unknown)!r}. The options are {known}")
        rest = dict(options)
        content = {name: rest.pop(name, default) for name, default in _CONTENT_DEFAULTS.items()}
        return cls(content=content, **rest)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
