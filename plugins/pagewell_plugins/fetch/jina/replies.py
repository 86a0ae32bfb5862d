"""Reads Jina Reader's replies, which say 200 even when the page itself was an error."""

from __future__ import annotations

import contextlib
import re
from datetime import date
from typing import Any

import attrs

from pagewell import InvalidUrlError, Page, PluginError, Reply, normalize_url
from pagewell.toolkit.services import json_or_none

_TARGET_ERROR = re.compile(r"Target URL returned error (\d{3})")
_UNFINISHED = re.compile(r"not (?:yet )?fully loaded", re.IGNORECASE)
# A sentence with which a bot check addresses its visitor.
_CHALLENGE = re.compile(
    r"(?:^|[.!?] )\W{0,9}(?:please )?(?:just a moment|checking your browser|press (?:&|and) hold"
    r"|(?:verify|confirm|prove)(?:ing)? (?:that )?you(?: are|.re) (?:not )?(?:a )?(?:human|r?o?bot)"
    r"|(?:complete|solve) (?:the|this) (?:captcha|security check|challenge|action)"
    r"|are you a (?:human|robot)|performing security verification)",
    re.IGNORECASE | re.MULTILINE,
)
_ISO_DATE = re.compile(r"\s*(\d{4}-\d\d-\d\d)(?!\d)")
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z\d]{2,8}){0,3}")
_PLACEHOLDER = re.compile(r"(?:enable|requires?|without) javascript|loading(?:\.\.\.|…)", re.I)
_NOT_TEXT = re.compile(r"<[^<>]{0,500}>|\]\([^()]{0,500}\)")
_HEADLINE = re.compile(r"^(?:# |=+$)", re.MULTILINE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&#~]")
_MIN_TEXT = 100
_MAX_PLACEHOLDER = 400


def read_page(reply: Reply, asked_url: str) -> Page:
    match json_or_none(reply):
        case {"data": {"html": str(body)} as data} if body:
            content_type = "text/html"
        case {"data": {"content": str(body)} as data}:
            content_type = "text/markdown"
        case _:
            raise PluginError("the reply holds no content; is the endpoint a Jina Reader?")
    page = Page(
        _final_url(data.get("url"), asked_url), body, content_type, status_code=_target_status(data)
    )
    known = _metadata(data)
    for warning in str(data.get("warning") or "").splitlines():
        if _UNFINISHED.search(warning) or ("CAPTCHA" in warning and _is_challenge(page, known)):
            page = attrs.evolve(page, doubt=f"Jina Reader warns: {warning[:300]}")
    if page.is_html:
        return page
    return attrs.evolve(page, body=_with_headline(body, known.get("title")), known=known)


def _is_challenge(page: Page, known: dict[str, str]) -> bool:
    """Say whether the page is a bot check. Jina's own warning also fires on contact forms."""
    text = _NOT_TEXT.sub("\n", page.text)
    return len(text.strip()) < _MIN_TEXT or bool(
        _CHALLENGE.search(f"{known.get('title', '')}\n{text}")
    )


def _metadata(data: dict[str, Any]) -> dict[str, str]:
    tags = data["metadata"] if isinstance(data.get("metadata"), dict) else {}
    known = {
        name: " ".join(value.split())
        for name in ("title", "description")
        if isinstance(value := data.get(name), str) and value.strip()
    }
    # A date in another form is the Last-Modified header, which Jina falls back on.
    if day := _ISO_DATE.match(str(data.get("publishedTime"))):
        with contextlib.suppress(ValueError):
            known["published"] = date.fromisoformat(day[1]).isoformat()
    if language := _LANGUAGE.fullmatch(str(tags.get("lang") or data.get("lang") or "").strip()):
        known["language"] = language[0].replace("_", "-")
    return known


def is_poor(page: Page) -> bool:
    """Whether to pay for a second engine. The classifiers still judge the result."""
    if page.doubt:
        return True
    if len(page.text) > 100_000:
        return False
    text = " ".join(_NOT_TEXT.sub(" ", page.text).split())
    return len(text) < _MIN_TEXT or (
        len(text) < _MAX_PLACEHOLDER and bool(_PLACEHOLDER.search(text))
    )


def error_message(reply: Reply) -> str:
    match json_or_none(reply):
        case {"readableMessage": str(cause)} | {"message": str(cause)}:
            return f"Jina Reader answered {reply.status_code}: {' '.join(cause.split())[:300]}"
    return f"Jina Reader answered {reply.status_code}"


def _target_status(data: dict[str, Any]) -> int | None:
    if error := _TARGET_ERROR.search(str(data.get("warning"))):
        return int(error[1])
    status = data.get("httpStatus")
    return status if isinstance(status, int) and status else None


def _final_url(reported: Any, asked_url: str) -> str:
    try:
        return normalize_url(reported)
    except InvalidUrlError:
        return asked_url


def _with_headline(markdown: str, title: str | None) -> str:
    """Put the headline back, since Jina's article mode moves it into the title."""
    opening = markdown.lstrip()[:500]
    if not title or not opening or title in opening.partition("\n")[0] or _HEADLINE.search(opening):
        return markdown
    return "# " + _MARKUP.sub(r"\\\g<0>", title) + "\n\n" + markdown
