"""URLs as people paste them, read the way a browser reads them."""

from __future__ import annotations

import base64
import re
from urllib.parse import unquote_to_bytes, urlsplit

import ada_url

from pagewell.errors import InvalidUrlError
from pagewell.toolkit.secrets import split_user_info
from pagewell.toolkit.text import trim

MAX_URL_LENGTH = 32_000
DEFAULT_PORTS = {"http": 80, "https": 443}

_WRAPPERS = {"<": ">", '"': '"', "'": "'", "“": "”"}
# A dotted name, a bracketed address, localhost or host:port, with nothing like a scheme before it.
_BARE_HOST = re.compile(
    r"(?:[\w-]+(?:\.[\w-]+)+\.?|\[[\da-f:.]+\]|localhost|[\w-]+(?=:\d))(?::\d+)?(?:[/?#]|$)",
    re.IGNORECASE,
)


def normalize_url(url: str) -> str:
    """Return the canonical, ASCII form of an http or https URL. A bare host means https."""
    if not isinstance(url, str):
        raise InvalidUrlError(f"a URL must be text, not {type(url).__name__}")
    if len(url) > MAX_URL_LENGTH:
        raise InvalidUrlError(f"the URL is longer than {MAX_URL_LENGTH:,} characters")
    text = trim(url)
    if text[-1:] == _WRAPPERS.get(text[:1]):
        text = text[1:-1].strip()
    if not text:
        raise InvalidUrlError("the URL is empty")
    if _BARE_HOST.match(text.removeprefix("//")):
        text = f"https://{text.removeprefix('//')}"
    start, user_info, _ = split_user_info(text) if "@" in text else ("", None, "")
    if user_info and (not start or re.search(r"[/\\?#]", user_info)):
        raise InvalidUrlError(
            "not a valid URL; it should start with https://, with any / ? # in a password written "
            "as %2F %3F %23, and any @ after the host as %40"
        )
    try:
        normal = ada_url.normalize_url(text)
    except ValueError:
        raise InvalidUrlError("not a valid URL; it should look like https://host/path") from None
    if (scheme := normal.partition(":")[0]) not in DEFAULT_PORTS:
        raise InvalidUrlError(f"only http and https URLs are fetched, not {scheme}:")
    return normal


def join_url(base: str, reference: str) -> str:
    try:
        return normalize_url(ada_url.join_url(base, reference))
    except InvalidUrlError:
        raise
    except ValueError:
        raise InvalidUrlError("not a valid URL") from None


def normalize_host(host: str) -> str:
    """Return a name in lower-case ASCII, or an address in its usual spelling."""
    bracketed = f"[{host}]" if ":" in host and not host.startswith("[") else host
    return host_of(ada_url.normalize_url(f"http://{bracketed}/")).rstrip(".")


def host_of(url: str) -> str:
    return ada_url.URL(url).hostname.strip("[]")


def origin_of(url: str) -> tuple[str, str, int]:
    parsed = ada_url.URL(url)
    scheme = parsed.protocol.rstrip(":")
    return scheme, parsed.hostname.strip("[]"), int(parsed.port or DEFAULT_PORTS[scheme])


def same_origin(first: str, other: str) -> bool:
    """Whether `other` may see what was meant for `first`. An upgrade to https counts."""
    origin, other_origin = origin_of(first), origin_of(other)
    host = origin[1]
    upgrade = origin == ("http", host, 80) and other_origin == ("https", host, 443)
    return origin == other_origin or upgrade


def credentials_of(url: str) -> tuple[str, str] | None:
    """Return the user name and password in a normalized URL, still percent-encoded."""
    if "@" not in url:
        return None
    parts = urlsplit(url)
    return None if parts.username is None else (parts.username, parts.password or "")


def basic_auth(url: str) -> dict[str, str]:
    """Return the header that sends a URL's credentials, if it has any."""
    if (credentials := credentials_of(url)) is None:
        return {}
    token = base64.b64encode(b":".join(map(unquote_to_bytes, credentials)))
    return {"authorization": f"Basic {token.decode()}"}


def without_credentials(url: str) -> str:
    return ada_url.replace_url(url, username="", password="") if credentials_of(url) else url


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def page_address(url: str) -> str:
    """Drop a fragment that is a place in the page, and keep one that is an application's route."""
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else page
