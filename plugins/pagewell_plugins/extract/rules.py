"""Mends a site from the config: what to take, what to remove, and how to fetch it."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import ClassVar
from urllib.parse import urlsplit

import attrs
import turbohtml

from pagewell import (
    ConfigError,
    Extraction,
    InvalidUrlError,
    NoContentError,
    Options,
    Page,
    Route,
    hookimpl,
    normalize_url,
)

_SCHEME = re.compile(r"^(?:https?|\*)://", re.IGNORECASE)
_BROWSER = "cdp"


def _check_selector(selector: str) -> None:
    try:
        turbohtml.Element("div").select(selector)
    except (turbohtml.SelectorSyntaxError, ValueError) as error:
        raise ConfigError(f"{selector!r} is not a valid CSS selector: {error}") from None


@attrs.frozen
class _Pattern:
    """A host, which covers its subdomains, and a path, which covers what lies beneath it."""

    host: str
    port: int | None
    path: str

    @classmethod
    def parse(cls, text: str) -> _Pattern:
        try:
            url = urlsplit(normalize_url(f"http://{_SCHEME.sub('', text.strip())}"))
        except InvalidUrlError:
            raise ConfigError(f"the rule's match {text!r} is not a host or URL pattern") from None
        host = (url.hostname or "").replace("%2a", "*").removeprefix("www.")
        return cls(host, url.port, url.path + (f"?{url.query}" if url.query else ""))

    def covers(self, url: str) -> bool:
        parts = urlsplit(url)
        host = (parts.hostname or "").rstrip(".")
        if not any(fnmatchcase(host, pattern) for pattern in (self.host, f"*.{self.host}")):
            return False
        if self.port not in (None, parts.port):
            return False
        # Only the star is special: a URL's own question marks and brackets stand for themselves.
        path = re.sub(r"[?\[]", r"[\g<0>]", self.path.rstrip("/"))
        target = f"{parts.path}?{parts.query}" if parts.query else parts.path
        return any(fnmatchcase(target, pattern) for pattern in (path, f"{path}[/?&]*"))


@attrs.frozen(kw_only=True)
class Rule:
    #: Hosts or URL patterns, such as "example.com" or "example.com/docs/*.html".
    match: tuple[str, ...]
    #: CSS selectors of the content. What they match is kept in the page's order.
    content: tuple[str, ...] = ()
    #: CSS selectors of parts to remove before any extractor reads the page.
    remove: tuple[str, ...] = ()
    #: The fetcher to start with.
    fetcher: str | None = None
    #: A CSS selector that the browser waits for.
    wait_for: str | None = None
    #: A CSS selector of controls, such as "load more", that the browser clicks while they show.
    click: str | None = None

    _patterns: tuple[_Pattern, ...] = attrs.field(init=False, repr=False)

    @_patterns.default
    def _parse_patterns(self) -> tuple[_Pattern, ...]:
        return tuple(map(_Pattern.parse, self.match))

    def __attrs_post_init__(self) -> None:
        if not (self.content or self.remove or self.fetcher or self.steps):
            raise ValueError("a rule needs content, remove or fetcher, or wait_for or click")
        if self.steps and self.fetcher not in (None, _BROWSER):
            raise ValueError(f"wait_for and click need the fetcher {_BROWSER!r}")
        for selector in (*self.content, *self.remove, *self.steps.values()):
            _check_selector(selector)

    @property
    def steps(self) -> dict[str, str]:
        """What the browser is to do on the page."""
        steps = {"wait_for": self.wait_for, "click": self.click}
        return {name: selector for name, selector in steps.items() if selector is not None}

    def __str__(self) -> str:
        return f"the rule for {', '.join(self.match)}"


@attrs.frozen(kw_only=True)
class Rules:
    #: The first rule that covers a URL is used.
    sites: tuple[Rule, ...] = ()

    priority: ClassVar[int] = 100
    takes_selector: ClassVar[bool] = True

    @hookimpl
    def route(self, url: str, options: Options) -> Route | None:
        if options.selector is not None:
            _check_selector(options.selector)
        rule = self._rule_for(url)
        # The call's own steps replace the rule's. Batches set `identify`, which is no step.
        given = {**(rule.steps if rule else {}), **options.extra.get(_BROWSER, {})}
        if steps := {k: v for k, v in given.items() if k != "identify" and v is not None}:
            return Route(first_fetcher=_BROWSER, needs_html=True, extra={_BROWSER: steps})
        if rule:
            selects = bool(rule.content or rule.remove or options.selector)
            return Route(first_fetcher=rule.fetcher, needs_html=selects)
        return Route(needs_html=True) if options.selector else None

    @hookimpl
    def edit_dom(self, dom: turbohtml.Element, page: Page) -> None:
        if not (rule := self._rule_for(page.url)):
            return
        unmatched = [selector for selector in rule.remove if not dom.select_one(selector)]
        for element in dom.select(", ".join(rule.remove)) if rule.remove else ():
            # An empty stand-in keeps each :nth-child where `explain` showed it.
            element.replace_with(turbohtml.Element("template"))
        if unmatched:
            raise NoContentError(f"{rule} found nothing to remove at {_listed(unmatched)}")

    @hookimpl
    def extract(self, page: Page, options: Options) -> Extraction | None:
        if options.selector is not None:
            _check_selector(options.selector)
            return _select(page, (options.selector,), "the selector")
        rule = self._rule_for(page.url)
        return _select(page, rule.content, str(rule)) if rule and rule.content else None

    def _rule_for(self, url: str | None) -> Rule | None:
        covering = (rule for rule in self.sites if any(p.covers(url or "") for p in rule._patterns))
        return next(covering, None) if url else None


def _select(page: Page, selectors: tuple[str, ...], owner: str) -> Extraction:
    selector = ", ".join(selectors)
    elements = [page.dom] if page.dom.matches(selector) else page.dom.select(selector)
    if not elements:
        raise NoContentError(f"{owner} matches nothing at {_listed(selectors)}")
    return Extraction(elements, exact=True)


def _listed(selectors: list[str] | tuple[str, ...]) -> str:
    return ", ".join(map(repr, selectors))
