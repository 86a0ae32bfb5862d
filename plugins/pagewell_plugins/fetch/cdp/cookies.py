"""Hands the user's cookies to a browser context, and takes back what their sites renew."""

import asyncio
import contextlib
import time
from http.cookiejar import Cookie

from pagewell import FetchError
from pagewell.toolkit.cookies import LoginJar, as_text, is_http_only, key_of, make_cookie, same_site
from pagewell.toolkit.urls import host_of
from pagewell_plugins.fetch.cdp.protocol import BROWSER, CommandRefused, Connection, Json

_SECONDS_TO_ANSWER = 2.0
# Chromium keeps no cookie for longer, and refuses a date that it cannot hold.
_LONGEST_LIFE = 400 * 24 * 3600


class ContextCookies:
    """Gives a site's cookies when the page first asks that site for something.

    The browser then decides which go with each request. A remote one, which may be someone else's,
    is given only those of the page's own host, as it is given only that host's headers.
    """

    def __init__(self, jar: LoginJar, connection: Connection, context: str, is_local: bool) -> None:
        self._jar, self._connection, self._is_local = jar, connection, is_local
        self._inside = {"browserContextId": context}
        self._hosts: set[str] = set()
        self._held: dict[tuple[str, str, str], Cookie] = {}
        self._turn = asyncio.Lock()

    async def give(self, url: str, *, is_navigation: bool) -> None:
        """Set the cookies that a request for this URL needs. The first URL is the page's own."""
        async with self._turn:
            if (host := host_of(url)) not in self._hosts and (self._is_local or not self._hosts):
                self._hosts.add(host)
                cookies = self._jar.near(url) if self._is_local else self._jar.for_host(url)
                await self._set_all([c for c in cookies if key_of(c) not in self._held])
        if is_navigation and host in self._hosts:
            self._jar.note_visit(url)

    async def take_back(self) -> None:
        """Pass on to the jar what has changed in the browser since it was given or last asked."""
        with contextlib.suppress(FetchError, TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_ANSWER):
                now = await self._read()
            before, self._held = self._held, now
            for key, cookie in now.items():
                is_changed = key not in before or as_text(before[key].value) != as_text(
                    cookie.value
                )
                if (is_changed or _lasts_longer(cookie, before[key])) and self._may_set(cookie):
                    self._jar.set_cookie(cookie)
            for domain, path, name in before.keys() - now.keys():
                self._jar.set_cookie(make_cookie(domain, as_text(name), "", path=path, expires=0))

    def _may_set(self, cookie: Cookie) -> bool:
        """Say whether the browser knew the cookie's site as logged in. If not, it set a guest's."""
        domain = f".{cookie.domain.lstrip('.')}"
        return any(f".{host}".endswith(domain) for host in self._hosts)

    async def _read(self) -> dict[tuple[str, str, str], Cookie]:
        answer = await self._connection.call(BROWSER, "Storage.getCookies", **self._inside)
        return {key_of(c): c for c in map(_from_browser, answer["cookies"]) if c}

    async def _set_all(self, cookies: list[Cookie]) -> None:
        if cookies:
            await asyncio.gather(*map(self._set, cookies))
            # One that the browser has not taken must not seem later to have been deleted.
            taken = await self._read()
            self._held |= {key_of(c): c for c in cookies if key_of(c) in taken}

    async def _set(self, cookie: Cookie) -> None:
        # One at a time, since the browser refuses a whole list for one that breaks its rules.
        with contextlib.suppress(CommandRefused):
            cookies = [_for_browser(cookie)]
            await self._connection.call(
                BROWSER, "Storage.setCookies", cookies=cookies, **self._inside
            )


def _lasts_longer(new: Cookie, old: Cookie) -> bool:
    return old.expires is not None and (new.expires is None or new.expires > old.expires)


def _for_browser(cookie: Cookie) -> Json:
    name, value = ("", cookie.name) if cookie.value is None else (cookie.name, cookie.value)
    site_rule = same_site(cookie)
    fields: Json = {
        "name": as_text(name),
        "value": as_text(value),
        "domain": f"[{cookie.domain}]" if ":" in cookie.domain else cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": is_http_only(cookie),
        # Without a rule, a cookie this new would go with a form that another site posts.
        "sameSite": site_rule if site_rule and (cookie.secure or site_rule != "None") else "Lax",
    }
    if cookie.expires is not None:
        fields["expires"] = min(cookie.expires, time.time() + _LONGEST_LIFE)
    return fields


def _from_browser(fields: Json) -> Cookie | None:
    if fields.get("partitionKey"):
        return None
    try:
        return make_cookie(
            fields["domain"],
            fields["name"],
            fields["value"],
            path=fields["path"],
            secure=fields["secure"],
            expires=None if fields["session"] else fields["expires"],
            http_only=fields["httpOnly"],
            same_site=fields.get("sameSite"),
        )
    except ValueError:
        return None
