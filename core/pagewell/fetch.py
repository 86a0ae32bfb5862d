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
    Awaitable,
    Callable,
    Coroutine,
    Generator,
    Iterable,
    Mapping,
    Sequence,
)
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

import attrs

from pagewell import runtime
from pagewell.chain.call import Call
from pagewell.chain.results import finish, stamp
from pagewell.config import ConfigSource, Limits, load_config
from pagewell.config.headers import checked_headers
from pagewell.errors import ConfigError, FetchError, InvalidUrlError, nearest
from pagewell.net.policy import AddressPolicy
from pagewell.page import Page
from pagewell.plugins import PluginInfo, Registry
from pagewell.plugins.attempts import Attempts
from pagewell.plugins.fingerprint import digest
from pagewell.plugins.preparing import Preparer
from pagewell.tool_signature import not_a_tool, with_safe_signature
from pagewell.toolkit.urls import normalize_url, without_credentials
from pagewell.values import CallOptions, ContentOptions, FetchResult, Options

if TYPE_CHECKING:
    import httpx

    from pagewell.batch import BatchOptions, Row
    from pagewell.toolkit.cookies import CookieSource

T = TypeVar("T")

log = logging.getLogger("pagewell")

_OPTION_NAMES = attrs.fields_dict(Options).keys()


