"""The caller's headers: checked on the way in."""

from __future__ import annotations

import base64
import re
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from pagewell.errors import ConfigError
from pagewell.toolkit.urls import credentials_of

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


def basic_auth(url: str) -> dict[str, str]:
    if (credentials := credentials_of(url)) is None:
        return {}
    token = base64.b64encode(b":".join(map(unquote_to_bytes, credentials)))
    return {"authorization": f"Basic {token.decode()}"}
