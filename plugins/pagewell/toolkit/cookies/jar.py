"""Keeps the user's cookies as their sites renew them, and gives each call a jar of them."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from http.cookiejar import Cookie, CookieJar
from typing import Any, Protocol, TypeVar, cast
from urllib.request import Request

import attrs

from pagewell import FetchError, HttpStatusError, Page, Remedy
from pagewell.toolkit.cookies.echoes import is_surely_secret, may_hold_login, spellings
from pagewell.toolkit.cookies.rules import (
    BrowserPolicy,
    cookies_set_by,
    is_sent,
    key_of,
    may_replace,
    reaches,
    with_plain_domain,
)
from pagewell.toolkit.secrets import MASK
from pagewell.toolkit.urls import host_of, without_credentials, without_fragment

EXPORT_AGAIN = Remedy("log in and export the cookies again", "config")
#: What stands for a cookie's value where a site repeats it.
COOKIE_MASK = f"{MASK}cookie"

# What a site may add to the user's cookies. Chromium keeps as many for a domain.
_MOST_ADDED = 180
_LOGIN_ADDRESS = re.compile(
    r"[/.:=](?:(?:user|wp-)?log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize)\b", re.I
)
# The refusal of a frame or another part is named only in the cause. Another fetcher's is no sign.
_PART_REFUSED = re.compile(r"\(HTTP 40[13]\)|^(?:(?!Already tried|Also).)*: HTTP 40[13]\b")
_Value = TypeVar("_Value")


class CookieSource(Protocol):
    """What `Fetch(cookies=...)` takes, and the hook `load_cookies` returns."""

    def new_jar(self) -> LoginJar:
        """Return the cookies for one call. It must not block."""


class CookieStore:
    """Holds the user's cookies in memory, with what their own sites have set since."""

    def __init__(self, cookies: Iterable[Cookie]) -> None:
        self._given: dict[str, list[Cookie]] = {}
        for cookie in map(with_plain_domain, cookies):
            self._given.setdefault(_group(cookie.domain), []).append(cookie)
        self._current = {
            group: {key_of(cookie): cookie for cookie in given if not cookie.is_expired()}
            for group, given in self._given.items()
        }
        facts = (ascii((key_of(c), c.value)) for given in self._given.values() for c in given)
        #: Tells one login from another, and stays the same when a site renews a cookie.
        self.digest = hashlib.sha256("".join(sorted(facts)).encode()).hexdigest()

    def new_jar(self) -> LoginJar:
        return LoginJar(self)

    def given_near(self, host: str) -> list[Cookie]:
        """Return the cookies of a host and its neighbours as the user gave them, even expired."""
        return self._given.get(_group(host), [])

    def near(self, host: str) -> list[Cookie]:
        """Return the cookies of a host and its neighbours as they are now."""
        return list(self._current.get(_group(host), {}).values())

    def keep(self, cookie: Cookie) -> bool:
        """Keep a cookie if it is within a domain of the user's, and say whether it is kept."""
        host, group = cookie.domain.lstrip("."), _group(cookie.domain)
        given = self.given_near(host)
        if not any(reaches(own.domain, host) for own in given):
            return False
        # A new table, since another thread may be reading the old one.
        changed = {**self._current[group], key_of(cookie): cookie}
        changed = {key: each for key, each in changed.items() if not each.is_expired()}
        if has_room := len(changed) <= len(given) + _MOST_ADDED:
            self._current[group] = changed
        return has_room


