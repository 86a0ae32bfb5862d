"""Reads Jina Reader's replies, which say 200 even when the page itself was an error."""

from __future__ import annotations

import re
from typing import Any

import attrs

from pagewell import InvalidUrlError, Page, PluginError, Reply, normalize_url

_TARGET_ERROR = re.compile(r"Target URL returned error (\d{3})")
_DOUBTFUL = re.compile(r"captcha|not (?:yet )?fully loaded", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?:enable|requires?|without) javascript|loading(?:\.\.\.|…)", re.I)
_NOT_TEXT = re.compile(r"<[^<>]{0,500}>|\]\([^()]{0,500}\)")
_HEADLINE = re.compile(r"^(?:# |=+$)", re.MULTILINE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&#~]")
_MIN_TEXT = 100
_MAX_PLACEHOLDER = 400


def read_page(reply: Reply, asked_url: str) -> Page:
    match _json(reply):
        case {"data": {"html": str(body)} as data} if body:
            content_type = "text/html"
        case {"data": {"content": str(body)} as data}:
            content_type = "text/markdown"
        case _:
            raise PluginError("the reply holds no content; is the endpoint a Jina Reader?")
    known = {
        name: " ".join(value.split())
        for name in ("title", "description")
        if isinstance(value := data.get(name), str) and value.strip()
    }
    warnings = str(data.get("warning") or "").splitlines()
    doubt = next((line for line in warnings if _DOUBTFUL.search(line)), None)
    page = Page(
        _final_url(data.get("url"), asked_url),
        body,
        content_type,
        status_code=_target_status(data),
        doubt=doubt and f"Jina Reader warns: {doubt[:300]}",
    )
    if page.is_html:
        return page
    return attrs.evolve(page, body=_with_headline(body, known.get("title")), known=known)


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
    match _json(reply):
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
    """Jina's article mode moves the headline out of the content, into the title."""
    opening = markdown.lstrip()[:500]
    if not title or not opening or title in opening.partition("\n")[0] or _HEADLINE.search(opening):
        return markdown
    return "# " + _MARKUP.sub(r"\\\g<0>", title) + "\n\n" + markdown


def _json(reply: Reply) -> Any:
    try:
        return reply.json()
    except ValueError:
        return None
