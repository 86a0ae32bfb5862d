"""Turns a PDF's information dictionary into the standard metadata fields."""

from __future__ import annotations

import re
from datetime import date

MAX_FIELD_LENGTH = 2000
#: What authoring programs fill in when nobody else does.
_PLACEHOLDER = re.compile(
    r"untitled(?: document)?|unknown|unspecified|anonymous|admin(?:istrator)?|user|about:blank"
    r"|powerpoint presentation|microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|indd|pptx?|odt|html?)",
    re.IGNORECASE,
)
_DATE = re.compile(r"(?:D:)?([0-9]{4})([0-9]{2})([0-9]{2})")


def standard_fields(info: dict[str, str]) -> dict[str, str]:
    fields = {
        "title": _stated(info.get("Title", "")),
        "author": _stated(info.get("Author", "")),
        "description": _stated(info.get("Subject", "")),
        "published": _day(info.get("CreationDate", "")),
    }
    return {name: value for name, value in fields.items() if value}


def _stated(value: str) -> str:
    line = " ".join(value[:MAX_FIELD_LENGTH].split())
    return "" if _PLACEHOLDER.fullmatch(line) else line


def _day(value: str) -> str:
    parts = _DATE.match(value)
    try:
        return date(*map(int, parts.groups())).isoformat() if parts else ""
    except ValueError:
        return ""
