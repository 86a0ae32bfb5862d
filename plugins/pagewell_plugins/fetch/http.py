"""Downloads the page: Markdown if the server offers it, with patience for passing faults."""

from __future__ import annotations

import asyncio
import random
from typing import ClassVar

import attrs

from pagewell import (
    HttpStatusError,
    NetworkError,
    Page,
    Request,
    TlsError,
    UnknownHostError,
    hookimpl,
)
from pagewell.toolkit.agents import browser_agent, standing_agent

# What servers answer when it is the Accept header that they dislike.
_NEGOTIATION_REFUSED = (400, 403, 404, 406, 415)
_BUSY = (429, 503)
_NOT_IMPLEMENTED = 501

# The module's own generator is the host's, which may have seeded it.
_random = random.SystemRandom()


@attrs.frozen(kw_only=True)
class Http:
    #: A fixed User-Agent. By default, a single fetch has that of a recent desktop browser.
    user_agent: str | None = None
    #: Further tries after a 429, a 5xx or a connection fault.
    retries: int = attrs.field(default=2, validator=attrs.validators.ge(0))
    #: Seconds before the first retry. The wait doubles each time.
    backoff: float = attrs.field(default=0.5, validator=attrs.validators.ge(0))

    priority: ClassVar[int] = 600
    direct: ClassVar[bool] = True

    @hookimpl
    async def fetch(self, request: Request) -> Page:
        plain = request.accept(markdown=False)
        agent = standing_agent(request) or self.user_agent or browser_agent(request)
        headers = {"user-agent": agent, "accept": request.accept()}
        retries = 0
        while True:
            try:
                return await request.download(headers=headers)
            except (HttpStatusError, NetworkError) as error:
                status = getattr(error, "status_code", None)
                negotiated = headers["accept"] != plain and "accept" not in request.headers
                if status not in _BUSY:
                    headers["accept"] = plain
                if negotiated and status in _NEGOTIATION_REFUSED and not _is_bot_check(error):
                    continue
                if retries >= self.retries or not _may_pass(error):
                    raise
                wait = self._wait(error, retries)
                if wait >= request.remaining:
                    raise
            retries += 1
            await asyncio.sleep(wait)

    def _wait(self, error: HttpStatusError | NetworkError, retries: int) -> float:
        if isinstance(error, HttpStatusError) and error.retry_after is not None:
            return error.retry_after
        return self.backoff * 2.0**retries * _random.uniform(0.75, 1.25)


def _is_bot_check(error: HttpStatusError | NetworkError) -> bool:
    return isinstance(error, HttpStatusError) and error.bot_check


def _may_pass(error: HttpStatusError | NetworkError) -> bool:
    if isinstance(error, NetworkError):
        return not isinstance(error, TlsError | UnknownHostError)
    status = error.status_code
    passing = status in (408, 429) or (status >= 500 and status != _NOT_IMPLEMENTED)
    return passing and not error.bot_check
