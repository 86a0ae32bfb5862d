"""Find the language that a page names for a block of code."""

from __future__ import annotations

import re
from itertools import islice

from turbohtml import Element

from pagewell.toolkit.nodes import attribute, matches

#: Names that are taken for a language even with no prefix to say so.
KNOWN = frozenset(
    "bash c c# c++ clojure console cpp csharp css dart diff dockerfile elixir erlang fortran go "  # noqa: SIM905
    "graphql groovy haskell hcl html ini java javascript js json jsx julia kotlin latex lean lisp "
    "lua makefile markdown matlab nginx objectivec ocaml perl php powershell py python r ruby "
    "rust scala scss sh shell sql swift toml ts tsx typescript xml yaml yml zig zsh".split()
)
_UNNAMED = frozenset({"none", "default", "auto", "plain", "plaintext", "text", "undefined", "txt"})
_ATTRIBUTES = ("data-language", "data-lang", "language", "data-code-language", "syntax")
_NAME = re.compile(r"[a-z][a-z\d+#._-]{0,29}")
_PREFIXED = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight-text|src)-|(?:brush|lang):\s?)([^\s;]+)"
)
_SPHINX = re.compile(r"(?:^|\s)highlight-(\S+)\snotranslate")
_WRAPPERS = 3


def language_of(block: Element) -> str:
    """Return the name in lower case, or "" where none is given."""
    code = block.select_one("code")
    inner = [code, block] if code else [block]
    wrappers = [e for e in islice(block.ancestors, _WRAPPERS) if matches(e, "div, figure, code")]
    for element in (*inner, *wrappers):
        name = _stated(element)
        # On a wrapper, a name of two letters is more likely the language of the prose.
        if name and (element in inner or len(name.partition("-")[0]) > 2 or name in KNOWN):
            return name if _NAME.fullmatch(name) and name not in _UNNAMED else ""
    for element in (*inner, *wrappers[:1]):
        for name in f"{attribute(element, 'class')} {attribute(element, 'lang')}".lower().split():
            suffix = name.rpartition("-")[2]
            if suffix in KNOWN and (suffix == name or len(suffix) > 1):
                return suffix
    return ""


def _stated(element: Element) -> str:
    classes = attribute(element, "class")[:500].lower()
    if named := _PREFIXED.search(classes) or _SPHINX.search(classes):
        return named[1]
    return next((value.lower() for name in _ATTRIBUTES if (value := element.attr(name))), "")
