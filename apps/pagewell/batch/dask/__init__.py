"""Runs a batch on a Dask cluster, when it is given a scheduler's address."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from pagewell import ConfigError, Fetch, hookimpl

if TYPE_CHECKING:
    from pagewell.batch import Runner, Settings


class Dask:
    priority: ClassVar[int] = 600

    @hookimpl
    def make_runner(self, fetcher: Fetch, settings: Settings) -> Runner | None:
        if settings.scheduler is None:
            return None
        try:
            from pagewell.batch.dask.cluster import ClusterRunner
        except ImportError:
            raise ConfigError("a scheduler needs Dask: pip install 'pagewell[dask]'") from None
        return ClusterRunner(fetcher, settings)
