"""Tells cheaply whether a text may be an API description, or a page a viewer of one."""

import re

from pagewell import Page

#: A description's keys come in any order, but its first is one of these.
_FIRST_KEY = re.compile(
    r"""(?:\s++|#.*+|---|%YAML.*+)*+\{?\s*+["']?(?:openapi|swagger|info|servers|paths|components"""
    r"|webhooks|tags|security|externalDocs|jsonSchemaDialect|host|basePath|schemes|consumes"
    r"""|produces|definitions|parameters|responses|securityDefinitions|x-[\w.-]+|\$schema)["']?\s*:"""
)
# Each opens with plain letters, which lets the search skip ahead quickly.
_VERSIONS = (
    re.compile(r"""openapi["']?\s*:\s*["']?3\.\d"""),
    re.compile(r"""swagger["']?\s*:\s*["']?2\b"""),
)
#: Where keys are sorted, the version comes last, and one of these first.
_SORTED = re.compile(r"""\W*+(?:basePath|components|consumes|definitions)["']?\s*:""")
_PART = re.compile(r"""\b(?:info|paths|components)["']?\s*:""")
_VIEWER_WORDS = ("wagger", "edoc", "rapi-doc", "elements-api", "scalar")
_VIEWER_BYTES = tuple(word.encode() for word in _VIEWER_WORDS)
_SEARCHED = 50_000


def looks_like_spec(text: str) -> bool:
    if not _FIRST_KEY.match(text):
        return False
    return any(version.search(text) for version in _VERSIONS) and bool(_PART.search(text))


def opens_sorted_spec(head: str) -> bool:
    return _SORTED.match(head) is not None


def mentions_viewer(page: Page) -> bool:
    """This spares nearly every HTML page a search of its tree."""
    if not page.is_html:
        return False
    if isinstance(opening := page.body[:_SEARCHED], str):
        return any(word in opening for word in _VIEWER_WORDS)
    return any(word in opening for word in _VIEWER_BYTES)
