"""A browser's rules for cookies, where those of `http.cookiejar` are laxer.

As in a browser, a cookie's domain starts with a dot if subdomains get it too. Its name and value
hold one character for each byte that is sent.
"""

import contextlib
import copy
import ipaddress
import re
from http.cookiejar import Cookie, CookieJar, DefaultCookiePolicy
from typing import Any
from urllib.parse import quote
from urllib.request import Request

from pagewell.toolkit.urls import host_of, normalize_host

_UNSENDABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f;]")
_PLAIN_IN_PATH = "%/;:@&=+$,!~*'()"
_MOST_BYTES = 4096


def make_cookie(
    domain: str,
    name: str,
    value: str,
    *,
    path: str = "/",
    secure: bool = False,
    expires: float | None = None,
    http_only: bool = False,
    same_site: str | None = None,
) -> Cookie:
    """Return a cookie, or raise a `ValueError` that quotes no part of it."""
    if _UNSENDABLE.search(name + value):
        raise ValueError("its name or value has a semicolon or a control character")
    name, value = (
        text.strip().encode(errors="replace").decode("latin-1") for text in (name, value)
    )
    domain = _plain_domain(domain)
    marks = {"HttpOnly": "yes" if http_only else "", "SameSite": same_site or ""}
    return Cookie(
        version=0,
        # A cookie without a name is sent as its value alone.
        name=name or value,
        value=value if name else None,
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=domain.startswith("."),
        domain_initial_dot=domain.startswith("."),
        path=quote(path, _PLAIN_IN_PATH, errors="replace") if path.startswith("/") else "/",
        path_specified=True,
        secure=secure,
        expires=None if expires is None else int(expires),
        discard=expires is None,
        comment=None,
        comment_url=None,
        rest={mark: text for mark, text in marks.items() if text},
    )


def as_text(part: str | None) -> str:
    """Return a cookie's name or value as a browser shows it."""
    return (part or "").encode("latin-1", "replace").decode(errors="replace")


def is_http_only(cookie: Cookie) -> bool:
    return any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly", "Httponly")))


def same_site(cookie: Cookie) -> str | None:
    """Return "Strict", "Lax" or "None", if the cookie says which."""
    said = cookie.get_nonstandard_attr("SameSite") or cookie.get_nonstandard_attr("samesite") or ""
    return said.title() if said.lower() in ("strict", "lax", "none") else None


def key_of(cookie: Cookie) -> tuple[str, str, str]:
    """Return what a cookie shares with the one that it replaces."""
    return cookie.domain, cookie.path, cookie.name


def reaches(domain: str, host: str) -> bool:
    """Say whether a cookie of this domain is for this host."""
    return f".{host}".endswith(domain) if domain.startswith(".") else host == domain


def is_sent(cookie: Cookie, url: str) -> bool:
    """Say whether a browser sends a cookie to this URL, as long as it has not expired."""
    return (
        reaches(cookie.domain, host_of(url))
        and (not cookie.secure or _is_secure(url))
        and DefaultCookiePolicy().path_return_ok(cookie.path, Request(url))
    )


class BrowserPolicy(DefaultCookiePolicy):
    def domain_return_ok(self, domain: str, request: Request) -> bool:
        return True  # `return_ok` decides

    def return_ok(self, cookie: Cookie, request: Request) -> bool:
        return not cookie.is_expired() and is_sent(cookie, request.full_url)


class _ReplyReader(CookieJar):
    """Notes what a reply deletes. The standard jar would do so at once, for any site's reply."""

    def __init__(self) -> None:
        super().__init__()
        self.deleted: list[Cookie] = []

    def clear(self, domain: Any = None, path: Any = None, name: Any = None) -> None:
        with contextlib.suppress(ValueError):
            cookie = make_cookie("localhost", "deleted", "", path=path, expires=0)
            cookie.domain, cookie.name = domain, name
            self.deleted.append(cookie)


def cookies_set_by(response: Any, request: Request) -> list[Cookie]:
    """Return the cookies that a reply may set. One that it deletes comes as an expired one."""
    reader, url = _ReplyReader(), request.full_url
    made, host, accepted = reader.make_cookies(response, request), host_of(url), []
    for cookie in (*reader.deleted, *made):
        # The standard jar adds ".local" to a host without dots.
        with contextlib.suppress(ValueError):
            cookie.domain = _plain_domain(cookie.domain) if cookie.domain[:1] == "." else host
            is_small = len(cookie.name) + len(cookie.value or "") <= _MOST_BYTES
            if is_small and reaches(cookie.domain, host) and (not cookie.secure or _is_secure(url)):
                accepted.append(cookie)
    return accepted


def may_replace(old: Cookie, url: str) -> bool:
    """Say whether a reply from this URL may change a cookie. Plain HTTP can be forged."""
    return not old.secure or _is_secure(url)


def with_plain_domain(cookie: Cookie) -> Cookie:
    """Return a copy of a cookie that was made elsewhere, with its domain spelt as hosts are."""
    cookie = copy.copy(cookie)
    cookie.domain, cookie.version = _plain_domain(cookie.domain), 0
    return cookie


def _plain_domain(domain: str) -> str:
    try:
        if re.search(r"[/\\?#@*\s]", domain):
            raise ValueError
        host = normalize_host(domain.removeprefix("."))
    except ValueError:
        raise ValueError("its domain is not a host's name or address") from None
    # An address, a name such as localhost and a top-level domain have no subdomains to share with.
    is_shared = domain.startswith(".") and "." in host and not _address(host)
    return f".{host}" if is_shared else host


def _is_secure(url: str) -> bool:
    """Say whether a URL gets Secure cookies. In browsers, this machine's own addresses do."""
    if url.startswith("https:"):
        return True
    address = _address(host := host_of(url))
    return address.is_loopback if address else f".{host}".endswith(".localhost")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
