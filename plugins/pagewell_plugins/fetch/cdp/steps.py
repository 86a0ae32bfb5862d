"""What the caller, or a site's rule, asks the browser to do on a page."""

from __future__ import annotations

import json

import attrs

from pagewell import ConfigError, Page, Request, Route, ask_plugins
from pagewell_plugins.fetch.cdp.tab import Tab

_SELECTORS = ("wait_for", "click")
#: Batches set this one.
_OTHER_OPTIONS = ("identify",)


@attrs.frozen(kw_only=True)
class Steps:
    #: A CSS selector of something that the finished page has.
    wait_for: str | None = None
    #: A CSS selector of the controls that load more.
    click: str | None = None

    @classmethod
    def at(cls, url: str, request: Request) -> Steps:
        """Return the steps for the page at `url`, which a redirect may have led to."""
        route = ask_plugins(Page(url, ""), "route", url=url, options=request.options)
        ruled = route.extra.get("cdp", {}) if isinstance(route, Route) else {}
        given = {**ruled, **request.options.extra.get("cdp", {})}
        for name, value in given.items():
            if name not in (*_SELECTORS, *_OTHER_OPTIONS):
                raise ConfigError(f"cdp has no option {name!r}. It takes 'wait_for' and 'click'")
            if name in _SELECTORS and not (value is None or (isinstance(value, str) and value)):
                raise ConfigError(f"cdp's {name} must be a CSS selector, not {value!r}")
        return cls(**{name: given.get(name) for name in _SELECTORS})

    async def check(self, tab: Tab) -> None:
        """Raise unless the browser understands the selectors."""
        for name, selector in attrs.asdict(self).items():
            trial = f"try {{ new Image().matches({json.dumps(selector)}) }} catch (e) {{ e.name }}"
            if selector and await tab.evaluate(trial) == "SyntaxError":
                raise ConfigError(f"cdp's {name}, {selector!r}, is not a valid CSS selector")
