"""The user's cookies: a store that outlasts calls, and a jar that sends them as a browser does."""

from pagewell.toolkit.cookies.jar import (
    COOKIE_MASK,
    EXPORT_AGAIN,
    CookieSource,
    CookieStore,
    LoginJar,
)
from pagewell.toolkit.cookies.rules import as_text, is_http_only, key_of, make_cookie, same_site

__all__ = [
    "COOKIE_MASK",
    "EXPORT_AGAIN",
    "CookieSource",
    "CookieStore",
    "LoginJar",
    "as_text",
    "is_http_only",
    "key_of",
    "make_cookie",
    "same_site",
]
