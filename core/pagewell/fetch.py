"""`Fetch`, the way in."""

from __future__ import annotations

import asyncio
import logging
import math
import os
import time
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    Callable,
    Coroutine,
    Generator,
    Iterable,
    Mapping,
    Sequence,
)
from typing import TYPE_CHECKING, Any, Unpack

import attrs

from pagewell import hookspecs, runtime
from pagewell.chain.attempts import Attempts
from pagewell.chain.call import Call
from pagewell.chain.listing import for_lists
from pagewell.chain.preparing import Preparer
from pagewell.chain.results import finish, stamp
from pagewell.config import ConfigSource, load_config, nearest
from pagewell.errors import ConfigError, FetchError, InvalidUrlError
from pagewell.net.headers import checked_headers
from pagewell.net.policy import AddressPolicy
from pagewell.offering import offered, withheld
from pagewell.page import Page
from pagewell.plugins import PluginInfo, Registry
from pagewell.toolkit.urls import normalize_url, without_credentials
from pagewell.values import CallOptions, ContentOptions, FetchResult, ListUrl, Options, Stale

if TYPE_CHECKING:
    import httpx

    from pagewell.batch import BatchOptions, Row

log = logging.getLogger("pagewell")

_OPTION_NAMES = attrs.fields_dict(Options).keys()
_STORE_HOOKS = ("lookup_result", "store_result")


