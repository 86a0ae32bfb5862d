"""Says what an error status means and what to try, and tells a bot check from a refusal."""

import re
import time
from typing import ClassVar

from pagewell import HttpStatusError, Remedy, Reply, hookimpl
from pagewell_plugins.fetch.status.message import message_in

_BROWSER = Remedy("a browser may be let in", "browser")
_COOKIES = Remedy("pass the cookies of a browser that is logged in", "cookies")
_PROXY = Remedy("a proxy may be let in", "proxy")
_LATER = Remedy("try again later")
#: What each status means, and what to try.
_MEANINGS: dict[int, tuple[str | None, list[Remedy]]] = {
    401: (
        "the page needs a login",
        [_COOKIES, Remedy("or pass credentials in headers", "headers")],
    ),
    403: ("the site refuses this client", [_PROXY, _BROWSER]),
    404: (None, [Remedy("check the URL")]),
    407: ("the proxy needs a login", [Remedy("put a user name and password in its URL", "proxy")]),
    410: ("the page has been removed", []),
    429: ("too many requests", [_LATER]),
}
_RATE_LIMIT = re.compile(r"rate.?limit|too many requests|throttl|slow ?down|\bquota\b", re.I)
#: A later reset than this is a Unix time, and an earlier one is a number of seconds.
_EPOCH = 1e9


class Status:
    priority: ClassVar[int] = 600

    @hookimpl
    def explain_status(self, reply: Reply) -> HttpStatusError:
        if reply.headers.get("cf-mitigated", "").strip().lower() == "challenge":
            return reply.as_error(
                "a bot check stands before the page", bot_check=True, remedies=[_BROWSER]
            )
        message = message_in(reply)
        is_limited = reply.status_code == 429 or _is_limited(reply, message)
        wait = reply.retry_after or (_seconds_until_reset(reply) if is_limited else None)
        meaning, remedies = _MEANINGS.get(429 if is_limited else reply.status_code, (None, []))
        if wait:
            meaning, remedies = f"the site asks for a wait of {wait:.0f} s", []
        elif reply.status_code >= 500:
            meaning, remedies = "the site has a fault", [_LATER]
        elif reply.status_code == 403 and not is_limited and message and _is_json(reply):
            meaning, remedies = None, []  # an API says why, and a browser would fare no better
        said = message and f'the server says "{message}"'
        error = reply.as_error(", and ".join(filter(None, [meaning, said])), remedies=remedies)
        error.retry_after = wait or error.retry_after
        return error


def _is_limited(reply: Reply, message: str | None) -> bool:
    """Whether a 403 means 429, as it does at GitHub and Google."""
    return reply.status_code == 403 and bool(_is_spent(reply) or _RATE_LIMIT.search(message or ""))


def _is_spent(reply: Reply) -> bool:
    return reply.headers.get("x-ratelimit-remaining") == "0"


def _seconds_until_reset(reply: Reply) -> float | None:
    reset = reply.headers.get("x-ratelimit-reset", "")
    if not (_is_spent(reply) and re.fullmatch("[0-9]{1,10}", reset)):
        return None
    return max(1.0, int(reset) - (time.time() if int(reset) > _EPOCH else 0))


def _is_json(reply: Reply) -> bool:
    return "json" in reply.headers.get("content-type", "")
