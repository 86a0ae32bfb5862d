"""The User-Agent of a call, which its fetchers and its request for robots.txt share."""

from __future__ import annotations

import datetime
import random

from pagewell import Request

_BROWSER = "Mozilla/5.0 ({}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{}.0.0.0 Safari/537.36"
_PLATFORMS = (
    "Windows NT 10.0; Win64; x64",
    "Macintosh; Intel Mac OS X 10_15_7",
    "X11; Linux x86_64",
)
# Chrome 120 came out on this day, and has had a release at least once a month since.
_CHROME_120 = datetime.date(2023, 12, 5)
_IDENTIFIED = f"{_BROWSER.format(_PLATFORMS[0], 150)} Pagewell"


def standing_agent(request: Request) -> str | None:
    """Return the User-Agent for every origin, if the call is to keep one, as a batch's is."""
    if any(request.options.extra.get(name, {}).get("identify") for name in ("http", "cdp")):
        return request.user_agent or _IDENTIFIED
    return request.user_agent if request.robots else None


def browser_agent(request: Request) -> str:
    """Draw a recent desktop browser's User-Agent, the same for every request of one call."""
    draw = random.Random(request.deadline)
    version = 120 + (datetime.date.today() - _CHROME_120).days // 31 - draw.randrange(4)
    return _BROWSER.format(draw.choice(_PLATFORMS), version)
