"""What a batch yields for each URL, and which URLs count as the same."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any, NotRequired, TypeAlias, TypedDict

import pagewell
from pagewell import FetchError, FetchResult, InvalidUrlError, normalize_url, redact
from pagewell.toolkit.secrets import mask_parameters, mask_url, split_user_info
from pagewell.toolkit.urls import page_address

_NEVER_REQUESTED = re.compile(
    r"not requested:|cannot read \S+/robots\.txt|.*/robots\.txt answers HTTP \d+, so the site"
)


class Failure(TypedDict):
    """The row of a URL that gave no result."""

    url: str
    #: The cause and, if there is one, the remedy.
    error: str
    #: The name of the error's class, such as "NotFoundError".
    error_type: str
    #: The HTTP status, if the site answered with an error.
    status_code: int | None
    #: The site was down or asked us to wait, so the next run takes this URL up again.
    postponed: NotRequired[bool]


Row: TypeAlias = FetchResult | Failure
#: A row as a file holds it, with any further keys.
StoredRow: TypeAlias = dict[str, Any]


def failure_row(url: str, error: Exception) -> Failure:
    if isinstance(error, FetchError):
        kind = next(c.__name__ for c in type(error).__mro__ if c.__name__ in pagewell.__all__)
        message = error.message
    else:
        kind, message = FetchError.__name__, redact(f"{type(error).__name__}: {error}")
    status = getattr(error, "status_code", None) or None
    return Failure(url=url, error=message, error_type=kind, status_code=status)


def postponed(row: Any) -> Failure:
    return {**row, "postponed": True}  # type: ignore[typeddict-item]


def is_postponed(row: Mapping[str, Any]) -> bool:
    """Say whether the next run takes a row up again. In rows of version 0.1.0, the words tell."""
    return bool(row.get("postponed") or _NEVER_REQUESTED.match(str(row.get("error", ""))))


def without_password(url: str) -> str:
    return mask_url(url, distinct=True)


def without_echoed_tokens(row: StoredRow) -> StoredRow:
    """Mask the tokens of a row's own URL where the site repeats them, as in its links."""
    for pair in re.findall(r'(?<=[?&])[^&#"\\]+', row["url"]):
        if (masked := mask_parameters(f"?{pair}")[1:]) != pair:
            echo = rf"(?<=[?&;]){re.escape(pair)}(?![\w%])"
            text = re.sub(echo, masked, json.dumps(row, ensure_ascii=False))
            row = {**json.loads(text), "url": row["url"]}
    return row


def user_digest(url: str) -> str | None:
    """Tell apart the user names that `without_password` masks, without giving them away."""
    start, user, _ = split_user_info(url)
    if user is None or not without_password(url).startswith(f"{start}***@"):
        return None
    salted = f"{user} {identity(url)}".encode(errors="surrogatepass")
    return hashlib.blake2b(salted, digest_size=8).hexdigest()


def identity(url: str) -> str:
    """Return the same text for every spelling of one page's URL, with its password or without."""
    url = without_password(url)
    try:
        return page_address(normalize_url(url))
    except InvalidUrlError:
        return url


def site_of(url: str) -> str | None:
    """Return the host that politeness is owed to, with any port. None if the URL is invalid."""
    try:
        authority = normalize_url(url).split("/")[2]
    except InvalidUrlError:
        return None
    return authority.rpartition("@")[2].removeprefix("www.").rstrip(".")
