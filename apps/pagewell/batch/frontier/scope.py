"""Which URLs belong to a crawl, how each is spelt, and where a site keeps its lists."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import quote, unquote, urlsplit

from pagewell import BlockedUrlError, ConfigError, InvalidUrlError, normalize_url
from pagewell.batch import site_of
from pagewell.batch.frontier.credentials import Credentials
from pagewell.toolkit.cookies import COOKIE_MASK
from pagewell.toolkit.secrets import MASK
from pagewell.toolkit.urls import page_address, without_credentials

_LIST = re.compile(r"(?:\.(?:xml|xml\.gz|rss|atom)|/(?:llms|robots|sitemap)\.txt)$", re.I)
_NOT_A_PAGE = re.compile(
    r"""\.(?:a?png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|eps|psd|mp[34]|m4[av]|mov|avi|mkv|webm|wav
    |og[gv]|flac|woff2?|[ot]tf|eot|css|map|zip|tar|t?gz|bz2|xz|zst|7z|rar|whl|jar|exe|msi|dmg|pkg
    |deb|rpm|apk|iso|bin|wasm|epub|ics|inv|asc|sig|md5|sha\d*(?:sum)?)$
    # Copies of pages that the crawl has already.
    |/_sources/|/llms-full\.txt$""",
    re.IGNORECASE | re.VERBOSE,
)
# A masked one is the operator's own, and stays.
_TRACKING = re.compile(
    r"""(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|phpsessid|jsessionid)=(?!\*)
    # With a value of another form, these names may choose a page.
    |(?:s|sid|oscsid|zenid|\w*sess(?:ion)?_?id)=(?:[\da-f]{32}|(?=\D*\d)[\da-z]{26})$
    # A link that repeats one of the user's cookies works without it, since the cookie is sent.
    |[^=]*="""
    + f"{re.escape(COOKIE_MASK)}$",
    re.IGNORECASE | re.VERBOSE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
# Docsify names a heading in this way.
_PLACE_IN_ROUTE = re.compile(r"\?id=[^&]*$")
_MARKDOWN_COPY = re.compile(r"(?:/index(?:\.html)?|\.html)?\.md$")
_ESCAPE = re.compile(r"%[\da-fA-F]{2}")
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
        robots: bool = True,
    ) -> None:
        for name, value, least in (("depth", depth or 0, 0), ("max_pages", max_pages, 1)):
            if type(value) is not int or value < least:
                raise ConfigError(f"{name} must be a whole number, {least} or more, not {value!r}")
        self.depth, self.max_pages, self.robots = depth, max_pages, robots
        self.include, self._exclude = _patterns("include", include), _patterns("exclude", exclude)
        url = normalize_url(url)
        self.credentials = Credentials(url, headers or {})
        self._asked = url = _with_plain_escapes(without_credentials(url))
        self._origin, self._site, self._folder = _origin(url), site_of(url), _folder(url)
        self._stored_spellings: dict[str, str] = {}
        self.start = self.spell(url) or url

    def keep_spelling(self, url: str) -> None:
        """Go on spelling a stored row's URL as it is, since its chunks' ids depend on that."""
        if "%" in url and (normal := _with_plain_escapes(url)) != url:
            self._stored_spellings[normal] = url
            self.start = self._stored_spellings.get(self.start, self.start)

    def settle(self, final_url: str, links: Iterable[str]) -> None:
        """Fix the site and the folder, now that the start has been followed to its end."""
        final_url, *links = map(_with_plain_escapes, (final_url, *links))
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
        return "the included URLs" if self.include else self._origin + self._folder

    def lists(self) -> list[str]:
        """Return the URLs where the site may list its pages."""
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
        return self.respell(
            _SESSION_IN_PATH.sub("", address)
            + (f"?{query}" if query else "")
            + (f"#{route}" if route.strip("!/") else "")
        )

    def respell(self, url: str) -> str:
        """Return a URL with its escapes made plain, or as a stored row has them."""
        return self._stored_spellings.get(url := _with_plain_escapes(url), url)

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
        if self._matches(self._exclude, url := _with_plain_escapes(url)):
            return False
        if self.include:
            return self._matches(self.include, url)
        return self.on_site(url) and f"{urlsplit(url).path}/".startswith(self._folder)

    def names(self, url: str) -> bool:
        """Whether this very URL is the start, or is spelt out by a pattern of `include`."""
        local = url.removeprefix(self._origin)
        return url == self.start or not {url, local, unquote(local)}.isdisjoint(self.include)

    def is_newly_included(self, url: str, earlier: Sequence[str]) -> bool:
        """Whether a pattern of `include` holds this URL that is not among the `earlier` ones."""
        return self._matches({k: v for k, v in self.include.items() if k not in earlier}, url)

    def check_redirect(self, url: str) -> None:
        if (spelt := self.spell(url) or url) != self.start and not self.admits(spelt):
            raise BlockedUrlError(f"that is outside {self.description}")

    def check_site(self, url: str) -> None:
        """Refuse another site, but not a folder that the start passes on its way to the scope."""
        if site_of(url) not in (self._site, site_of(self._asked)):
            self.check_redirect(url)

    def _matches(self, patterns: Mapping[str, re.Pattern[str]], url: str) -> bool:
        # A pattern may name the whole URL, or on the site just what follows the host.
        local = [url.removeprefix(self._origin)] if patterns and self.on_site(url) else []
        local += map(unquote, tuple(local))
        return any(
            any(map(pattern.match, [url] if "://" in text else local))
            for text, pattern in patterns.items()
        )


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


def _with_plain_escapes(url: str) -> str:
    """Write a path's `%7E` as `~` and its `%c3` as `%C3`, which RFC 3986 holds to be the same."""
    path, mark, query = url.partition("?")
    plain = _ESCAPE.sub(lambda found: quote(bytes.fromhex(found[0][1:]), safe=""), path)
    return plain + mark + query


def _origin(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def _folder(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[0] + "/"


def _patterns(name: str, patterns: Sequence[str]) -> dict[str, re.Pattern[str]]:
    """Compile each pattern. Only `*` is special."""
    compiled = {}
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        if not isinstance(pattern, str) or not pattern:
            raise ConfigError(f"{name} must be a list of patterns, such as ['/docs/*']")
        glob = re.sub(r"[?[]", r"[\g<0>]", _with_plain_escapes(pattern)) + "*"
        glob = glob if "://" in pattern or pattern.startswith("/") else f"*{glob}"
        compiled[pattern] = re.compile(fnmatch.translate(glob))
    return compiled
