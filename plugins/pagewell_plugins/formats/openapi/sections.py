"""Lays out an API: its servers and authentication, a section an operation, then its schemas."""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import attrs

from pagewell import Extraction, Page, strip_controls
from pagewell.toolkit.parsing import parse
from pagewell.toolkit.prose import code_block
from pagewell.toolkit.text import split_name
from pagewell_plugins.formats.openapi.entries import Entries, bullets, name_of
from pagewell_plugins.formats.openapi.references import Path, References, listed, mapping

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_SAMPLES = ("x-codeSamples", "x-code-samples")
_SWAGGER_COMPONENTS = ("definitions", "parameters", "responses")
#: Keys of the root, and of an operation, that have a place of their own. Others are facts.
_PLACED_IN_ROOT = {
    "openapi", "swagger", "info", "servers", "host", "basePath", "schemes", "security", "tags",
    "securityDefinitions", "paths", "webhooks", "x-webhooks", "components", *_SWAGGER_COMPONENTS,
}  # fmt: skip
_PLACED_IN_OPERATION = {
    "summary", "description", "tags", "parameters", "requestBody", "responses", "callbacks",
    "security", "servers", *_SAMPLES,
}  # fmt: skip
#: How much of what they refer to is written out in one operation, and in all, in JSON characters.
_ROOM_AN_OPERATION, _ROOM_IN_ALL = 6000, 1_000_000
#: A response that is only named keeps a description of this length.
_LONGEST_MEANING = 300
_DEEPEST_CALLBACK = 2


@attrs.frozen
class _Operation:
    method: str
    path: str
    #: The operation's own keys, over those that its path gives to all its operations.
    node: dict[str, Any]

    @property
    def tags(self) -> list[str]:
        return [str(tag) for tag in listed(self.node.get("tags"))]

    @property
    def title(self) -> str:
        return f"{self.method.upper()} {self.path}".strip()

    def fragments(self) -> Iterator[str]:
        """Yield the fragments by which Redoc and Swagger UI link to the operation."""
        name = self.node.get("operationId")
        pointer = self.path.replace("~", "~0").replace("/", "~1")
        in_redoc = f"operation/{name}" if name else f"paths/{pointer}/{self.method}"
        in_swagger = name or self.method + re.sub(r"\W", "_", self.path)
        yield in_redoc
        for tag in self.tags[:5] or ["default"]:
            yield from (f"{_tag_fragment(tag)}/{in_redoc}", f"/{tag}/{in_swagger}")


def _tag_fragment(tag: str) -> str:
    return f"tag/{'-'.join(tag.split())}"


