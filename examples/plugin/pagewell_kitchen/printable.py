"""A fetcher with settings: on the listed hosts, asks for a page's printable version."""

from urllib.parse import urlsplit

import attrs

from pagewell import NotConfigured, NotFoundError, Page, PluginError, Request, hookimpl


@attrs.frozen(kw_only=True)
class Printable:
    hosts: tuple[str, ...] = ()
    parameter: str = "print=1"

    def __attrs_post_init__(self) -> None:
        if not self.hosts:
            raise NotConfigured("list the sites as hosts under [plugins.printable]")

    @hookimpl
    async def fetch(self, request: Request) -> Page | None:
        url = urlsplit(request.url)
        if url.hostname not in self.hosts:
            return None
        query = "&".join(filter(None, [url.query, self.parameter]))
        try:
            return await request.download(url._replace(query=query).geturl())
        except NotFoundError:
            # A 404 would end the chain, but the ordinary page may well exist.
            raise PluginError("the page has no printable version") from None
