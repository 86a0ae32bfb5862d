"""Knows a page that only shows an API description, and finds where that description is."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qs, urlsplit

import attrs

from pagewell import Page
from pagewell.toolkit.tags import FURNITURE, UNREAD
from pagewell.toolkit.text import weighted_length
from pagewell_plugins.formats.openapi.loading import load

_MOUNTS = (
    "redoc, rapi-doc, elements-api, script#api-reference, #swagger-ui, #swagger-ui-container, "
    ".swagger-ui:not(body), #redoc, #redoc-container, .redoc-wrap"
)
_ADDRESS_ATTRIBUTES = ("spec-url", "apidescriptionurl", "data-url")
_SOURCE_ATTRIBUTES = ("apidescriptiondocument", "data-configuration")
_CALL = re.compile(r"\b(?:SwaggerU[Ii](?:Bundle)?|Redoc\.(?:init|hydrate)|createApiReference)\s*\(")
_LIBRARY = re.compile(r"swagger-ui-(?:es-)?bundle|redoc\.standalone")
#: The names of scripts that may start a viewer, the likeliest first.
_STARTERS = (r"init|config", r"^(?:index|main|app)\b|^$", r"swagger|redoc|api|docs")
_NOT_A_STARTER = re.compile(r"bundle|standalone|preset|\.min\.js|^swagger-ui\.js")
#: With more text than this, the page has content of its own. A site may put the script on all.
_MOST_BESIDE_MOUNT, _MOST_BESIDE_SCRIPT = 250, 40
#: A longer script is the viewer's own code, unless it holds a description.
_LONGEST_STARTER = 100_000

# A string need not be closed, so that none is scanned twice.
_STRING = r""""(?:[^"\\\n]|\\.)*+"?+|'(?:[^'\\\n]|\\.)*+'?+|`[^`]*+`?+"""
_COMMENT = re.compile(rf"({_STRING})|(?<![:\\])//[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile(rf"{_STRING}|[{{}}]")
_VALUE = rf"(?:(?:window\.)?location\.origin\s*\+\s*)?(?P<value>{_STRING}|[\w$]++)(?!\s*[+.(])"
_SETTING = re.compile(
    r"""(?:\b(?P<key>(?:config|swagger|spec)Url|url)["']?\s*:|Redoc\.init\s*\()\s*""" + _VALUE
)
_VARIABLE = re.compile(rf"(?<![\w$.])(?P<name>[\w$]++)\s*=\s*{_VALUE}")
_SHORTHAND = re.compile(r"(?<=[{,])\s*+url(?=\s*[,}])")
_PRIMARY = re.compile(rf"""urls\.primaryName["']?\s*:\s*({_STRING})""")
_NAME = re.compile(rf"""\b(?:name|title)["']?\s*:\s*({_STRING})""")
_OBJECT = re.compile(
    r"""(?:\b(?:spec|swaggerDoc|content|__redoc_state)["']?\s*[:=]|Redoc\.init\s*\(|"""
    rf"""\b(?:const|let|var)\s+[\w$]+\s*=)\s*(?:JSON\.parse\(\s*)?(?:(?=\{{)|({_STRING}))"""
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_MENTION = re.compile(r"""\b(?:openapi|swagger)\\?["']?\s*:\s*\\?["']?[23]""")
_MOST_OBJECTS, _REACH = 20, 300


@attrs.frozen(kw_only=True)
class ViewerPage(Page):
    """A viewer's page, with the description that was downloaded for it."""

    description: Page
    #: The addresses and names of the other descriptions that the viewer offers.
    others: dict[str, str]


@attrs.define
class Leads:
    """What a page or a script says of the description. Addresses are as they were written."""

    spec: dict[str, Any] | None = None
    config_url: str | None = None
    #: Each description's address and name. The viewer opens with the first.
    urls: dict[str, str] = attrs.Factory(dict)
    #: Scripts that may say more.
    scripts: list[str] = attrs.Factory(list)

    def __bool__(self) -> bool:
        return bool(self.spec or self.config_url or self.urls)


def is_spec(value: Any) -> bool:
    if not isinstance(value, dict) or not value.keys() & {"openapi", "swagger"}:
        return False
    return any(isinstance(value.get(key), dict) for key in ("paths", "webhooks", "components"))


def text_beside_viewer(page: Page) -> str | None:
    """Return the little that a viewer's page says itself, or None for any other page."""
    has_mount = bool(page.select_source(_MOUNTS))
    if not has_mount and not any(
        _CALL.search(script.text) or _LIBRARY.search(script.attr("src") or "")
        for script in page.select_source("script")
    ):
        return None
    unwanted = f"{_MOUNTS}, {UNREAD}, {FURNITURE}, header"
    bodies = (body.remove(unwanted) for body in page.select_source("body"))
    text = " ".join(" ".join(s for body in bodies for s in body.stripped_strings).split())
    most = _MOST_BESIDE_MOUNT if has_mount else _MOST_BESIDE_SCRIPT
    return text if weighted_length(text) <= most else None


def leads_in_page(page: Page) -> Leads:
    source = page.source
    mounts = source.select(_MOUNTS)
    texts = [script.text for script in source.select("script")]
    texts += (mount.attr(name) or "" for mount in mounts for name in _SOURCE_ATTRIBUTES)
    settings = [text for text in texts if len(text) < _LONGEST_STARTER]
    is_started = any(_CALL.search(text) for text in settings)
    relevant = (text for text in settings if _CALL.search(text) or text.lstrip()[:1] == "{")
    leads = leads_in_script("\n".join(relevant), page.url)
    if is_started and not leads:
        leads = leads_in_script("\n".join(settings), page.url)
    leads.spec = next(filter(None, map(_inline_spec, texts)), None)
    stated = (mount.attr(name) for mount in mounts for name in _ADDRESS_ATTRIBUTES)
    leads.urls = dict.fromkeys(filter(None, stated), "") or leads.urls
    names = {s.attr("src") or "": _file_name(s.attr("src")) for s in source.select("script[src]")}
    likely = (src for kind in _STARTERS for src in names if re.search(kind, names[src]))
    leads.scripts = [src for src in dict.fromkeys(likely) if not _NOT_A_STARTER.search(names[src])]
    return leads


def leads_in_script(script: str, page_url: str | None) -> Leads:
    """Read a viewer's settings from JavaScript or JSON. Nothing is run."""
    if spec := _inline_spec(script):
        return Leads(spec)
    if len(script) > _LONGEST_STARTER:
        return Leads()
    script = _SHORTHAND.sub("url: url", _COMMENT.sub(r"\1", script))
    variables = {found["name"]: found["value"] for found in _VARIABLE.finditer(script)}
    leads, named = Leads(), {}
    for found in _SETTING.finditer(script):
        address = _unquoted(variables.get(found["value"], found["value"]))
        if not address or "${" in (address := re.sub(r"^\$\{[\w.]*origin\}", "", address)):
            continue
        if found["key"] == "configUrl":
            leads.config_url = address
        elif name := _name_beside(script, found):
            named[address] = name
        else:
            leads.urls[address] = ""
    # A list of descriptions overrides a single one, which is often the viewer's stock example.
    chosen = parse_qs(urlsplit(page_url or "").query).get("urls.primaryName", [])
    chosen = chosen or [_unquoted(name) for name in _PRIMARY.findall(script)]
    leads.urls = dict(sorted(named.items(), key=lambda pair: pair[1] not in chosen)) or leads.urls
    return leads


def _name_beside(script: str, setting: re.Match[str]) -> str:
    """Return the name in an object such as `{url: "v1.json", name: "V1"}`, if that is in a list."""
    start, end = setting.span()
    outside, _, own = script[max(start - _REACH, 0) : start].rpartition("{")
    if not outside.rstrip().endswith(("[", "},")) or "}" in own:
        return ""
    name = _NAME.search(own + script[end : end + _REACH].partition("}")[0])
    return _unquoted(name[1]) if name else ""


def _inline_spec(script: str) -> dict[str, Any] | None:
    for source in _objects(script) if _MENTION.search(script) else ():
        with contextlib.suppress(ValueError):
            value = load(source)
            # Redoc's state has it under `spec.data`, and swagger-ui-express under `swaggerDoc`.
            for key in ("swaggerDoc", "spec", "data", "content"):
                value = value.get(key, value) if isinstance(value, dict) else value
            if is_spec(value):
                return dict(value)
    return None


def _objects(script: str) -> Iterator[str]:
    """Yield the source of each value that may be a description, the whole text first."""
    if re.match(r"\s*(?:\{|(?:openapi|swagger):)", script):
        yield script
    done, count = 0, 0
    while count < _MOST_OBJECTS and (found := _OBJECT.search(script, done)):
        done = found.end() if found[1] else _end_of_object(script, found.end())
        source = _unquoted(found[1]) if found[1] else script[found.end() : done]
        if _MENTION.search(source):
            count += 1
            yield source


def _end_of_object(script: str, start: int) -> int:
    depth = 0
    for mark in _BRACE.finditer(script, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if not depth:
            return mark.end()
    return len(script)


def _unquoted(literal: str) -> str:
    """Return the value of a JavaScript string, or nothing for any other expression."""

    def character(escape: re.Match[str]) -> str:
        if code := escape[1] or escape[2]:
            return chr(int(code, 16))
        return {"n": "\n", "t": "\t", "r": "\r"}.get(escape[3], escape[3])

    return _ESCAPE.sub(character, literal[1:-1]) if literal[:1] in "\"'`" else ""


def _file_name(address: str | None) -> str:
    return (address or "").partition("?")[0].rpartition("/")[2].lower()
