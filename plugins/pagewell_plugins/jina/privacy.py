"""Which URLs a third party may be told about."""

from __future__ import annotations

import re
from urllib.parse import unquote, urlsplit

from pagewell import NetworkError, Request
from pagewell.toolkit.urls import host_of
from pagewell_plugins.jina.unlisted import looks_unlisted

_PARAMETER = re.compile(r"[?&;#]([^?&;#=]{1,100})=([^?&;#]*)")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SECRET_WORDS = {
    "auth", "authorization", "hdnea", "hdnts", "hmac", "jwt", "key", "otp", "pass", "pw", "pwd",
    "sas", "session", "sid", "sig", "sign", "ticket",
}  # fmt: skip
_SECRET_ENDINGS = (
    "accesskey", "apikey", "authkey", "credential", "credentials", "passcode", "passwd", "password",
    "resourcekey", "rlkey", "samlresponse", "secret", "sessid", "sessionid", "signature", "token",
)  # fmt: skip
_CAMPAIGN_TAG = re.compile(r"utm_\w+|\w*clid|[gw]braid")
_LONG_RUN = re.compile(r"[A-Za-z0-9+_=-]{24,}")
_JSON_WEB_TOKEN = re.compile(r"\beyJ[\w-]{8,2000}\.eyJ")
# Short values of these are ordinary, as in ?code=GB.
_SECRET_IF_LONG = ("code", "hash", "invite", "nonce", "state")


async def reason_to_withhold(request: Request) -> str | None:
    url = urlsplit(request.url)
    if url.username is not None:
        return "it has credentials in it"
    if not await request.is_public(url.hostname or ""):
        return "its host is not public"
    if request.options.strategy != "jina" and (reason := await _reason_to_doubt(request)):
        return f'{reason}; strategy="jina" sends it regardless'
    return None


async def _reason_to_doubt(request: Request) -> str | None:
    if carries_secret(request.url):
        return "it looks signed or carries a token"
    if looks_unlisted(request.url):
        return "its long random path may be an unlisted link"
    try:
        await request.resolve(host_of(request.url))
    except NetworkError:
        return "its host does not resolve here, and may belong to a private network"
    return None


def carries_secret(url: str) -> bool:
    # Twice decoded, for a signed URL inside a parameter.
    text = unquote(unquote(url))
    parameters = _PARAMETER.findall(text)
    return bool(_JSON_WEB_TOKEN.search(text)) or any(_is_secret(*pair) for pair in parameters)


def _is_secret(name: str, value: str) -> bool:
    if not value or _CAMPAIGN_TAG.fullmatch(name):
        return False
    words = [word.lower() for word in _WORD.findall(name)]
    if _SECRET_WORDS.intersection(words) or "".join(words).endswith(_SECRET_ENDINGS):
        return True
    if name.lower().endswith(_SECRET_IF_LONG) and len(value) >= 6 and not value.isalpha():
        return True
    return any(map(_looks_random, _LONG_RUN.findall(value)))


def _looks_random(run: str) -> bool:
    """Tell a key or a UUID from a slug, in which letters and digits rarely alternate."""
    return len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", run)) >= 3
