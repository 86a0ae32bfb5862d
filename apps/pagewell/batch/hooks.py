"""The hooks of batches and crawls. For each, the first answer stands."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from pagewell import Fetch, ListUrl, Options, Page, ask_plugins, hookimpl, hookspec

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from pagewell.batch import Output, Plan, Runner, Settings


class NofollowUrl(str):
    """The address of a link that its page asks crawlers not to follow."""

    __slots__ = ()


class Hooks:
    @hookspec
    def list_urls(self, page: Page, is_list: bool) -> Iterable[str] | None:
        """Return the URLs that a page holds, any further list as a `ListUrl`.

        `is_list` says that the page was given as a list, and is not one whose links are wanted.
        """

    @hookspec
    def plan_crawl(
        self, url: str, output: Output, options: Mapping[str, Any], fetcher: Fetch
    ) -> Plan | None:
        """Return what chooses a crawl's URLs and writes its rows."""

    @hookspec
    def make_runner(self, fetcher: Fetch, settings: Settings) -> Runner | None:
        """Return what is to do a batch's jobs, in place of this machine."""


class BatchHooks:
    """The plugin that declares those hooks, and carries out the option `list_urls`."""

    priority: ClassVar[int] = 1000  # so that the hooks can read the page's metadata
    takes_list_urls: ClassVar[bool] = True

    @hookimpl
    def add_hookspecs(self) -> type[Hooks]:
        return Hooks

    @hookimpl
    def describe(self, page: Page, options: Options) -> dict[str, Any] | None:
        if not options.list_urls:
            return None
        found = dict.fromkeys(ask_plugins(page, "list_urls", page=page, is_list=False) or ())
        fields = as_fields(found)
        if unwanted := [str(url) for url in found if isinstance(url, NofollowUrl)]:
            fields["nofollow_urls"] = unwanted
        # A frameset or a bare menu still leads to other pages.
        return {**fields, "may_be_empty": bool(fields["urls"])}


def as_fields(found: Iterable[str]) -> dict[str, list[str]]:
    """Divide what a `list_urls` hook found into `urls` and further `lists`."""
    distinct = dict.fromkeys(found)
    return {
        "urls": [str(url) for url in distinct if not isinstance(url, ListUrl)],
        "lists": [str(url) for url in distinct if isinstance(url, ListUrl)],
    }
