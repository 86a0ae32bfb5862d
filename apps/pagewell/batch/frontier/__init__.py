"""Plans a crawl: which of a site's URLs to fetch, and which of them are one page."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from pagewell import Fetch, hookimpl

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from pagewell.batch import Output, Plan


class Frontier:
    priority: ClassVar[int] = 600

    @hookimpl
    def plan_crawl(
        self, url: str, output: Output, options: Mapping[str, Any], fetcher: Fetch
    ) -> Plan:
        from pagewell.batch.frontier.login import Login
        from pagewell.batch.frontier.plan import CrawlPlan
        from pagewell.batch.frontier.scope import Scope

        scope = Scope(url, **options)
        return CrawlPlan(scope, output, Login(scope, fetcher))