class Layout:
    def __init__(self, spec: dict[str, Any], page: Page) -> None:
        self._spec, self._page = spec, page
        self._components = mapping(spec.get("components"))
        self._references = References(spec)
        self._write = Entries(self._references, page)
        self._paths_elsewhere = 0

    def extraction(self, preface: str = "") -> Extraction:
        """`preface` is HTML to follow the API's own description."""
        spec, info = self._spec, mapping(self._spec.get("info"))
        title = " ".join(str(info.get("title") or "API").split())
        operations = list(self._operations(spec.get("paths")))
        webhooks = list(self._operations(spec.get("webhooks") or spec.get("x-webhooks")))
        room = min(_ROOM_AN_OPERATION, _ROOM_IN_ALL // (len(operations) + len(webhooks) + 1))
        # A viewer's own headline, which adds the version, is put first by the renderer.
        blocks = [] if title in (self._page.headline or "") else [self._heading(1, title)]
        blocks += [*self._overview(info), preface, *self._access()]
        blocks += self._by_tag(operations, room)
        blocks += [self._heading(2, "Webhooks")] * bool(webhooks)
        blocks += (self._section(webhook, room) for webhook in webhooks)
        blocks += self._appendix()
        missing = f"{self._paths_elsewhere} of the API's paths are described in other files"
        return Extraction(
            parse("".join(blocks), self._page.limits).select("body"),
            doubt=f"{missing}, which are named but not read" if self._paths_elsewhere else None,
            metadata={
                "title": title,
                "openapi_version": str(spec.get("openapi") or spec.get("swagger")),
                "openapi_operations": len(operations),
            },
        )

    def _heading(self, level: int, title: str, *fragments: str) -> str:
        self._write.spend(sum(map(len, fragments)))
        anchors = "".join(f'<span id="{html.escape(strip_controls(f))}"></span>' for f in fragments)
        return f"<h{level}>{anchors}{self._write.words(title)}</h{level}>"

    def _facts(self, node: dict[str, Any], placed: set[str]) -> str:
        """List the keys that have no place of their own."""
        facts = ({key: value} for key, value in node.items() if key not in placed)
        items = (self._write.describe(fact, ("",)).html() for fact in facts)
        return bullets([item for item in items if item])

    def _overview(self, info: dict[str, Any]) -> Iterator[str]:
        spec = self._spec
        yield self._write.text(info.get("summary"))
        others = {key: spec[key] for key in spec if key not in _PLACED_IN_ROOT}
        yield self._facts(info | others, {"title", "summary", "description", "x-logo"})
        yield self._write.text(info.get("description"), below=1)

    def _access(self) -> Iterator[str]:
        spec, write = self._spec, self._write
        servers = listed(spec.get("servers"))
        if host := spec.get("host"):
            schemes = [f"{scheme}:" for scheme in listed(spec.get("schemes"))[:4]] or [""]
            servers = [{"url": f"{s}//{host}{spec.get('basePath') or ''}"} for s in schemes]
        elif spec.get("basePath"):
            servers = [{"url": spec["basePath"]}]
        if servers:
            yield self._heading(2, "Servers") + self._servers(servers)
        ways = mapping(self._components.get("securitySchemes") or spec.get("securityDefinitions"))
        if ways:
            yield self._heading(2, "Authentication", "section/Authentication")
            yield bullets([write.describe(ways[n], ("", n)).html(write.code(n)) for n in ways])

    def _servers(self, servers: list[Any]) -> str:
        items = []
        for server in servers:
            rest = {key: value for key, value in mapping(server).items() if key != "url"}
            address = self._write.code(mapping(server).get("url", server))
            items.append(self._write.describe(rest, ("",)).html(address))
        return bullets(items)

    def _operations(self, paths: Any) -> Iterator[_Operation]:
        for path, node in mapping(paths).items():
            item = self._references.followed(node)
            self._write.spend(len(item))
            if found := self._references.find(mapping(node).get("$ref")):
                self._references.shown.add(found[0])
            own = {key: item[key] for key in item if key in _METHODS}
            own |= mapping(item.get("additionalOperations"))
            shared = {k: item[k] for k in item if k not in (*_METHODS, "additionalOperations")}
            if "$ref" in item:
                self._paths_elsewhere += 1
            if not own and shared and not path.startswith("x-"):
                yield _Operation("", path, self._inherit(shared, {}))
            for method, operation in own.items():
                operation = self._references.followed(operation)
                self._paths_elsewhere += "$ref" in operation
                yield _Operation(method, path, self._inherit(shared, operation))

    def _inherit(self, shared: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
        parameters = {}
        for parameter in (*listed(shared.get("parameters")), *listed(own.get("parameters"))):
            found = self._references.followed(parameter)
            parameters[str(found.get("name", id(parameter))), str(found.get("in"))] = parameter
        self._write.spend(len(parameters) + len(shared) + len(own))
        merged = shared | own | {"parameters": list(parameters.values())}
        for key in ("summary", "description"):
            if shared.get(key) and own.get(key) and shared[key] != own[key]:
                merged[key] = f"{own[key]}\n\n{shared[key]}"
        return merged

    def _by_tag(self, operations: list[_Operation], room: int) -> Iterator[str]:
        tags = {str(mapping(tag).get("name", tag)): tag for tag in listed(self._spec.get("tags"))}
        groups: dict[str, list[_Operation]] = {name: [] for name in tags}
        for operation in operations:
            groups.setdefault(next(iter(operation.tags), ""), []).append(operation)
        for name, group in groups.items():
            tag = mapping(tags.get(name))
            if group or len(tag) > 1:
                fragments = (_tag_fragment(name), f"/{name}") if name else ()
                yield self._heading(2, name or "Operations", *fragments)
                yield self._write.text(tag.get("description"), below=2)
                yield self._facts(tag, {"name", "description"})
                yield from (self._section(operation, room) for operation in group)

    def _section(self, operation: _Operation, room: int) -> str:
        self._references.start_section(room)
        heading = self._heading(3, operation.title, *operation.fragments())
        return heading + "".join(self._details(operation, depth=0))

    def _details(self, operation: _Operation, depth: int) -> Iterator[str]:
        node, write = operation.node, self._write
        if isinstance(summary := node.get("summary"), str) and summary != node.get("description"):
            yield write.text(summary)
        yield self._facts(node, _PLACED_IN_OPERATION - ({"tags"} if operation.tags[1:] else set()))
        yield write.text(node.get("description"))
        security = node.get("security", None if depth else self._spec.get("security"))
        if security is not None:
            ways = " or ".join(map(self._requirement, listed(security))) or "none"
            yield f"<p>Authentication: {ways}</p>"
        yield _titled("Servers", self._servers(listed(node.get("servers"))))
        yield from self._request(operation)
        yield _titled("Responses", bullets(list(self._responses(operation))))
        for name, callback in mapping(node.get("callbacks")).items():
            yield from self._callback(name, callback, depth)
        for sample in (mapping(each) for key in _SAMPLES for each in listed(node.get(key))):
            language, source = str(sample.get("lang", "")), sample.get("source", "")
            write.spend(len(str(source)))
            label = write.words(sample.get("label") or language or "code")
            yield _titled(f"Sample: {label}", code_block(str(source), language))

    def _requirement(self, schemes: Any) -> str:
        code = self._write.code
        needs = (
            code(name) + (f" ({', '.join(map(code, listed(scopes)))})" if scopes else "")
            for name, scopes in mapping(schemes).items()
        )
        return " and ".join(needs) or self._write.words("none")

    def _request(self, operation: _Operation) -> Iterator[str]:
        write, path = self._write, ("", operation.title)
        parameters, body = [], operation.node.get("requestBody")
        for node in operation.node["parameters"]:
            found = self._references.followed(node)
            if found.get("in") == "body":
                body = node
                continue
            name = str(found.get("name", ""))
            entry = write.describe(node, (*path, name))
            entry.facts = [fact for fact in entry.facts if fact != f"name: {write.code(name)}"]
            # A parameter that is only named here still says where it goes.
            known = write.describe({k: found[k] for k in ("in", "required") if k in found}, path)
            entry.kind[:0] = known.kind
            parameters.append(entry.html(write.code(name) if name else ""))
        yield _titled("Parameters", bullets(parameters))
        if body is not None:
            yield _titled("Request body", write.describe(body, (*path, "body")).html())

    def _responses(self, operation: _Operation) -> Iterator[str]:
        references, write = self._references, self._write
        responses = mapping(operation.node.get("responses"))
        for status, node in sorted(responses.items()):
            # Most operations share their errors' schemas, which are better given once.
            if status[:1] not in "123" and len(responses) > 1:
                references.room = 0
            meaning = references.followed(node).get("description")
            if isinstance(meaning, str) and len(meaning) <= _LONGEST_MEANING:
                node = node | {"description": meaning}
            yield write.describe(node, ("", operation.title, status)).html(write.code(status))

    def _callback(self, name: str, node: Any, depth: int) -> Iterator[str]:
        label, paths = f"Callback {self._write.code(name)}", self._references.followed(node)
        if depth >= _DEEPEST_CALLBACK or "$ref" in paths:
            yield _titled(label, self._write.describe(node, ("", name)).html())
            return
        if found := self._references.find(mapping(node).get("$ref")):
            self._references.shown.add(found[0])
        for operation in self._operations(paths):
            details = "".join(self._details(operation, depth + 1))
            title = f"{label}: {self._write.code(operation.title)}"
            yield _titled(title, f"<blockquote>{details}</blockquote>")

    def _appendix(self) -> Iterator[str]:
        """Give a section to each component that was only named, or that nothing uses."""
        references = self._references
        groups: dict[Path, Any] = {("components", k): v for k, v in self._components.items()}
        groups |= {(kind,): self._spec.get(kind) for kind in _SWAGGER_COMPONENTS}
        groups.pop(("components", "securitySchemes"), None)
        for group, members in groups.items():
            for name, node in mapping(members).items():
                if (*group, name) not in references.shown:
                    references.owe((*group, name), node)
        references.start_section(0)
        sections = sorted(
            (_group_of(path), name_of(path), self._write.describe(node, path).html())
            for path, node in references.owed()
        )
        for title, run in groupby(sections, lambda section: section[0]):
            yield self._heading(2, title)
            for _, name, body in run:
                fragments = (f"schema/{name}", f"model-{name}") if title == "Schemas" else ()
                yield self._heading(3, name, *fragments) + body


def _titled(title: str, body: str) -> str:
    return body and f"<p><strong>{title}</strong></p>{body}"


def _group_of(path: Path) -> str:
    kind = path[1] if path[0] == "components" and path[1:] else path[0]
    if kind in ("", "paths", "schemas", "definitions"):
        return "Schemas"
    return f"Shared {' '.join(split_name(kind))}"