class LoginJar(CookieJar):
    """One call's cookies: those of the store, and what other sites set for this call alone."""

    def __init__(self, store: CookieStore) -> None:
        super().__init__()
        self._store, self.digest = store, store.digest
        self._visited: list[str] = []
        self._seen: set[Cookie] = set()

    def __repr__(self) -> str:
        return "LoginJar()"

    __str__ = __repr__

    def __bool__(self) -> bool:
        return True

    def near(self, url: str) -> list[Cookie]:
        """Return the cookies of a URL's host and its neighbours, for a browser to choose from."""
        host = host_of(url)
        own = (cookie for cookie in self if _group(cookie.domain) == _group(host))
        return [cookie for cookie in (*self._store.near(host), *own) if not cookie.is_expired()]

    def for_host(self, url: str) -> list[Cookie]:
        """Return the cookies of a URL's host, whatever their paths."""
        host = host_of(url)
        return [cookie for cookie in self.near(url) if reaches(cookie.domain, host)]

    def has_login(self, url: str) -> bool:
        """Say whether the user gave this URL's host a cookie that looks like a login."""
        host = host_of(url)
        return any(reaches(c.domain, host) and may_hold_login(c) for c in self._store.near(host))

    def note_visit(self, url: str) -> None:
        """Record that a URL was asked for with these cookies."""
        self._visited.append(without_fragment(without_credentials(url)))
        host = host_of(url)
        given = [cookie for cookie in self._store.given_near(host) if reaches(cookie.domain, host)]
        self._seen.update(given, self.for_host(url))

    def add_cookie_header(self, request: Request) -> None:
        self.note_visit(request.full_url)
        jar = CookieJar(BrowserPolicy())
        for cookie in self.for_host(request.full_url):
            jar.set_cookie(cookie)
        jar.add_cookie_header(request)

    def extract_cookies(self, response: Any, request: Request) -> None:
        url = request.full_url
        guarded = {cookie.name for cookie in self.for_host(url) if not may_replace(cookie, url)}
        for cookie in cookies_set_by(response, request):
            if cookie.name not in guarded:
                self.set_cookie(cookie)

    def set_cookie(self, cookie: Cookie) -> None:
        if self._store.keep(cookie):
            self._seen.add(cookie)
        else:
            super().set_cookie(cookie)

    def hide(self, text: str) -> str:
        """Mask, in a message, the values of the cookies that may be this call's login."""
        return _masked(text, spellings(filter(may_hold_login, self._seen.copy())))

    def hide_in(self, page: Page) -> Page:
        """Mask the secrets among them in a page, and in any part that was downloaded for it."""
        return _masked(page, spellings(filter(is_surely_secret, self._seen)))

    def explain(self, error: FetchError, url: str) -> FetchError:
        """If a call for `url` met a wall, add to the error what that says of the cookies."""
        if not self._visited or EXPORT_AGAIN in error.remedies or not self._is_wall(error, url):
            return error
        due = [
            cookie
            for visited in dict.fromkeys(self._visited)
            for cookie in self._store.given_near(host_of(visited))
            if is_sent(cookie, visited)
        ]
        if not due:
            error.cause += ". None of the cookies is for this address"
            return error
        if all(cookie.is_expired() for cookie in due):
            error.cause += ". The cookies for this site have all expired"
        else:
            error.cause += ". Cookies were sent, but they may have expired"
        others = (each for each in error.remedies if each.needs not in ("cookies", "headers"))
        error.remedies = [EXPORT_AGAIN, *others]
        return error

    def _is_wall(self, error: FetchError, url: str) -> bool:
        if isinstance(error, HttpStatusError) and error.status_code in (401, 403):
            # A rate limit has a remedy that needs no setting: to wait.
            is_limited = error.retry_after or any(each.needs is None for each in error.remedies)
            return not (error.bot_check or is_limited)
        # A redirect that was refused is named only in the cause.
        is_at_login = _LOGIN_ADDRESS.search(f"{self._visited[-1]} {error.cause}")
        was_sent_to_login = is_at_login and not _LOGIN_ADDRESS.search(url)
        needs_cookies = any(each.needs == "cookies" for each in error.remedies)
        return bool(was_sent_to_login or needs_cookies or _PART_REFUSED.search(error.cause))


def _masked(value: _Value, secrets: list[str]) -> _Value:
    masked: Any = value
    if isinstance(value, str):
        for secret in secrets:
            masked = re.sub(secret, COOKIE_MASK, masked)
    elif isinstance(value, bytes) and not (value.startswith(b"%PDF") or b"\0" in value[:1000]):
        masked = _masked(value.decode("latin-1"), secrets).encode("latin-1")  # it is no binary file
    elif isinstance(value, dict):
        masked = {_masked(key, secrets): _masked(each, secrets) for key, each in value.items()}
    elif isinstance(value, Page):
        fields = ((each.alias, getattr(value, each.name)) for each in attrs.fields(type(value)))
        masked = type(value)(**{name: _masked(each, secrets) for name, each in fields})
    return cast("_Value", masked)


def _group(domain: str) -> str:
    """Return the last two labels, which a host shares with the domain of each of its cookies."""
    return ".".join(domain.lstrip(".").split(".")[-2:])
