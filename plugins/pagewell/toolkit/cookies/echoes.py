"""Tells which cookies hold a login, so that a site that repeats one does not pass it on."""

import re
from collections.abc import Iterable
from http.cookiejar import Cookie
from urllib.parse import quote, unquote

from pagewell.toolkit.cookies.rules import is_http_only
from pagewell.toolkit.secrets import is_secret

_LOGIN_NAME = re.compile(r"sess|auth(?!or)|log(?:ged_?)?in|remember|[cx]srf|token|sid$", re.I)
_SECRET_NAME = re.compile(r"(?:sess(?:ion)?(?:[-_.]?id)?|sid|token|auth|jwt|secret|[cx]srf)$", re.I)
_SHORTEST = 8
# A word, a number, a date or an address may stand in a page by chance.
_PLAIN = re.compile(r"[A-Z]?[a-z]{1,15}|[\d.:/-]{1,19}|\S+(?:@|%40)[\w.-]+|https?(?::|%3A).*")
_RANDOM = re.compile(r"(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16}")


def may_hold_login(cookie: Cookie) -> bool:
    has_login_name = _LOGIN_NAME.search(cookie.name) or is_secret(cookie.name, cookie.value or "")
    return bool(has_login_name) or is_http_only(cookie)


def is_surely_secret(cookie: Cookie) -> bool:
    """Say whether a value is no name or id that the site's pages may have reason to show."""
    value = (cookie.value or "").strip('"')
    is_random = may_hold_login(cookie) and _RANDOM.search(value)
    return bool(is_random or _SECRET_NAME.search(cookie.name)) and not _PLAIN.fullmatch(value)


def spellings(cookies: Iterable[Cookie]) -> list[str]:
    """Return patterns of the cookies' values as a site may write them, the longest first."""
    values = {(cookie.value or "").strip('"') for cookie in cookies}
    values |= {unquote(value) for value in values}
    values = {value for value in values if len(value) >= _SHORTEST}
    return [re.sub(r"\W", _escapes, value) for value in sorted(values, key=len, reverse=True)]


def _escapes(sign: re.Match[str]) -> str:
    """Return a pattern of a sign as it stands in text, a URL, HTML or JSON."""
    code, in_url = ord(sign[0]), quote(sign[0], safe="")
    return rf"(?:&#?\w{{2,6}};|(?i:{re.escape(in_url)}|\\u{code:04x})|\\?{re.escape(sign[0])})"
