"""The caller's headers: checked on the way in."""

from __future__ import annotations

import re
from collections.abc import Mapping

from pagewell.errors import ConfigError, FetchError
from pagewell.toolkit.secrets import mask_url
from pagewell.toolkit.urls import normalize_url

_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]")
# These frame the request: set by a caller, they could smuggle a second one.
_FRAMING = {"host", "content-length", "transfer-encoding", "upgrade"}


def checked_headers(headers: Mapping[str, str] | None) -> dict[str, str]:
    """Return headers with names in lower case, refusing any that could inject another."""
    if not isinstance(headers, Mapping | None):
        raise ConfigError("headers must be a mapping of names to values")
    checked = {}
    for name, value in (headers or {}).items():
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise ConfigError("a header's name may hold only letters, digits and dashes")
        if not isinstance(value, str) or _CONTROL.search(value.strip()):
            raise ConfigError(f"the header {name} must be text without line breaks or controls")
        if name.lower() in _FRAMING:
            raise ConfigError(f"the header {name} cannot be set")
        checked[name.lower()] = value.strip()
    return checked


def site_headers(tables: Mapping[str, Mapping[str, str]]) -> dict[str, dict[str, str]]:
    """Check `[network.headers]`, and name each site by its origin. A bare host means https."""
    sites: dict[str, dict[str, str]] = {}
    for site, headers in tables.items():
        try:
            origin = normalize_url(site if "://" in site else f"https://{site}")
            if not re.fullmatch(r"https?://[^/@*]+/", origin):
                raise ConfigError("name one host, with no path, wildcard or credentials")
            sites.setdefault(origin, {}).update(checked_headers(headers))
        except FetchError as error:
            raise ConfigError(f"network.headers.{mask_url(site)!r}: {error.message}") from None
    return sites
