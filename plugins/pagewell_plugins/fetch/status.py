"""Says what an error status means and what to try, and tells a bot check from a refusal."""

from __future__ import annotations

from typing import ClassVar

from pagewell import HttpStatusError, Reply, hookimpl

_REMEDIES = {
    401: "the page needs a login; pass credentials in headers",
    403: "the site refuses this client; a proxy may be let in",
    404: "check the URL",
    407: "the proxy needs a user name and password in its URL",
    410: "the page has been removed",
    429: "too many requests; try again later",
}


class Status:
    priority: ClassVar[int] = 600

    @hookimpl
    def explain_status(self, reply: Reply) -> HttpStatusError:
        if reply.headers.get("cf-mitigated", "").strip().lower() == "challenge":
            error = reply.as_error("a bot check stands before the page", bot_check=True)
            error.fetcher_advice = "a browser may pass it (--browser)"
            return error
        if reply.retry_after:
            return reply.as_error(f"the site asks for a wait of {reply.retry_after:.0f} s")
        if reply.status_code >= 500:
            return reply.as_error("the site has a fault; try again later")
        error = reply.as_error(_REMEDIES.get(reply.status_code))
        if reply.status_code == 403:
            error.fetcher_advice = "a browser may pass (--browser)"
        return error
