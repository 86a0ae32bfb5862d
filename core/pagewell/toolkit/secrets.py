"""What counts as a secret, and how it is kept out of errors, results, files and logs."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable
from urllib.parse import unquote

from pagewell.toolkit.text import split_name

MASK = "***"

_PASSWORDS = ("pass", "passcode", "passwd", "password", "pw", "pwd", "otp")
_SECRET_WORDS = {*_PASSWORDS, "auth", "authorization", "hdnea", "hdnts", "hmac", "jwt", "sig"}
_SECRET_ENDINGS = (
    "accesskey", "apikey", "authkey", "credential", "credentials", "passcode", "passwd", "password",
    "resourcekey", "rlkey", "samlresponse", "secret", "sessid", "sessionid", "signature", "token",
)  # fmt: skip
# Short values of these are ordinary, as in ?sid=7 and ?code=GB.
_SECRET_IF_LONG = {"key", "sas", "session", "sid", "sign", "ticket"}
_SECRET_IF_CODED = ("code", "invite")
_LONG = 6
# A key of these kinds chooses what a page shows.
_ORDINARY_KEYS = {"cat", "category", "filter", "order", "project", "search", "sort", "space"}

_PARAMETER = re.compile(
    r"((?:[?&;#]|%3F|%26)([\w.\[\]-]{1,100})(?:=|%3D))(?=([^&;#?\s'\"]{0,300}))"
)
_VALUE = re.compile(r"[^&#\s'\"]*")
_CAMPAIGN_TAG = re.compile(r"utm_\w+|\w*clid|[gw]braid")
_LONG_RUN = re.compile(r"[A-Za-z0-9+_=-]{24,}")
_JSON_WEB_TOKEN = re.compile(r"(?<![\w-])eyJ[\w-]{8,2000}\.eyJ[\w.-]*")
_HEADER = re.compile(
    r"""(\b(?:authorization|cookie|x-api-key)['"]?(?::|, b?(?=['"])) ?(?:b?['"])?)[^'"\r\n]+""",
    re.I,
)
# As lenient as URL parsers are about the slashes, since the text may be anything.
_SCHEME = re.compile(r"\W*https?:[/\\]*|[^/\\@:?#]*:[/\\]{2,}|//|", re.IGNORECASE)
_URL_IN_TEXT = re.compile(r"://\S+?(?=://|\s|$)")
_AUTHORITY = re.compile(r"[^/\\?#]*")
_ENDS_USER_INFO = re.compile(
    r"[^=]*[^/=]@(?:[\w.-]+\.[a-z]{2,}|[\d.]{7,}|localhost|[\w-]+:\d)", re.IGNORECASE
)


def is_secret(name: str, value: str) -> bool:
    """Whether a parameter of a URL holds a password, a key or a token."""
    if not value or _CAMPAIGN_TAG.fullmatch(name):
        return False
    words = split_name(name)
    if _SECRET_WORDS.intersection(words) or "".join(words).endswith(_SECRET_ENDINGS):
        return True
    is_word = value.isalpha() and (value.islower() or value.istitle())
    is_coded = name.lower() in _SECRET_IF_CODED and not is_word
    is_key = _SECRET_IF_LONG.intersection(words) or name.lower().endswith("key")
    return len(value) >= _LONG and bool(is_coded or is_key) and _ORDINARY_KEYS.isdisjoint(words)


def may_carry_secret(url: str) -> bool:
    """Whether a URL has a secret, or anything like one. For deciding who may be told it."""
    text = unquote(unquote(url))  # twice, for a signed URL inside a parameter
    pairs = (found[1:] for found in _PARAMETER.findall(text))
    return mask_parameters(text) != text or any(_may_be_secret(*pair) for pair in pairs)


def _may_be_secret(name: str, value: str) -> bool:
    if not value or _CAMPAIGN_TAG.fullmatch(name):
        return False
    is_code = name.lower().endswith((*_SECRET_IF_CODED, "hash", "nonce", "state"))
    if is_code and len(value) >= _LONG and not value.isalpha():
        return True
    # In a slug, letters and digits rarely alternate.
    runs = (re.findall(r"[A-Za-z]\d|\d[A-Za-z]", run) for run in _LONG_RUN.findall(value))
    return bool(_SECRET_IF_LONG.intersection(split_name(name))) or any(
        len(run) >= 3 for run in runs
    )


def split_user_info(url: str) -> tuple[str, str | None, str]:
    """Split a URL into three parts: before its credentials, the credentials, and after them."""
    start = _SCHEME.match(url).end()  # type: ignore[union-attr]
    end = _AUTHORITY.match(url, start).end()  # type: ignore[union-attr]
    at = url.rfind("@", start, None if _is_cut_short(url[start:end], url[end:]) else end)
    if at < 0 or (not start and (":" not in url[:at] or url.lower().startswith("mailto:"))):
        return "", None, url
    return url[:start], url[start:at], url[at + 1 :]


def _is_cut_short(authority: str, rest: str) -> bool:
    """Whether a bare `/`, `?` or `#` in a password has made a part of it look like the host."""
    host, colon, port = authority.rpartition("@")[2].partition(":")
    if "@" not in rest or ":" not in authority or host.startswith("["):
        return False
    if colon and not (port.isdecimal() and len(port) <= 5 and int(port) < 2**16):
        return True
    return "." not in host and host != "localhost" and bool(_ENDS_USER_INFO.match(rest[:2000]))


def mask_parameters(text: str, *, distinct: bool = False) -> str:
    """Mask the secret parameters of URLs. With `distinct`, different tokens get different masks."""

    def mask(value: str, name: str = "") -> str:
        # A password could be guessed from its digest.
        if not distinct or any(word.endswith(_PASSWORDS) for word in split_name(name)):
            return MASK
        data = unquote(value).encode(errors="surrogatepass")
        return MASK + hashlib.blake2b(data, digest_size=6).hexdigest()

    pieces, position = [], 0
    for found in _PARAMETER.finditer(text):
        if found.start() >= position and is_secret(found[2], found[3]):
            value = _VALUE.match(text, found.end())[0]  # type: ignore[index]
            masked = value if value.startswith(MASK) else mask(value, found[2])
            pieces += [text[position : found.end()], masked]
            position = found.end() + len(value)
    return _JSON_WEB_TOKEN.sub(lambda found: mask(found[0]), "".join(pieces) + text[position:])


def mask_url(url: str, *, distinct: bool = False) -> str:
    """Mask the secrets of one URL, valid or not. `distinct` keeps enough to tell URLs apart."""
    start, user_info, rest = split_user_info(url)
    if user_info is not None:
        user, colon, password = user_info.partition(":")
        # Beside no password, or a stock one, the user name is the token.
        named = distinct and password not in ("", "x-oauth-basic")
        start += f"{user + colon if named else ''}{MASK}@"
    return start + mask_parameters(rest, distinct=distinct)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Mask `secrets`, and the credentials of any URL or header in `text`."""
    for secret in sorted(secrets, key=len, reverse=True):
        # A secret as short as a syllable is masked only where it stands alone.
        pattern = re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)"
        text = re.sub(pattern, MASK, text)
    text = _URL_IN_TEXT.sub(lambda found: mask_url(found[0]), text)
    return _HEADER.sub(rf"\1{MASK}", mask_parameters(text))