class Fetch:
    """Turns URLs into their main content.

    One instance can serve many threads and event loops, needs no closing, and can be pickled.
    The first four arguments fall back to `JINA_API_KEY`, `CDP_ENDPOINT`, `VEILRENDER_ENDPOINT`
    and `VEILRENDER_TOKEN`.

    Args:
        cache_ttl: Seconds that a result is kept. 0 keeps none.
        cache_maxsize: The most results that are kept.
        config: A mapping, or the path of a TOML file. By default, the file in `PAGEWELL_CONFIG`.
        plugins: Plugin objects or classes, beside the installed ones.
        allow_private: Also fetch loopback, private and other non-public addresses.
        transport: Your own httpx transport, to carry the requests.
    """

    def __init__(
        self,
        api_keys: str | Sequence[str] | None = None,
        cdp_endpoint: str | None = None,
        veilrender_endpoint: str | None = None,
        veilrender_token: str | None = None,
        cache_ttl: float | None = None,
        cache_maxsize: int | None = None,
        *,
        config: ConfigSource = None,
        plugins: Iterable[object] = (),
        allow_private: bool = False,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        if not isinstance(allow_private, bool):
            raise ConfigError("allow_private must be True or False")
        settings = load_config(config)
        if allow_private:
            settings = attrs.evolve(
                settings, network=attrs.evolve(settings.network, allow_private=True)
            )
        arguments = {
            "api_keys": api_keys,
            "cdp_endpoint": cdp_endpoint,
            "veilrender_endpoint": veilrender_endpoint,
            "veilrender_token": veilrender_token,
            "cache_ttl": cache_ttl,
            "cache_maxsize": cache_maxsize,
        }
        network = settings.network
        self._policy = AddressPolicy.allowing(network.allow_hosts, private=network.allow_private)
        self._registry = Registry(settings, tuple(plugins), arguments, os.environ)
        self._transport = transport

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattribute__(self, name):
            found = object.__getattribute__(self, name)
            if name == "fetch_content" and getattr(found, "__func__", None) is _FETCH_CONTENT:
                return offered(_FETCH_CONTENT, tuple(self.tool_strategies)).__get__(self)
            return found

    def __repr__(self) -> str:
        return f"Fetch(strategies={self.strategies})"

    @property
    def strategies(self) -> list[str]:
        """The names that `strategy` accepts."""
        return self._registry.strategies

    @property
    def tool_strategies(self) -> list[str]:
        """The strategies that a model or a client may choose: no service that is not set up."""
        return self._registry.tool_strategies

    @property
    def plugins(self) -> list[PluginInfo]:
        """Every known plugin, in order of priority, with its state."""
        return list(self._registry.infos)

    @property
    def fingerprint(self) -> str:
        """A digest of the settings and plugins, which differs wherever their results might."""
        return self._registry.fingerprint

    def fetch_content(
        self,
        url: str,
        timeout: float = 30.0,
        proxy: str | None = None,
        strategy: str = "auto",
        format: str = "markdown",
        **options: Unpack[CallOptions],
    ) -> FetchResult:
        """Fetch an http or https URL and return its main content, or raise `FetchError`.

        Args:
            timeout: Seconds for the whole call.
            proxy: An http, https or socks5 proxy. By default, the environment's.
            strategy: "auto", or the one extractor or fetcher to use.
            format: "markdown", "text", "html", or one that a plugin adds.
        """
        return runtime.run_sync(self._call(url, timeout, proxy, strategy, format, options))

    @withheld
    async def afetch_content(
        self,
        url: str,
        timeout: float = 30.0,
        proxy: str | None = None,
        strategy: str = "auto",
        format: str = "markdown",
        **options: Unpack[CallOptions],
    ) -> FetchResult:
        """`fetch_content` for asyncio. Cancelling the call closes its connections."""
        call = self._call(url, timeout, proxy, strategy, format, options)
        return await asyncio.wrap_future(runtime.submit(call))

    @withheld
    def fetch_many(
        self, urls: Iterable[str], **options: Unpack[BatchOptions]
    ) -> Generator[Row, None, None]:
        """Fetch many URLs politely, yielding each result or failure as it is ready."""
        from pagewell.batch import fetch_many

        return fetch_many(self, urls, **options)

    @withheld
    def afetch_many(
        self, urls: Iterable[str] | AsyncIterable[str], **options: Unpack[BatchOptions]
    ) -> AsyncGenerator[Row, None]:
        """`fetch_many` for asyncio."""
        from pagewell.batch import afetch_many

        return afetch_many(self, urls, **options)

    @withheld
    def extract_content(
        self,
        html: bytes | str,
        url: str | None = None,
        content_type: str = "text/html",
        strategy: str = "auto",
        format: str = "markdown",
        **keywords: Unpack[ContentOptions],
    ) -> FetchResult:
        """Return the main content of a page that you have. `url` resolves its links."""
        from pagewell.chain.extracting import extract_page

        started = time.monotonic()
        options = self._options(strategy, format, keywords, ContentOptions)
        attempts = self._new_attempts()
        try:
            if not isinstance(html, bytes | bytearray | str):
                raise ConfigError(f"the page must be bytes or text, not {type(html).__name__}")
            if options.strategy != "auto" and not self._registry.named(options.strategy, "extract"):
                raise ConfigError(f"the strategy {strategy!r} fetches, so it needs fetch_content")
            page = Page(
                _base_url(url),
                html if isinstance(html, str) else bytes(html),
                content_type or "",
                limits=self._registry.config.limits,
            )
            extracted = extract_page(self._registry, page, options)
            attempts.steps += extracted.attempts
            if isinstance(extracted.outcome, FetchError):
                raise extracted.outcome
            with Preparer.of(self._registry).in_effect():
                result = finish(extracted.outcome, url or "", self._registry, options, attempts)
        except FetchError as error:
            attempts.complete(error, url)
            raise
        return stamp(result, attempts, started)

    @withheld
    def as_tool(
        self,
        *,
        max_length: int = 5000,
        timeout: float = 30.0,
        links: bool = True,
        images: bool = True,
    ) -> Callable[..., str]:
        """Return a plain function for any tool framework. It reads `max_length` at a time."""
        from pagewell.reading.tool import make_tool

        return make_tool(
            self, runtime.run_sync, max_length, timeout=timeout, links=links, images=images
        )

    def _options(
        self, strategy: str, format: str, keywords: Mapping[str, Any], accepted: Any
    ) -> Options:
        for name in keywords:
            if name not in (known := accepted.__optional_keys__):
                raise ConfigError(f"unknown option {name!r}. {nearest(name, known)}")
        given = {k: v for k, v in keywords.items() if k in _OPTION_NAMES and v is not None}
        if isinstance(strategy, str) and strategy not in self.strategies:
            strategy = strategy.strip().lower()
        options = Options(strategy=strategy, format=format, **given)
        self._registry.check(options)
        return options

    def _new_attempts(self) -> Attempts:
        attempts = Attempts(self._registry)
        attempts.note_broken_plugins(self._registry)
        return attempts

    def _call(
        self,
        url: str,
        timeout: float,
        proxy: str | None,
        strategy: str,
        format: str,
        keywords: CallOptions,
    ) -> Coroutine[Any, Any, FetchResult]:
        started = time.monotonic()
        options = self._options(strategy, format, keywords, CallOptions)
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise ConfigError(f"timeout must be a number of seconds above 0, not {timeout!r}")
        # Imported here, since extracting alone does not need the HTTP client.
        from pagewell.chain.storing import answer

        registry, executor = self._registry, keywords.get("executor")
        if isinstance(url, ListUrl):
            # Only this process has these plugins.
            registry, executor, options = (
                for_lists(registry),
                None,
                attrs.evolve(options, strategy="auto"),
            )
        elif (earlier := keywords.get("earlier")) is not None:
            registry = registry.narrowed(
                lambda _, hook: hook not in _STORE_HOOKS, _Earlier(earlier)
            )

        async def run() -> FetchResult:
            attempts = self._new_attempts()
            try:
                call = Call(
                    registry=registry,
                    policy=self._policy,
                    transport=self._transport,
                    executor=executor,
                    asked_url=url,
                    url=normalize_url(url),
                    options=options,
                    headers=checked_headers(keywords.get("headers")),
                    proxy=proxy,
                    on_pause=keywords.get("on_pause"),
                    fresh=bool(keywords.get("fresh")),
                    timeout=timeout,
                    started=started,
                    attempts=attempts,
                )
                with Preparer.of(registry).in_effect():
                    return await answer(call)
            except FetchError as error:
                attempts.complete(error, url)
                raise

        return run()


@attrs.frozen
class _Earlier:
    """A store of the one result that the caller gave, or of none."""

    _result: Any

    name = "earlier"

    @hookspecs.hookimpl
    async def lookup_result(self) -> Stale | None:
        return Stale(self._result) if self._result else None


_FETCH_CONTENT = Fetch.fetch_content


def ask_plugins(fetcher: Fetch, hook: str, /, **offered: Any) -> Any:
    """Call a hook of the active plugins in order, and return the first answer that is not None.

    This is for front ends.
    """
    if not hasattr(getattr(hookspecs, hook, None), "pagewell_spec"):
        raise ConfigError(f"there is no hook {hook!r}")
    with Preparer.of(fetcher._registry).in_effect():
        answers = (p.call(hook, **offered) for p in fetcher._registry.implementing(hook))
        return next((answer for answer in answers if answer is not None), None)


def _base_url(url: str | None) -> str | None:
    """A page in hand can be read whatever its address, be that a file's or a database key."""
    try:
        return without_credentials(normalize_url(url)) if url else None
    except InvalidUrlError as error:
        log.warning("links stay relative and no site rule applies: %s", error.message)
        return None
