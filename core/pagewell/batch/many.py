"""The ways to start a batch."""

from __future__ import annotations

import contextlib
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Generator,
    Iterable,
    Mapping,
)
from typing import Any, Unpack

from pagewell import ConfigError, Fetch
from pagewell.batch.blocking import Bridge
from pagewell.batch.dispatch import Dispatcher
from pagewell.batch.jobs import Job, Runner
from pagewell.batch.local import LocalRunner
from pagewell.batch.options import BatchOptions, Settings, usable_cores
from pagewell.batch.rows import Row

_IN_MEMORY = (list, tuple, set, frozenset)


def fetch_many(
    fetcher: Fetch, urls: Iterable[Job], **options: Unpack[BatchOptions]
) -> Generator[Row, None, None]:
    """Yield a row for each item of `urls`, in the order they finish.

    A failure is a row too. Only a wrong option, or the loss of the cluster, is raised.
    """
    settings, bridge = _checked(urls, options), Bridge()
    source = urls if isinstance(urls, _IN_MEMORY) else bridge.relay(urls)
    return bridge.drive(_rows(fetcher, source, settings))


def afetch_many(
    fetcher: Fetch, urls: Iterable[Job] | AsyncIterable[Job], **options: Unpack[BatchOptions]
) -> AsyncGenerator[Row, None]:
    """`fetch_many` for asyncio. A source that may block should be an async iterable."""
    return _rows(fetcher, urls, _checked(urls, options))


def _checked(urls: object, options: Mapping[str, Any]) -> Settings:
    if isinstance(urls, str | bytes) or not isinstance(urls, Iterable | AsyncIterable):
        raise ConfigError(f"urls must be a list or other iterable, not {type(urls).__name__}")
    return Settings.of(options)


async def _rows(
    fetcher: Fetch, urls: Iterable[Job] | AsyncIterable[Job], settings: Settings
) -> AsyncGenerator[Row, None]:
    source = urls if isinstance(urls, AsyncIterable) else _as_async(urls)
    async with _runner(fetcher, settings) as runner:
        dispatcher = Dispatcher(runner, settings, in_memory=isinstance(urls, _IN_MEMORY))
        async with contextlib.aclosing(dispatcher.rows(source)) as rows:
            async for row in rows:
                yield row


async def _as_async(urls: Iterable[Job]) -> AsyncIterator[Job]:
    for url in urls:
        yield url


@contextlib.asynccontextmanager
async def _runner(fetcher: Fetch, settings: Settings) -> AsyncIterator[Runner]:
    if settings.scheduler is None:
        with contextlib.closing(LocalRunner(fetcher, settings)) as local:
            await local.start(usable_cores())
            yield local
        return
    try:
        from pagewell.batch.cluster import ClusterRunner
    except ImportError:
        raise ConfigError("a scheduler needs Dask: pip install 'pagewell[dask]'") from None
    cluster = ClusterRunner(fetcher, settings)
    try:
        await cluster.start()
        yield cluster
    finally:
        await cluster.close()
