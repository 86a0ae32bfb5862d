"""Refuses URLs that a site's robots.txt forbids, as RFC 9309 defines it."""

from __future__ import annotations

import asyncio
import copy
import re
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import attrs
from cachetools import TLRUCache

from pagewell import (
    FetchError,
    LimitError,
    NetworkError,
    Remedy,
    Reply,
    Request,
    RobotsError,
    TlsError,
    UnknownHostError,
    hookimpl,
)
from pagewell.toolkit.agents import browser_agent, standing_agent
from pagewell.toolkit.text import decode

if TYPE_CHECKING:
    from protego import Protego

# RFC 9309 asks that at least this much of the file be read.
_MAX_FILE_BYTES = 500 * 1024
_CACHE_BYTES = 8_000_000
_ENTRY_BYTES = 500
_FAILURE_TTL = 5.0
_RETRY_WAIT = 0.5
_OWN_NAME = "Pagewell"
_PRODUCT = re.compile(r"(?:.*compatible; *|(?!Mozilla/))([\w-]+)")
_AGENT_LINE = re.compile(r"user[-\s]*agent[\s:]*(\*(?![\w*-])|[\w*-]*)", re.IGNORECASE)


# These end the chain: a site whose robots.txt cannot be reached counts as closed.
class _SiteUnreachable(NetworkError):
    ends_chain = True


class _SiteUnknown(UnknownHostError):
    ends_chain = True


class _SiteBusy(RobotsError):
    """Its `status_code` tells a batch that the refusal may pass."""

    status_code: int


@attrs.frozen
class _Answer:
    """What a site said. With neither rules nor a failure, everything is allowed."""

    rules: Protego | None = None
    failure: FetchError | None = None
    size: int = 0
    agent: str = _OWN_NAME


@attrs.define(kw_only=True, eq=False)
class Robots:
    #: Whether calls that do not pass `robots=` obey. Batches pass it.
    obey: bool = False
    #: The name to look for in User-agent lines. By default, that in the configured User-Agent.
    agent: str | None = attrs.field(
        default=None, validator=attrs.validators.optional(attrs.validators.matches_re(r"[\w-]+"))
    )
    #: Seconds that a site's rules are kept. RFC 9309 allows a day.
    ttl: float = attrs.field(default=3600.0, validator=attrs.validators.ge(0))

    priority: ClassVar[int] = 600
    takes_robots: ClassVar[bool] = True

    _answers: TLRUCache[object, _Answer] = attrs.field(init=False, repr=False)
    _locks: WeakValueDictionary[object, asyncio.Lock] = attrs.field(init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        self._answers = TLRUCache(
            _CACHE_BYTES,
            ttu=lambda _, answer, now: now + (_FAILURE_TTL if answer.failure else self.ttl),
            getsizeof=lambda answer: _ENTRY_BYTES + answer.size,
        )
        self._locks = WeakValueDictionary()

    @hookimpl
    async def check_url(self, url: str, request: Request) -> None:
        parts = urlsplit(url)
        obey = self.obey if request.options.robots is None else request.options.robots
        if not obey or parts.path == "/robots.txt":
            return
        location = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/robots.txt"
        answer = await self._answer(location, request)
        if answer.failure:
            raise copy.copy(answer.failure)
        if answer.rules is None:
            return
        if not answer.rules.can_fetch(url, answer.agent):
            raise RobotsError(f"{location} forbids this URL to {answer.agent}")
        if delay := answer.rules.crawl_delay(answer.agent):
            request.note_pause(url, delay)

    async def _answer(self, location: str, request: Request) -> _Answer:
        key = (location, request.proxy_for(location), _user_agent(location, request))
        # The loop is in the key because a forked child inherits locks that nobody will release.
        async with self._locks.setdefault((asyncio.get_running_loop(), key), asyncio.Lock()):
            if (answer := self._answers.get(key)) is None:
                answer = self._answers[key] = await self._ask(location, request)
            return answer

    async def _ask(self, location: str, request: Request) -> _Answer:
        try:
            reply = await _get_with_one_retry(location, request)
        except LimitError:
            return _Answer()  # endless redirects, which count as no file
        except UnknownHostError as error:
            return _Answer(failure=_SiteUnknown(error.cause, *error.remedies))
        except TlsError:
            raise
        except FetchError as error:
            if error.ends_chain:
                raise
            cause = f"cannot read {location}: {error.cause}"
            return _Answer(failure=_SiteUnreachable(cause, *error.remedies))
        if _is_busy(reply):
            fault = f"{location} answers HTTP {reply.status_code}, so the site counts as closed"
            busy = _SiteBusy(f"{fault}", Remedy("try again later"))
            busy.status_code = reply.status_code
            return _Answer(failure=busy)
        if not reply.body:
            return _Answer()
        product = _PRODUCT.match(_user_agent(location, request))
        names = [self.agent] if self.agent else [product[1] if product else _OWN_NAME, _OWN_NAME]
        return await asyncio.to_thread(_parse, reply.body, names)


def _user_agent(location: str, request: Request) -> str:
    """Return the page's User-Agent, or nothing if that is drawn for each call."""
    own = request.headers_for(location).get("user-agent")
    return own or standing_agent(request) or request.user_agent or ""


async def _get_with_one_retry(location: str, request: Request) -> Reply:
    wait = _RETRY_WAIT
    headers = {"user-agent": _user_agent(location, request) or browser_agent(request)}
    try:
        reply = await request.get(location, headers, keep_bytes=_MAX_FILE_BYTES)
        wait = reply.retry_after or wait
        if not _is_busy(reply) or wait >= request.remaining / 2:
            return reply
    except NetworkError as error:
        if isinstance(error, TlsError | UnknownHostError) or wait >= request.remaining / 2:
            raise
    await asyncio.sleep(wait)
    return await request.get(location, headers, keep_bytes=_MAX_FILE_BYTES)


def _is_busy(reply: Reply) -> bool:
    return reply.status_code == 429 or reply.status_code >= 500


def _parse(body: bytes, names: list[str]) -> _Answer:
    """Read the rules for the first of `names` that the file has a group for."""
    from protego import Protego

    lines = decode(body, "text/plain; charset=utf-8").splitlines()
    if len(body) >= _MAX_FILE_BYTES:
        lines.pop()  # half a rule would match more than the whole
    groups = {match[1].lower() for line in lines if (match := _AGENT_LINE.match(line.strip()))}
    agent = next((name for name in names if name.lower() in groups), names[0])
    rules = Protego.parse("\n".join(_for_agent(line.strip(), agent) for line in lines))
    return _Answer(rules, size=len(body), agent=agent)


def _for_agent(line: str, agent: str) -> str:
    """Give all other crawlers one name.

    Protego copies each rule for every name in its group, which a hostile file can make
    quadratic, and it would take a group for "Page" as one for "Pagewell".
    """
    if (match := _AGENT_LINE.match(line)) is None:
        return line
    name = match[1].lower() if match[1] == "*" else match[1].lower().strip("*")
    return f"user-agent: {name if name in ('*', agent.lower()) else '?'}"
