"""Says what an error status means and what to try, and tells a bot check from a refusal."""

from __future__ import annotations

from typing import ClassVar

from pagewell import HttpStatusError, Remedy, Reply, hookimpl

_BROWSER = Remedy("a browser may be let in", "browser")
_LATER = Remedy("try again later")
#: What each status means, and what to try.
_MEANINGS: dict[int, tuple[str | None, list[Remedy]]] = {
    401: ("the page needs a login", [Remedy("pass credentials in headers", "headers")]),
    403: ("the site refuses this client", [Remedy("a proxy may be let in", "proxy"), _BROWSER]),
    404: (None, [Remedy("check the URL")]),
    407: ("the proxy needs a login", [Remedy("put a user name and password in its URL", "proxy")]),
    410: ("the page has been removed", []),
    429: ("too many requests", [_LATER]),
}


class Status:
    priority: ClassVar[int] = 600

    @hookimpl
    def explain_status(self, reply: Reply) -> HttpStatusError:
        if reply.headers.get("cf-mitigated", "").strip().lower() == "challenge":
            return reply.as_error(
                "a bot check stands before the page", bot_check=True, remedies=[_BROWSER]
            )
        if reply.retry_after:
            return reply.as_error(f"the site asks for a wait of {reply.retry_after:.0f} s")
        if reply.status_code >= 500:
            return reply.as_error("the site has a fault", remedies=[_LATER])
        meaning, remedies = _MEANINGS.get(reply.status_code, (None, []))
        return reply.as_error(meaning, remedies=remedies)
