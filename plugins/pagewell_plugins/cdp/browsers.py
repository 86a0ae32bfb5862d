"""The browsers that this process uses, each lending fresh contexts up to a cap.

They belong to the process, since many programs make a `Fetch` for each call and never close it.
"""

from __future__ import annotations

import asyncio
import contextlib
import weakref
from collections.abc import AsyncIterator, Hashable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, urlsplit

import attrs

from pagewell import FetchError, PluginError, Request
from pagewell_plugins.cdp.process import BrowserProcess
from pagewell_plugins.cdp.protocol import BROWSER, Connection, Disconnected, Json, message_limit
from pagewell_plugins.cdp.proxy import FilteringProxy

if TYPE_CHECKING:
    from pagewell_plugins.cdp import Cdp

_IDLE_SECONDS = 300
# A browser that takes longer to close a context is hung.
_SECONDS_TO_DISPOSE = 15
# How long a caller waits for that. The rest happens behind its back.
_SECONDS_TO_LINGER = 0.2


@attrs.frozen(kw_only=True, repr=False)
class Context:
    """A browser context: no cookies, storage or cache from any other."""

    connection: Connection
    id: str
    proxy: SplitResult | None
    #: Whether all its connections pass through our filtering proxy.
    is_filtered: bool
    #: What that proxy knows of hosts that failed.
    failures: Mapping[str, FetchError] = attrs.Factory(dict)


class LocalBrowser:
    def __init__(self, executable: str | None, ca_file: str | None) -> None:
        self._executable, self._ca_file = executable, ca_file
        self._running: tuple[BrowserProcess, Connection] | None = None
        self._users = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    @contextlib.asynccontextmanager
    async def context(self, request: Request) -> AsyncIterator[Context]:
        filtering = FilteringProxy(request)
        async with self._in_use(request) as connection, filtering.serving() as url:
            proxy = urlsplit(url)
            async with _new_context(connection, proxy) as context_id:
                yield Context(
                    connection=connection,
                    id=context_id,
                    proxy=proxy,
                    is_filtered=True,
                    failures=filtering.failures,
                )

    @contextlib.asynccontextmanager
    async def _in_use(self, request: Request) -> AsyncIterator[Connection]:
        self._users += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            yield await self._connection(request)
        finally:
            self._users -= 1
            if self._running and not self._users:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(_IDLE_SECONDS, self._running[1].close)

    async def _connection(self, request: Request) -> Connection:
        if self._running:
            # It may have died so lately that the news is still on its way.
            with contextlib.suppress(Disconnected):
                await self._running[1].call(BROWSER, "Browser.getVersion")
        if not self._running or not self._running[1].is_open:
            process = BrowserProcess(self._executable, self._ca_file)
            self._running = process, Connection(process)
        process, connection = self._running
        process.message_limit = max(process.message_limit, message_limit(request.limits))
        return connection


class RemoteBrowser:
    """Each render has its own connection, since hosted browsers bill and time out by connection."""

    def __init__(self, endpoint: str) -> None:
        self._endpoint = endpoint

    @contextlib.asynccontextmanager
    async def context(self, request: Request) -> AsyncIterator[Context]:
        from pagewell_plugins.cdp.remote import open_channel

        proxy = urlsplit(url) if (url := request.proxy_for(request.url)) else None
        if proxy and proxy.scheme.startswith("socks") and proxy.username:
            raise PluginError("a remote browser cannot log in to a SOCKS proxy; use an HTTP one")
        connection = Connection(await open_channel(self._endpoint, request))
        try:
            async with _new_context(connection, proxy) as context_id:
                yield Context(connection=connection, id=context_id, proxy=proxy, is_filtered=False)
        finally:
            connection.close()


@attrs.define
class _Shared:
    browsers: dict[Hashable, LocalBrowser] = attrs.Factory(dict)
    slots: weakref.WeakValueDictionary[Hashable, asyncio.Semaphore] = attrs.Factory(
        weakref.WeakValueDictionary
    )


# By loop, so that a forked child, which has a new one, starts with nothing of its parent's.
_shared: dict[asyncio.AbstractEventLoop, _Shared] = {}
_disposals: set[asyncio.Task[None]] = set()


@contextlib.asynccontextmanager
async def fresh_context(settings: Cdp, request: Request) -> AsyncIterator[Context]:
    shared = _shared.setdefault(asyncio.get_running_loop(), _Shared())
    browser: LocalBrowser | RemoteBrowser = RemoteBrowser(settings.endpoint or "")
    if settings.is_local:
        identity = (settings.executable, request.network.ca_file)
        browser = shared.browsers.setdefault(identity, LocalBrowser(*identity))
    cap = (settings.endpoint, settings.max_pages)
    slots = shared.slots.setdefault(cap, asyncio.Semaphore(settings.max_pages))
    async with slots, browser.context(request) as context:
        yield context


@contextlib.asynccontextmanager
async def _new_context(connection: Connection, proxy: SplitResult | None) -> AsyncIterator[str]:
    params: dict[str, Any] = {"disposeOnDetach": True}
    if proxy:
        scheme = proxy.scheme.replace("socks5h", "socks5")
        params["proxyServer"] = f"{scheme}://{proxy.netloc.rpartition('@')[2]}"
        params["proxyBypassList"] = "<-loopback>"
    creation = asyncio.create_task(
        connection.call(BROWSER, "Target.createBrowserContext", **params)
    )
    try:
        # Shielded, because a context that is made after its caller left must still be closed.
        yield (await asyncio.shield(creation))["browserContextId"]
    finally:
        _disposals.add(disposal := asyncio.create_task(_dispose(connection, creation)))
        disposal.add_done_callback(_disposals.discard)
        await asyncio.wait([disposal], timeout=_SECONDS_TO_LINGER)


async def _dispose(connection: Connection, creation: asyncio.Task[Json]) -> None:
    try:
        async with asyncio.timeout(_SECONDS_TO_DISPOSE):
            context_id = (await creation)["browserContextId"]
            await connection.call(
                BROWSER, "Target.disposeBrowserContext", browserContextId=context_id
            )
    except (FetchError, KeyError):
        pass
    except TimeoutError:
        connection.close()
