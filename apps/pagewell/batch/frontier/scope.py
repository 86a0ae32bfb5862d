"""Which URLs belong to a crawl, how each is spelt, and where a site keeps its lists."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import unquote, urlsplit

from pagewell import ConfigError, InvalidUrlError, normalize_url
from pagewell.batch import site_of
from pagewell.batch.frontier.credentials import Credentials
from pagewell.toolkit.secrets import MASK
from pagewell.toolkit.urls import page_address, without_credentials

_LIST = re.compile(r"(?:\.(?:xml|xml\.gz|rss|atom)|/(?:llms|robots|sitemap)\.txt)$", re.I)
_NOT_A_PAGE = re.compile(
    r"""\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|eps|psd|mp[34]|m4[av]|mov|avi|mkv|webm|wav
    |og[gv]|flac|woff2?|[ot]tf|eot|css|map|zip|tar|t?gz|bz2|xz|zst|7z|rar|whl|jar|exe|msi|dmg|pkg
    |deb|rpm|apk|iso|bin|wasm|epub|ics|inv|asc|sig)$
    # Copies of pages that the crawl has already.
    |/_sources/|/llms-full\.txt$""",
    re.IGNORECASE | re.VERBOSE,
)
# A masked one is the operator's own, and stays.
_TRACKING = re.compile(
    r"""(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|phpsessid|jsessionid)=(?!\*)
    # With a value of another form, these names may choose a page.
    |(?:s|sid|oscsid|zenid|\w*sess(?:ion)?_?id)=(?:[\da-f]{32}|(?=\D*\d)[\da-z]{26})$""",
    re.IGNORECASE | re.VERBOSE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
# Docsify names a heading in this way.
_PLACE_IN_ROUTE = re.compile(r"\?id=[^&]*$")
_MARKDOWN_COPY = re.compile(r"(?:/index(?:\.html)?|\.html)?\.md$")
_LONGEST_URL = 2000
_DEEPEST_PATH = 30
_MOST_REPEATS = 3


class Scope:
    def __init__(
        self,
        url: str,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        depth: int | None = None,
        max_pages: int = 10_000,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        for name, value, least in (("depth", depth or 0, 0), ("max_pages", max_pages, 1)):
            if type(value) is not int or value < least:
                raise ConfigError(f"{name} must be a whole number, {least} or more, not {value!r}")
        self.depth, self.max_pages = depth, max_pages
        self._include, self._exclude = _patterns("include", include), _patterns("exclude", exclude)
        url = normalize_url(url)
        self.credentials = Credentials(url, headers or {})
        self._asked = url = without_credentials(url)
        self._origin, self._site, self._folder = _origin(url), site_of(url), _folder(url)
        self.start = self.spell(url) or url

    def settle(self, final_url: str, links: Iterable[str]) -> None:
        """Fix the site and the folder, now that the start has been followed to its end."""
        asked, path = urlsplit(self._asked).path, urlsplit(final_url).path
        # `/docs` that leads to `/en/latest/` has moved, although both are under the root.
        home = asked if re.fullmatch(r"/[^/.]+", asked) else _folder(self._asked).rstrip("/")
        stayed = site_of(final_url) == site_of(self._asked) and f"{path}/".startswith(f"{home}/")
        start = self._asked if stayed else final_url
        self._origin, self._site = _origin(final_url), site_of(final_url)
        self._folder = _folder(start)
        paths = [urlsplit(url).path for url in (final_url, *links) if self.on_site(url)]
        # Many sites write a folder's own address without the slash.
        own = f"{urlsplit(start).path}/"
        if paths[0].startswith(own[:-1]) and any(path.startswith(own) for path in paths):
            self._folder = own

    @property
    def description(self) -> str:
        return "the included URLs" if self._include else self._origin + self._folder

    def lists(self) -> list[str]:
        """Where the site may list its pages."""
        folders = dict.fromkeys([self._folder, "/"])
        paths = [folder + name for name in ("sitemap.xml", "llms.txt") for folder in folders]
        return [self._origin + path for path in ("/robots.txt", *paths)]

    def spell(self, url: str) -> str | None:
        """Return the one spelling that a URL is crawled under, or None if it is no URL."""
        try:
            url = page_address(without_credentials(normalize_url(self.reveal(url))))
        except InvalidUrlError:
            return None
        address, _, route = str(self.credentials.hide(url)).partition("#")
        address, _, query = address.partition("?")
        if self.on_site(address):  # with www. or without, by http or https
            address = self._origin + address.removeprefix(_origin(address))
        query = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
        route = _PLACE_IN_ROUTE.sub("", route)
        return (
            _SESSION_IN_PATH.sub("", address)
            + (f"?{query}" if query else "")
            + (f"#{route}" if route.strip("!/") else "")
        )

    def reveal(self, url: str) -> str:
        """Return the URL to ask for. A link cannot take a token to another site."""
        at_home = MASK in url and site_of(url) in (self._site, site_of(self._asked))
        return self.credentials.reveal(url) if at_home else url

    def is_masked(self, url: str) -> bool:
        """Whether the URL lacks a token that only its site knows, and so cannot be asked for."""
        return MASK in url and MASK in self.reveal(url)

    def on_site(self, url: str) -> bool:
        return url.startswith(f"{self._origin}/") or site_of(url) == self._site

    def admits(self, url: str) -> bool:
        # A pattern may name the whole URL, or on the site just what follows the host.
        local = [url.removeprefix(self._origin)] if self.on_site(url) else []
        local += map(unquote, tuple(local))
        if _matches(self._exclude, url, local):
            return False
        if self._include:
            return _matches(self._include, url, local)
        return bool(local) and f"{urlsplit(url).path}/".startswith(self._folder)


def is_list(url: str) -> bool:
    return bool(_LIST.search(urlsplit(url).path))


def may_be_page(url: str) -> bool:
    """Rule out files, and the ever longer paths that a wrong relative link makes."""
    parts = urlsplit(url)
    names = [name for name in f"{parts.path}/{parts.fragment}".split("/") if name]
    if len(url) > _LONGEST_URL or len(names) > _DEEPEST_PATH or _NOT_A_PAGE.search(parts.path):
        return False
    return all(names.count(name) <= _MOST_REPEATS for name in names if not name.isdigit())


def originals(url: str) -> list[str]:
    """Return the pages that this URL may be a Markdown copy of."""
    stem, is_copy = _MARKDOWN_COPY.subn("", url)
    return [stem + end for end in ("", "/", ".html", "/index.html")] if is_copy else []


def _origin(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def _folder(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[0] + "/"


def _patterns(name: str, patterns: Sequence[str]) -> list[tuple[bool, re.Pattern[str]]]:
    """Compile each pattern, and say whether it is for whole URLs. Only `*` is special."""
    compiled = []
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        if not isinstance(pattern, str) or not pattern:
            raise ConfigError(f"{name} must be a list of patterns, such as ['/docs/*']")
        is_whole = "://" in pattern
        glob = re.sub(r"[?[]", r"[\g<0>]", pattern) + "*"
        glob = glob if is_whole or pattern.startswith("/") else f"*{glob}"
        compiled.append((is_whole, re.compile(fnmatch.translate(glob))))
    return compiled


def _matches(patterns: list[tuple[bool, re.Pattern[str]]], url: str, local: list[str]) -> bool:
    return any(
        pattern.match(text)
        for is_whole, pattern in patterns
        for text in ([url] if is_whole else local)
    )
