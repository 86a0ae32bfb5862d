"""The operator's credentials: sent to the start's site alone, and never written to a row.

A site may repeat a token in its links. A crawl knows such a URL by its masked spelling, and puts
the token back only to ask for it, so the rows also outlast a change of token.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from pagewell.batch import credential_headers, site_of
from pagewell.toolkit.secrets import MASK, is_secret
from pagewell.toolkit.urls import credentials_of

# Under another name than its own, a shorter value may be the same by chance.
_UNMISTAKABLE = 8
_ANY_NAME = r"[\w.\[\]-]{1,100}"


class Credentials:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        self._url, self._headers = url, dict(headers)
        in_query = list(_secret_pairs(urlsplit(url).query, "&"))
        values = [value for _, value in in_query]
        for name in sorted(credential_headers(headers)):
            if name.lower() == "cookie":
                values += [value for _, value in _secret_pairs(headers[name], ";")]
            else:
                values.append(headers[name].rpartition(" ")[2])
        if login := credentials_of(url):
            token = base64.b64encode(unquote(":".join(login)).encode()).decode()
            self._headers.setdefault("Authorization", f"Basic {token}")
            values.append(login[1] or login[0])
        self.are_given = bool(values or credential_headers(headers))
        #: A pattern of parameters' names, a secret, and its mask there.
        self._masks = [(re.escape(name), value, MASK) for name, value in in_query] + [
            (_ANY_NAME, value, f"{MASK}{number}")
            for number, value in enumerate(values, 1)
            if len(value) >= _UNMISTAKABLE
        ]

    def headers_for(self, url: str) -> dict[str, str]:
        downgrade = self._url.startswith("https:") and url.startswith("http:")
        at_home = site_of(url) == site_of(self._url) and not downgrade
        withheld = () if at_home else credential_headers(self._headers)
        return {name: value for name, value in self._headers.items() if name not in withheld}

    def hide(self, data: Any) -> Any:
        """Mask the secrets in the URLs of a text, or anywhere in a row."""
        if self._masks and isinstance(data, dict):
            return {key: self.hide(value) for key, value in data.items()}
        if self._masks and isinstance(data, list):
            return [self.hide(value) for value in data]
        for name, secret, mask in self._masks if isinstance(data, str) else ():
            for spelling in (secret, unquote(secret), quote(unquote(secret), safe="")):
                data = _replace(data, name, spelling, mask)
        return data

    def reveal(self, url: str) -> str:
        for name, secret, mask in self._masks:
            url = _replace(url, name, mask, quote(secret, safe="%") if mask != MASK else secret)
        return url


def _secret_pairs(text: str, separator: str) -> Iterator[tuple[str, str]]:
    for pair in text.split(separator):
        name, _, value = pair.strip().partition("=")
        if is_secret(name, value):
            yield name, value


def _replace(text: str, name: str, old: str, new: str) -> str:
    return re.sub(rf"([?&;]{name}=){re.escape(old)}(?![\w%])", lambda found: found[1] + new, text)
