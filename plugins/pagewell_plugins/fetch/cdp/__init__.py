"""Renders the page in a browser, over the Chrome DevTools Protocol."""

from __future__ import annotations

from typing import ClassVar
from urllib.parse import urlsplit

import attrs

from pagewell import NotConfigured, Page, Request, hookimpl, setting


# No repr: a debugger URL is a credential, even without a token.
@attrs.frozen(kw_only=True, repr=False)
class Cdp:
    """Renders JavaScript pages in Chrome or Chromium, on this machine or another."""

    #: "local", or a browser's ws, wss, http or https address.
    endpoint: str | None = setting(env="CDP_ENDPOINT", argument="cdp_endpoint")
    #: The program that "local" starts. By default, the first Chromium or Chrome found.
    executable: str | None = None
    #: Pages that this process keeps open in the browser at once. Further calls queue.
    max_pages: int = attrs.field(default=4, validator=attrs.validators.gt(0))
    #: Seconds to wait for content on a page that is downloading nothing.
    max_wait: float = attrs.field(default=10.0, validator=attrs.validators.gt(0))
    #: Times that scrolling may load more of one page. With 0, pages are not scrolled.
    max_scrolls: int = attrs.field(default=50, validator=attrs.validators.ge(0))
    #: Clicks on one page, where `click` names a control.
    max_clicks: int = attrs.field(default=50, validator=attrs.validators.gt(0))

    priority: ClassVar[int] = 800

    def __attrs_post_init__(self) -> None:
        if not self.endpoint:
            raise NotConfigured(
                'pass cdp_endpoint="local" (--browser on the command line) for this machine\'s '
                "Chrome, or set CDP_ENDPOINT to a browser's address, such as ws://localhost:9222"
            )
        url = urlsplit(self.endpoint)
        is_address = url.scheme in ("ws", "wss", "http", "https") and url.hostname
        if not (self.is_local or is_address):
            raise ValueError('endpoint must be "local", or an address such as ws://localhost:9222')

    @property
    def is_local(self) -> bool:
        return self.endpoint == "local"

    @property
    def seconds_before_frozen(self) -> float:
        """A page that answers nothing for this long is stuck in a script."""
        return max(self.max_wait, 3.0)

    @hookimpl
    async def fetch(self, request: Request) -> Page:
        from pagewell_plugins.fetch.cdp.browsers import fresh_context
        from pagewell_plugins.fetch.cdp.rendering import render
        from pagewell_plugins.fetch.cdp.steps import Steps

        Steps.at(request.url, request)  # a mistake in them needs no browser to find
        async with fresh_context(self, request) as context:
            return await render(context, request, self)
