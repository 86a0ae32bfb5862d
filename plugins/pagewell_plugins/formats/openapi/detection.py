"""Tells cheaply whether a text may be an API description, or a page a viewer of one."""

import re

from pagewell import Page

# The patterns are left as strings, so that a program that reads only HTML never compiles them.
#: A description's keys come in any order, but its first is one of these.
_FIRST_KEY = (
    r"""(?:\s++|#.*+|---|%YAML.*+)*+\{?\s*+["']?(?:openapi|swagger|info|servers|paths|components"""
    r"|webhooks|tags|security|externalDocs|jsonSchemaDialect|host|basePath|schemes|consumes"
    r"""|produces|definitions|parameters|responses|securityDefinitions|x-[\w.-]+|\$schema)["']?\s*:"""
)
#: Where keys are sorted, the version comes last, and one of these first.
_SORTED = r"""\W*+(?:basePath|components|consumes|definitions)["']?\s*:"""
# Each opens with plain letters, which lets the search skip ahead quickly.
_VERSIONS = (r"""openapi["']?\s*:\s*["']?3\.\d""", r"""swagger["']?\s*:\s*["']?2\b""")
_PART = r"""\b(?:info|paths|components)["']?\s*:"""
_VIEWER_WORDS = (b"wagger", b"redoc", b"Redoc", b"rapi-doc", b"elements-api", b"scalar")
#: A viewer's styles or scripts are named within this many bytes of its page's start or end.
_SEARCHED = 6000


def looks_like_spec(text: str) -> bool:
    if not re.match(_FIRST_KEY, text):
        return False
    return any(re.search(version, text) for version in _VERSIONS) and bool(re.search(_PART, text))


def opens_sorted_spec(head: str) -> bool:
    return re.match(_SORTED, head) is not None


def mentions_viewer(page: Page) -> bool:
    """This spares nearly every HTML page a search of its tree."""
    for end in (page.body[:_SEARCHED], page.body[-_SEARCHED:]) if page.is_html else ():
        data = end.encode(errors="replace") if isinstance(end, str) else end
        if any(word in data for word in _VIEWER_WORDS):
            return True
    return False
