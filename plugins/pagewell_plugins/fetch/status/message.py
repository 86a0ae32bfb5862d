"""Makes one safe line of what a server says in an error's body."""

import base64
import contextlib
import html
import json
import re
from collections.abc import Iterator
from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit

from pagewell import Reply, redact
from pagewell.toolkit.secrets import MASK, is_secret
from pagewell.toolkit.text import decode, split_name, strip_unseen_marks

MAX_CHARACTERS = 300
#: Masking sees this much, so that the cut does not leave the first half of a secret.
_READ_CHARACTERS = 10_000
_MAX_DEPTH = 6
_SHORTEST_SECRET = 6

#: The last words of the keys whose values need no label.
_MESSAGE_KEYS = {"message", "messages", "msg", "error", "errors", "detail", "description", "title"}
_INTERNAL_KEY = re.compile(r"(?:request|trace|correlation)_?id|timestamp|stack\w*|trace\w*", re.I)
_PUBLIC_HEADERS = ("accept", "user-agent", "host", "connection", "if-")
_XML_MESSAGE = re.compile(r"<(?:\w+:)?(?:message|faultstring|error)\b[^<>]*>\s*([^<\s][^<]*)", re.I)
_SCRIPT = re.compile(r"<(script|style)\b.*?(?:</\1>|$)", re.I | re.S)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.I)
_LABELLED_VALUE = re.compile(r"""\b([\w-]{2,40})(["']? ?[:=] ?["']?)(?=([^\s"',;]+))\3""")


def message_in(reply: Reply) -> str | None:
    """Return the start of the server's own words, unless they only repeat the status."""
    text = decode(reply.body, reply.headers.get("content-type", "text/plain")).strip()
    if "\0" in text or text.count("\ufffd") > len(text) / 10:
        return None
    if text.startswith("<"):  # an HTML error page is mostly menus, and has no such element
        text = html.unescape(found[1]) if (found := _XML_MESSAGE.search(text)) else ""
    with contextlib.suppress(ValueError, RecursionError):
        text = _as_sentences(json.loads(text))
    text = text[:_READ_CHARACTERS]
    if "</" in text:
        text = _TAG.sub(" ", _SCRIPT.sub("", text))
    text = redact(strip_unseen_marks(" ".join(text.split())), _secrets_sent(reply))
    text = _LABELLED_VALUE.sub(_masked_if_secret, text)
    if set(re.findall(r"\w+", text.lower())) <= _words_of(reply.status_code):
        return None
    return text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 1] + "…"


def _as_sentences(data: object) -> str:
    """Join the values of a JSON document, with its first message before the rest."""
    values = list(_values(data, "message", _MAX_DEPTH))
    first = [text for key, text in values if _last_word(key) in _MESSAGE_KEYS][:1]
    texts = (text if _last_word(key) in _MESSAGE_KEYS else f"{key}: {text}" for key, text in values)
    return "; ".join(dict.fromkeys([*first, *texts]))


def _values(data: object, key: str, depth: int) -> Iterator[tuple[str, str]]:
    """Yield each value that is not empty or internal, with the key nearest above it."""
    if not depth or not data or data is True or _INTERNAL_KEY.fullmatch(key):
        return
    if isinstance(data, dict):
        for name, value in data.items():
            yield from _values(value, name, depth - 1)
    elif not isinstance(data, list):
        yield key, str(data)
    elif all(isinstance(item, str | int) for item in data):
        yield key, ", ".join(map(str, data))
    else:
        for item in data:
            yield from _values(item, key, depth - 1)


def _last_word(key: str) -> str:
    return "".join(split_name(key)[-1:])


def _secrets_sent(reply: Reply) -> list[str]:
    """Return the request's credentials, which a server may quote in whole or in part."""
    query = parse_qsl(urlsplit(reply.url).query)
    secrets = [value for name, value in query if is_secret(name, value)]
    for name, value in reply.request_headers.items():
        if name.startswith(_PUBLIC_HEADERS):
            continue
        if value.startswith("Basic "):
            with contextlib.suppress(ValueError):
                user, _, password = base64.b64decode(value[6:]).decode().partition(":")
                secrets.append(password or user)
        if name == "cookie":
            pieces = [pair.partition("=")[2].strip('" ') for pair in value.split(";")]
        else:
            pieces = value.split()[1:]  # after a scheme such as "Bearer"
        secrets += [value, *(piece for piece in pieces if len(piece) >= _SHORTEST_SECRET)]
    return list(filter(None, secrets))


def _masked_if_secret(found: re.Match[str]) -> str:
    name, between, value = found.groups()
    is_word = value.rstrip(".").isalpha() and len(value) < 16  # as in "token: expired"
    return f"{name}{between}{MASK}" if is_secret(name, value) and not is_word else found[0]


def _words_of(status: int) -> set[str]:
    phrase = HTTPStatus(status).phrase if status in set(HTTPStatus) else ""
    return {*phrase.lower().split(), str(status), "code", "error", "http", "page", "status"}
