"""What a batch can be told, and its defaults."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import attrs

from pagewell import ConfigError, ContentOptions, Fetch, RequestOptions
from pagewell.batch.rows import site_of
from pagewell.toolkit.secrets import is_secret


class BatchOptions(RequestOptions, total=False):
    """The keywords of `fetch_many`. Those of the first group are as in `fetch_content`."""

    timeout: float
    proxy: str | None
    strategy: str
    format: str

    #: Pages under way at once. On a cluster, for each worker.
    concurrency: int
    #: Pages under way at once on one host.
    per_host: int
    #: Seconds between the starts of two pages on one host.
    delay: float
    #: The longest wait for a site that fails or asks for a pause. Past it, its URLs are postponed.
    max_wait: float
    #: Processes that extract. By default, one for each core. With 0, threads do.
    processes: int | None
    #: The address of a Dask scheduler to run on.
    scheduler: str | None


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

    #: The keywords that are passed on to `fetch_content`.
    call: Mapping[str, Any] = attrs.field(repr=False)
    timeout: float = attrs.field(default=30.0, validator=_at_least(0.001))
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
        own = {name: options[name] for name in options if name in attrs.fields_dict(cls)}
        return cls(call={name: options[name] for name in options if name not in own}, **own)

    @property
    def content(self) -> dict[str, Any]:
        """The keywords that are passed on to `extract_content`."""
        names = {"strategy", "format", *ContentOptions.__optional_keys__}
        return {name: value for name, value in self.call.items() if name in names}


def can_obey_robots(fetcher: Fetch) -> bool:
    """Say whether the check is enabled. A batch then obeys robots.txt unless it is told not to."""
    return any("robots" in plugin.takes for plugin in fetcher.plugins)


def credential_headers(headers: object) -> list[str]:
    """Return the names of the headers that must not go to a second site."""
    return [
        name
        for name, value in (headers.items() if isinstance(headers, Mapping) else ())
        if str(name).lower().endswith("cookie") or is_secret(str(name), str(value))
    ]


class OneSite:
    """Refuses a second site, if the batch's headers hold credentials."""

    def __init__(self, settings: Settings) -> None:
        self._credentials = credential_headers(settings.call.get("headers"))
        self._site: str | None = None

    def check(self, job: object) -> None:
        if self._credentials and isinstance(job, str) and (site := site_of(job)):
            self._site = self._site or site
            if site != self._site:
                raise ConfigError(
                    f"the header {self._credentials[0]} would go to both {self._site} and {site}. "
                    "Give each site its own under [network.headers] in the config, use --cookies, "
                    "or list one site"
                )