class Fetch:
    """Turns URLs into their main content.

    One instance can serve many threads and event loops, needs no closing, and can be pickled.
    The first four arguments fall back to `JINA_API_KEY`, `CDP_ENDPOINT`, `VEILRENDER_ENDPOINT`
    and `VEILRENDER_TOKEN`.

    Args:
        cache_ttl: Seconds that a result is kept. 0 keeps none.
        cache_maxsize: The most results that are kept.
        config: A mapping, or the path of a TOML file. By default, the file in `PAGEWELL_CONFIG`.
        plugins: Plugin objects, classes or Python files, beside the installed ones.
        allow_private: Also fetch loopback, private and other non-public addresses.
        cookies: A Netscape cookie file or a Playwright storage state, or a `CookieSource`.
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
        cookies: str | os.PathLike[str] | CookieSource | None = None,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        if not isinstance(allow_private, bool):
            raise ConfigError("allow_private must be True or False")
        settings = load_config(config)
        is_open = allow_private or settings.network.allow_private
        self.network = network = attrs.evolve(settings.network, allow_private=is_open)
        settings = attrs.evolve(settings, network=network)
        arguments = {
            "api_keys": api_keys,
            "cdp_endpoint": cdp_endpoint,
            "veilrender_endpoint": veilrender_endpoint,
            "veilrender_token": veilrender_token,
            "cache_ttl": cache_ttl,
            "cache_maxsize": cache_maxsize,
        }
        self._policy = AddressPolicy.allowing(network.allow_hosts, private=network.allow_private)
        self._registry = Registry(settings, tuple(plugins), arguments, os.environ)
        self._transport = transport
        self.cookies = self._load_cookies(network.cookies if cookies is None else cookies)

    def _load_cookies(self, given: Any) -> CookieSource | None:
        if isinstance(given, str | os.PathLike | None):
            source = given and os.fspath(given)
            given = ask_plugins(self, "load_cookies", source=source) or source
        if given is not None and not hasattr(given, "new_jar"):
            raise ConfigError("cookies must be a file's path, with the plugin 'cookies' enabled")
        return given  # type: ignore[no-any-return]

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattribute__(self, name):
            found = object.__getattribute__(self, name)
            if name == "fetch_content" and getattr(found, "__func__", None) is _FETCH_CONTENT:
                return with_safe_signature(_FETCH_CONTENT, tuple(self.tool_strategies)).__get__(
                    self
                )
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
    def limits(self) -> Limits:
        return self._registry.config.limits

    @property
    def fingerprint(self) -> str:
        """A digest of the settings, plugins and login, which differs wherever results might."""
        return digest(self._registry.fingerprint, self.cookies and self.cookies.new_jar().digest)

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
        return runtime.run_sync(self._answer(url, timeout, proxy, strategy, format, options))

    @not_a_tool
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
        call = self._answer(url, timeout, proxy, strategy, format, options)
        return await asyncio.wrap_future(runtime.submit(call))

    @not_a_tool
    def fetch_many(
        self, urls: Iterable[str], **options: Unpack[BatchOptions]
    ) -> Generator[Row, None, None]:
        """Fetch many URLs politely, yielding each result or failure as it is ready."""
        from pagewell.batch import fetch_many

        return fetch_many(self, urls, **options)

    @not_a_tool
    def afetch_many(
        self, urls: Iterable[str] | AsyncIterable[str], **options: Unpack[BatchOptions]
    ) -> AsyncGenerator[Row, None]:
        """`fetch_many` for asyncio."""
        from pagewell.batch import afetch_many

        return afetch_many(self, urls, **options)

    @not_a_tool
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
            with Preparer.of(self._registry, options).in_effect():
                result = finish(extracted.outcome, url or "", self._registry, options, attempts)
        except FetchError as error:
            attempts.complete(error, url)
            raise
        return stamp(result, attempts, started)

    @not_a_tool
    def as_tool(
        self,
        *,
        max_length: int = 5000,
        timeout: float = 30.0,
        links: bool = True,
        images: bool = True,
    ) -> Callable[..., str]:
        """Return a plain function for any tool framework. It reads `max_length` at a time."""
        from pagewell.reading import make_tool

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

    def _new_attempts(self, hide: Callable[[str], str] = str) -> Attempts:
        attempts = Attempts(self._registry, hide)
        attempts.note_faulty_plugins(self._registry)
        return attempts

    def _answer(self, *arguments: Any) -> Coroutine[Any, Any, FetchResult]:
        # Imported here, since extracting alone does not need the HTTP client.
        from pagewell.chain.storing import answer

        return self._call(answer, *arguments)

    def _call(
        self,
        work: Callable[[Call], Awaitable[T]],
        url: str,
        timeout: float,
        proxy: str | None,
        strategy: str,
        format: str,
        keywords: CallOptions,
        max_bytes: int = 0,
    ) -> Coroutine[Any, Any, T]:
        """Check the arguments at once, and return the coroutine that does `work` with them."""
        started, registry = time.monotonic(), self._registry
        options = self._options(strategy, format, keywords, CallOptions)
        if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
            raise ConfigError(f"timeout must be a number of seconds above 0, not {timeout!r}")
        limits = registry.config.limits

        async def run() -> T:
            jar = self.cookies.new_jar() if self.cookies else None
            attempts = self._new_attempts(jar.hide if jar else str)
            try:
                call = Call(
                    registry=registry,
                    policy=self._policy,
                    transport=self._transport,
                    limits=attrs.evolve(limits, max_body_bytes=max_bytes) if max_bytes else limits,
                    executor=keywords.get("executor"),
                    asked_url=url,
                    url=normalize_url(url),
                    options=options,
                    headers=checked_headers(keywords.get("headers")),
                    cookies=jar,
                    proxy=proxy,
                    on_pause=keywords.get("on_pause"),
                    check_redirect=keywords.get("check_redirect"),
                    fresh=bool(keywords.get("fresh")),
                    earlier=keywords.get("earlier"),
                    timeout=timeout,
                    started=started,
                    attempts=attempts,
                )
                with Preparer.of(registry, options).in_effect():
                    return await work(call)
            except FetchError as error:
                attempts.complete(jar.explain(error, url) if jar else error, url)
                raise

        return run()


_FETCH_CONTENT = Fetch.fetch_content


async def download(
    fetcher: Fetch,
    url: str,
    timeout: float = 30.0,
    proxy: str | None = None,
    *,
    max_bytes: int = 0,
    **options: Unpack[CallOptions],
) -> Page:
    """Return a URL's reply as a `Page`, whatever its type, without extracting or storing it.

    The address policy, the checks and the retries apply. `max_bytes` replaces `max_body_bytes`.
    """
    from pagewell.chain.fetching import download

    call = fetcher._call(download, url, timeout, proxy, "auto", "markdown", options, max_bytes)
    return await asyncio.wrap_future(runtime.submit(call))


def ask_plugins(asker: Fetch | Page, hook: str, /, **offered: Any) -> Any:
    """Call a hook of the active plugins in order, and return the first answer that is not None.

    A front end passes its `Fetch`, and a plugin's error is raised to it. A hook passes its page,
    and a plugin that fails is recorded and passed over.
    """
    preparer = asker.preparer if isinstance(asker, Page) else Preparer.of(asker._registry)
    if hook not in (hooks := preparer.registry.hooks):
        raise ConfigError(f"there is no hook {hook!r}. {nearest(hook, hooks)}")
    plugins = preparer.registry.implementing(hook)
    with preparer.in_effect():
        if isinstance(asker, Page):
            return preparer.attempts.first_answer(plugins, hook, object, **offered)
        answers = (plugin.call(hook, **offered) for plugin in plugins)
        return next((answer for answer in answers if answer is not None), None)


def _base_url(url: str | None) -> str | None:
    """A page in hand can be read whatever its address, be that a file's or a database key."""
    try:
        return without_credentials(normalize_url(url)) if url else None
    except InvalidUrlError as error:
        log.warning("links stay relative and no site rule applies: %s", error.message)
        return None
