"""What servers put around the Markdown that they make, and whether anything else is there."""

from __future__ import annotations

import re

from pagewell.toolkit.text import weighted_length

#: Banners are looked for this far in, and a longer text is no stub.
_OPENING = 5000
_LONGEST_POINTER = 500
_LEAST_CONTENT = 100
_BLOCK = re.compile(r"\s*+((?:>.*+\n?)++|#.*+\n?|(?:[^\s>#].*+\n?)++)(?:[ \t\r]*+\n)*+")
_SKIP = re.compile(
    r"(?:\[?(?:skip|jump) to (?:the )?(?:main|content|navigation|footer|search)(?: content)?"
    r"(?:\]\([^()]*+\))?\s*+)++",
    re.IGNORECASE,
)
_INDEX_FILE = re.compile(r"/llms(?:-\w+)?\.txt|\bllms(?:-\w+)?\.txt\]", re.IGNORECASE)
_INDEX_WORDS = re.compile(
    r"(?:documentation|docs|page|site|complete|full) index|index of (?:all|the)"
    r"|all (?:available )?pages|for (?:ai |llm )?(?:agents|llms)\b|are you an (?:llm|ai)",
    re.IGNORECASE,
)
_FINAL_JSON = re.compile(r"```json(?:-?ld)?[ \t\r]*+\n(?:(?!```).*+\n)*+```\s*+")
_ABOUT_JSON_LD = re.compile(r"json-ld|schema\.org|structured data|:\s*\Z", re.IGNORECASE)
_HEADING = re.compile(r"^#.*", re.MULTILINE)
_FIELD = re.compile(
    r"^[-* ]*+(?:title|description|url|source|canonical|image|author"
    r"|date|published|(?:last[ _-])?(?:updated|modified)|tags|keywords|lang(?:uage)?)\**:.*",
    re.IGNORECASE | re.MULTILINE,
)


def without_banners(body: str) -> str:
    """Drop skip links and pointers to the site's index, where only headings come before them."""
    kept, done = "", 0
    while done < _OPENING and (block := _BLOCK.match(body, done)):
        text = block[1]
        if text.startswith("#"):
            kept += block[0]
        elif len(text) > _LONGEST_POINTER or not (_SKIP.fullmatch(text) or _is_banner(text)):
            break
        done = block.end()
    return kept + body[done:]


def _is_banner(block: str) -> bool:
    return block[0] in ">*_" and bool(_INDEX_FILE.search(block) and _INDEX_WORDS.search(block))


def without_json_ld(body: str) -> str:
    """Drop a final block of JSON-LD, unless the text is about it."""
    before = _before_json_ld(body)
    return body if before == body or _ABOUT_JSON_LD.search(before) else before


def _before_json_ld(body: str) -> str:
    start = max(body.rfind("```json"), 0)
    fence = _FINAL_JSON.fullmatch(body, start)
    return body[:start].rstrip() + "\n" if fence and '"@context"' in fence[0] else body


def is_stub(body: str) -> bool:
    """Whether it is mostly trimmings, with little else. Mere brevity is for other plugins."""
    if len(text := _before_json_ld(body)) > _OPENING:
        return False
    blocks = re.split(r"\n\s*\n|\n(?=[-*] )", text)
    own = "\n".join(b for b in blocks if len(b) > _LONGEST_POINTER or not _INDEX_FILE.search(b))
    own = _FIELD.sub("", own)
    return len(own.strip()) * 2 <= len(body.strip()) and (
        weighted_length(" ".join(_HEADING.sub("", own).split())) < _LEAST_CONTENT
    )
