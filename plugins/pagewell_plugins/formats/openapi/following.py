"""Downloads the description that a viewer's page names, as the viewer itself would."""

import asyncio
import json
import re
from functools import partial
from urllib.parse import parse_qs, urlsplit

import attrs

from pagewell import FetchError, NoContentError, Page, Request
from pagewell.toolkit.agents import browser_agent, standing_agent
from pagewell.toolkit.secrets import mask_url
from pagewell.toolkit.threads import in_thread
from pagewell.toolkit.urls import join_url
from pagewell_plugins.formats.openapi.detection import looks_like_spec
from pagewell_plugins.formats.openapi.viewers import (
    Leads,
    ViewerPage,
    leads_in_page,
    leads_in_script,
    text_beside_viewer,
)

_ACCEPT = "application/json, application/yaml;q=0.9, */*;q=0.8"
#: A script may have other addresses, such as one to log in at.
_LIKELY = re.compile(r"openapi|swagger|api-?docs|schema|spec|\.json|\.ya?ml", re.IGNORECASE)
_MOST_SCRIPTS = 3
#: The rest of the call's time is kept for returning the page itself.
_SHARE_OF_TIME = 0.8


async def with_description(page: Page, request: Request) -> Page | None:
    """Return a viewer's page with its description, or with the reason why that cannot be had."""
    if await in_thread(partial(text_beside_viewer, page)) is None:
        return None
    if (leads := await in_thread(partial(leads_in_page, page))).spec:
        return None
    # The page's validators say nothing of whether its description has changed.
    headers = {k: v for k, v in page.headers.items() if k not in ("etag", "last-modified")}
    search = _Search(page, request)
    try:
        async with asyncio.timeout(request.remaining * _SHARE_OF_TIME):
            description, others = await search.run(leads)
    except (FetchError, TimeoutError) as error:
        cause = error.cause if isinstance(error, FetchError) else "it took too long"
        doubt = f"the page is a viewer of an API description, which could not be read: {search.at}"
        return attrs.evolve(page, headers=headers, doubt=doubt + cause)
    if "no-store" in description.headers.get("cache-control", "").lower():
        headers["cache-control"] = "no-store"
    return ViewerPage(
        url=page.url,
        body=page.body,
        content_type=page.content_type,
        status_code=page.status_code,
        headers=headers,
        known=page.known,
        description=description,
        others=others,
    )


@attrs.define
class _Search:
    page: Page
    request: Request
    #: The address that is being read, as the opening of a message.
    at: str = ""

    async def run(self, leads: Leads) -> tuple[Page, dict[str, str]]:
        """Return the description, and the addresses and names of any others."""
        query = parse_qs(urlsplit(self.page.url or "").query)
        if "url" in query:
            leads = Leads(urls={query["url"][0]: ""})
        elif "configUrl" in query:
            leads = Leads(config_url=query["configUrl"][0])
        leads = leads or await self._first_leads(leads.scripts)
        if leads.config_url:
            leads = await self._leads_at(leads.config_url) or leads
        if leads.spec:
            return Page(self.page.url, json.dumps(leads.spec), "application/json"), {}
        if not leads.urls:
            self.at = ""
            raise NoContentError("its address is not stated")
        first = min(leads.urls, key=lambda url: not (leads.urls[url] or _LIKELY.search(url)))
        description = await self._download(first)
        if not await in_thread(lambda: looks_like_spec(description.text)):
            raise NoContentError("this is no OpenAPI file")
        others = {url: name for url, name in leads.urls.items() if name and url != first}
        return description, others

    async def _first_leads(self, scripts: list[str]) -> Leads:
        # Another site's script is a library, or the viewer's stock example.
        scripts = [script for script in scripts if self._is_own(script)][:_MOST_SCRIPTS]
        for script in scripts:
            try:
                if leads := await self._leads_at(script):
                    return leads
            except FetchError:
                if script == scripts[-1]:
                    raise
        return Leads()

    def _is_own(self, address: str) -> bool:
        return urlsplit(address).netloc in ("", urlsplit(self.page.url or "").netloc)

    async def _leads_at(self, address: str) -> Leads:
        script = await self._download(address)
        return await in_thread(lambda: leads_in_script(script.text, self.page.url))

    async def _download(self, address: str) -> Page:
        self.at, request = f"{mask_url(address[:300])}: ", self.request
        url = join_url(self.page.source.base_url(self.page.url or ""), address)
        agent = standing_agent(request) or request.user_agent or browser_agent(request)
        return await request.download(url, {"accept": _ACCEPT, "user-agent": agent})
