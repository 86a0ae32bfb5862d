"""Reads cookies from a Netscape file, a Playwright storage state or an extension's JSON list.

An error names the place of a fault, and quotes nothing from the file.
"""

import json
import math
import re
from collections.abc import Callable, Iterable
from http.cookiejar import Cookie
from typing import Any

from pagewell.toolkit.cookies import make_cookie

_HTTP_ONLY = "#HttpOnly_"
_TITLE = re.compile(r"[\w ]*cookie file", re.IGNORECASE)
_FIELDS = "domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value"
_WITH_TABS = re.compile(
    r"([^\t]*)\t *(TRUE|FALSE) *\t([^\t]*)\t *(TRUE|FALSE) *\t([^\t]*)\t([^\t]*)(?:\t(.*))?", re.I
)
# Editors and terminals turn tabs into spaces, and an empty field then leaves no trace.
_WITH_SPACES = re.compile(
    r"(\S+)\s+(TRUE|FALSE)\s+(/\S*)\s+(TRUE|FALSE)\s+(?:(-?[\d.]+)\s+)?(\S+)(?:\s+(.*))?", re.I
)
# wget writes the port, which browsers ignore.
_PORT = re.compile(r"^([^:]+|\[.+\]):\d+$")
_SAME_SITE = {"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}


def read_cookies(text: str) -> list[Cookie]:
    """Return a file's cookies, expired ones included, or raise `ValueError`."""
    if text.startswith("SQLite format"):
        raise ValueError("this is a browser's own database; export its cookies as cookies.txt")
    if re.match(r"\s*(?:\{|\[\s*[{\]])", text):
        cookies = _read_each("cookie", _json_entries(text), _from_json)
    else:
        cookies = _read_each("line", re.split(r"\r\n?|\n", text), _from_line)
    if not cookies:
        raise ValueError("the file holds no cookies; log in, and export them again")
    return cookies


def _read_each(
    unit: str, entries: Iterable[Any], read: Callable[[Any], Cookie | None]
) -> list[Cookie]:
    cookies = []
    for number, entry in enumerate(entries, 1):
        try:
            cookies.append(read(entry))
        except ValueError as error:
            raise ValueError(f"{unit} {number}: {error}") from None
    return [cookie for cookie in cookies if cookie]


def _from_line(line: str) -> Cookie | None:
    line = line.lstrip(" \ufeff")
    bare = line.removeprefix(_HTTP_ONLY)
    if not bare.strip() or bare.lstrip().startswith("#") or _TITLE.fullmatch(bare.strip()):
        return None
    if not (fields := _WITH_TABS.fullmatch(bare) or _WITH_SPACES.fullmatch(bare.strip())):
        raise ValueError(f"not a cookie in the Netscape format, whose fields are {_FIELDS}")
    domain, shared, path, secure, expiry, name, value = map(str.strip, fields.groups(""))
    if not domain:  # the cookie of a local file
        return None
    domain = _PORT.sub(r"\1", domain)
    return make_cookie(
        # Some exporters mark a cookie for subdomains by the dot alone, and some by the flag alone.
        f".{domain.removeprefix('.')}" if shared.upper() == "TRUE" else domain,
        name,
        value,
        path=path,
        secure=secure.upper() == "TRUE",
        expires=_expiry(expiry),
        http_only=bare != line,
    )


def _json_entries(text: str) -> list[Any]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        data = None
    entries = data.get("cookies") if isinstance(data, dict) else data
    if not isinstance(entries, list):
        raise ValueError('this JSON has no list of "cookies", as a Playwright storage state has')
    return entries


def _from_json(entry: Any) -> Cookie | None:
    for field in ("domain", "name", "value"):
        if not isinstance(entry, dict) or not isinstance(entry.get(field), str):
            raise ValueError(f'its "{field}" is missing, or is not text')
    domain = entry["domain"]
    if not domain or _is_for_another_sites_frame(entry):
        return None
    if isinstance(host_only := entry.get("hostOnly"), bool):
        domain = ("" if host_only else ".") + domain.removeprefix(".")
    expiry = entry.get("expires") or entry.get("expirationDate") or entry.get("expiry")
    return make_cookie(
        domain,
        entry["name"],
        entry["value"],
        path=str(entry.get("path") or "/"),
        secure=_is_set(entry.get("secure")),
        expires=_expiry(expiry),
        http_only=_is_set(entry.get("httpOnly")),
        same_site=_SAME_SITE.get(str(entry.get("sameSite") or "").lower()),
    )


def _is_for_another_sites_frame(entry: dict[str, Any]) -> bool:
    """Say whether a browser sends this partitioned cookie only from within another site."""
    key = entry.get("partitionKey")
    site = key.get("topLevelSite") if isinstance(key, dict) else key
    return bool(site) and not f".{entry['domain']}".endswith(f".{str(site).rpartition('/')[2]}")


def _is_set(flag: object) -> bool:
    return str(flag).lower() in ("true", "1")


def _expiry(given: Any) -> float | None:
    """Return a time, or None for a session's cookie, which exporters write as nothing, 0 or -1."""
    try:
        seconds = float(given or 0)
    except (ValueError, TypeError, OverflowError):
        seconds = math.nan
    if not math.isfinite(seconds):
        raise ValueError("its expiry is not a number of seconds since 1970")
    return seconds if seconds > 0 else None
