"""The browsers that this process uses, and a fresh context in one for each render.

They belong to the process, since many programs make a `Fetch` for each call and never close it.
"""

from __future__ import annotations

import asyncio
import contextlib
import weakref
from collections.abc import AsyncIterator, Coroutine, Hashable, Iterator, Mapping
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING, Any
from urllib.parse import SplitResult, urlsplit

import attrs

from pagewell import FetchError, PluginError, Remedy, Request
from pagewell_plugins.fetch.cdp.launch import BrowserProcess
from pagewell_plugins.fetch.cdp.protocol import BROWSER, Connection, Json, message_limit
from pagewell_plugins.fetch.cdp.proxy import FilteringProxy

if TYPE_CHECKING:
    from pagewell_plugins.fetch.cdp import Cdp
    from pagewell_plugins.fetch.cdp.cookies import ContextCookies

_IDLE_SECONDS = 300
_SECONDS_BEFORE_HUNG = 20
# How long a caller waits for its context to close. Closing then goes on in the background.
_SECONDS_TO_CLOSE = 0.2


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
    #: The user's cookies, if there are any.
    cookies: ContextCookies | None = None


class LocalBrowser:
    def __init__(self, executable: str | None, ca_file: str | None) -> None:
        self._executable, self._ca_file = executable, ca_file
        self._running: tuple[BrowserProcess, Connection] | None = None
        self._users = 0
        self._idle_timer: asyncio.TimerHandle | None = None

    async def new_context(self, request: Request, cleanup: AsyncExitStack) -> Context:
        cleanup.enter_context(self._in_use())
        connection = await self._connection(request)
        filtering = FilteringProxy(request)
        proxy = urlsplit(await cleanup.enter_async_context(filtering.serving()))
        return Context(
            connection=connection,
            id=await _create_context(connection, proxy, cleanup),
            proxy=proxy,
            is_filtered=True,
            failures=filtering.failures,
        )

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        self._users += 1
        if self._idle_timer:
            self._idle_timer.cancel()
        try:
            yield
        finally:
            self._users -= 1
            if self._running and not self._users:
                loop = asyncio.get_running_loop()
                self._idle_timer = loop.call_later(_IDLE_SECONDS, self._running[1].close)

    async def _connection(self, request: Request) -> Connection:
        if self._running:
            # It may have hung, or died too recently for the connection to have noticed.
            await asyncio.shield(_in_background(_ping(self._running[1])))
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

    async def new_context(self, request: Request, cleanup: AsyncExitStack) -> Context:
        from pagewell_plugins.fetch.cdp.remote import open_channel

        proxy = urlsplit(url) if (url := request.proxy_for(request.url)) else None
        if proxy and proxy.scheme.startswith("socks") and proxy.username:
            raise PluginError(
                "a remote browser cannot log in to a SOCKS proxy",
                Remedy("use an HTTP one", "config"),
            )
        connection = Connection(await open_channel(self._endpoint, request))
        cleanup.callback(connection.close)
        context_id = await _create_context(connection, proxy, cleanup)
        return Context(connection=connection, id=context_id, proxy=proxy, is_filtered=False)


# Keyed by loop too, so that a forked child, which has a new one, uses nothing of its parent's.
_browsers: dict[Hashable, LocalBrowser] = {}
_slots: weakref.WeakValueDictionary[Hashable, asyncio.Semaphore] = weakref.WeakValueDictionary()
_background: set[asyncio.Task[None]] = set()


@contextlib.asynccontextmanager
async def fresh_context(settings: Cdp, request: Request) -> AsyncIterator[Context]:
    loop = asyncio.get_running_loop()
    browser: LocalBrowser | RemoteBrowser = RemoteBrowser(settings.endpoint or "")
    if settings.is_local:
        identity = (settings.executable, request.network.ca_file)
        browser = _browsers.setdefault((loop, identity), LocalBrowser(*identity))
    key = (loop, settings.endpoint, settings.max_pages)
    slots = _slots.setdefault(key, asyncio.Semaphore(settings.max_pages))
    cleanup = AsyncExitStack()
    try:
        await cleanup.enter_async_context(slots)
        context = await browser.new_context(request, cleanup)
        if not request.cookies:
            yield context
            return
        from pagewell_plugins.fetch.cdp.cookies import ContextCookies

        cookies = ContextCookies(request.cookies, context.connection, context.id, settings.is_local)
        cleanup.push_async_callback(cookies.take_back)  # a render that fails may have renewed one
        await cookies.give(request.url, is_navigation=False)
        yield attrs.evolve(context, cookies=cookies)
        await asyncio.wait([_in_background(cookies.take_back())], timeout=request.remaining / 4)
    finally:
        await asyncio.wait([_in_background(cleanup.aclose())], timeout=_SECONDS_TO_CLOSE)


async def _create_context(
    connection: Connection, proxy: SplitResult | None, cleanup: AsyncExitStack
) -> str:
    params: Json = {"disposeOnDetach": True}
    if proxy:
        scheme = proxy.scheme.replace("socks5h", "socks5")
        params["proxyServer"] = f"{scheme}://{proxy.netloc.rpartition('@')[2]}"
        params["proxyBypassList"] = "<-loopback>"
    creation = asyncio.create_task(
        connection.call(BROWSER, "Target.createBrowserContext", **params)
    )
    cleanup.push_async_callback(_dispose, connection, creation)
    # Shielded, because a context that is made after its caller left must still be closed.
    return str((await asyncio.shield(creation))["browserContextId"])


async def _dispose(connection: Connection, creation: asyncio.Task[Json]) -> None:
    async with _closing_if_hung(connection):
        context_id = (await creation).get("browserContextId")
        await connection.call(BROWSER, "Target.disposeBrowserContext", browserContextId=context_id)


async def _ping(connection: Connection) -> None:
    async with _closing_if_hung(connection):
        await connection.call(BROWSER, "Browser.getVersion")


@contextlib.asynccontextmanager
async def _closing_if_hung(connection: Connection) -> AsyncIterator[None]:
    try:
        with contextlib.suppress(FetchError):
            async with asyncio.timeout(_SECONDS_BEFORE_HUNG):
                yield
    except TimeoutError:
        connection.close()


def _in_background(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Start work that goes on after its caller has been cancelled."""
    _background.add(task := asyncio.create_task(work))
    task.add_done_callback(_background.discard)
    return task
