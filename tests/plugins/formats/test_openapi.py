import json

import lxml.html
import pytest
import yaml
from markdown_it import MarkdownIt

from pagewell import Fetch
from tests.support.pages import ARTICLE, OPENING

HARBOUR = """\
# The harbour's API
openapi: 3.1.0
info: {title: Harbour, version: 1.10, description: "# Use\\n\\nBook a *berth*."}
servers:
  - {url: "https://{port}.example", description: Live, variables: {port: {default: no}}}
security: [{key: []}]
paths:
  /boats/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}
      - {name: unit, in: query, description: Overridden}
    put:
      tags: [Small boats]
      operationId: putBoat
      summary: Replace a boat
      deprecated: true
      parameters: [$ref: "#/components/parameters/unit"]
      requestBody:
        content: {application/json: {schema: {$ref: "#/components/schemas/Boat"}}}
      responses:
        200: {description: Done, headers: {ETag: {schema: {type: string}}}}
        404: {description: No such boat}
webhooks:
  arrival:
    post: {security: [], responses: {204: {description: Noted}}}
components:
  securitySchemes: {key: {type: apiKey, in: header, name: key}}
  parameters:
    unit: {name: unit, in: query, schema: {enum: [m, ft], default: m}}
  schemas:
    Boat:
      required: [name]
      properties:
        name: {type: [string, "null"], maxLength: 20, examples: [Gull]}
        tender: {$ref: "#/components/schemas/Boat"}
        owner: {$ref: "people.yaml#/Owner"}
"""
BOAT = """\
- `name` (string or null, required; maxLength: `20`; examples: `Gull`)
- `tender` (see `Boat`)
- `owner` (`people.yaml#/Owner` in another file)"""
MARKDOWN = f"""\
# Harbour

- version: `1.10`

## Use

Book a *berth*.

## Servers

- `https://{{port}}.example`: Live
  - Variable `port` (default: `no`)

## Authentication

- `key` (in header, apiKey; name: `key`)

## Small boats

### PUT /boats/{{id}}

Replace a boat

- operationId: `putBoat`
- deprecated

Authentication: `key`

**Parameters**

- `id` (in path, required, integer; minimum: `1`)
- `unit` (in query; enum: `m`, `ft`; default: `m`)

**Request body**

`application/json`, `Boat`

{BOAT}

**Responses**

- `200`: Done
  - Header `ETag` (string)
- `404`: No such boat

## Webhooks

### POST arrival

Authentication: none

**Responses**

- `204`: Noted

## Schemas

### Boat

{BOAT}"""


def read(body, label="application/json", **options):
    body = json.dumps(body) if isinstance(body, dict) else body
    return Fetch().extract_content(body, "https://a.example/api", label, **options)


def api(operation=None, **schemas):
    paths = {"/a": {"post": operation or {}}}
    about = {"openapi": "3.0.3", "info": {"title": "Tides"}}
    return {**about, "paths": paths, "components": {"schemas": schemas}}


def taking(schema, **schemas):
    return api({"requestBody": {"content": {"text/csv": {"schema": schema}}}}, **schemas)


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


@pytest.mark.parametrize(
    "label",
    ["application/yaml", "text/plain", "application/vnd.oai.openapi", "binary/octet-stream", ""],
)
def test_yaml_under_any_label(server, fetcher, label):
    result = fetcher.fetch_content(url := server.serve("/api", HARBOUR, 200, label))
    assert (result["content"], result["quality"]) == (MARKDOWN, "high")
    assert fetcher.fetch_content(url, strategy="text")["content"] == HARBOUR


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_saved_file(encoding):
    assert read(HARBOUR.replace("\n", "\r\n").encode(encoding), "text/html")["content"] == MARKDOWN


@pytest.mark.parametrize(
    "label", ["application/json", "text/plain", "text/html", "binary/download"]
)
@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_the_version_may_come_last(label, dump):
    spec = api(Tide={"description": "Long. " * 2000})
    assert "### POST /a" in read(dump(spec, sort_keys=True), label)["content"]


def test_swagger_2():
    body = {"name": "tide", "in": "body", "schema": {"$ref": "#/definitions/Tide"}}
    days = {"name": "days", "in": "query", "type": "array", "items": {"type": "integer"}}
    responses = {"200": {"description": "Done", "examples": {"text/csv": "a,b"}}}
    spec = {
        "swagger": "2.0",
        "host": "a.example",
        "basePath": "/v1",
        "schemes": ["https"],
        "consumes": ["text/csv"],
        "securityDefinitions": {"login": {"type": "basic"}},
        "paths": {"/a": {"post": {"parameters": [body, days], "responses": responses}}},
        "definitions": {"Tide": {"properties": {"height": {"type": "number"}}}},
    }
    text = read(spec)["content"]
    for line in (
        "- consumes: `text/csv`",
        "- `https://a.example/v1`",
        "- `login` (basic)",
        "**Parameters**\n\n- `days` (in query, array of integer)\n\n**Request body**",
        "- `height` (number)",
        "- Example `text/csv` (value: `a,b`)",
    ):
        assert line in text


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ({"anyOf": [{"type": "string"}, {"type": "null"}]}, "string, nullable"),
        ({"oneOf": [{"type": "string"}, {"type": "integer"}]}, "string or integer"),
        ({"allOf": [{"properties": {"a": {}}}, {"required": ["a"]}]}, "- `a` (required)"),
        ({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, "One of:\n  - requires `a`"),
        ({"items": {"enum": [1, None]}}, "- Each item (enum: `1`, `null`)"),
        ({"additionalProperties": {"type": "string"}}, "- Other keys (string)"),
        ({"default": False, "x-unit": "m"}, "default: `false`; x-unit: `m`"),
        ({"properties": {"type": {"const": 0}, "$ref": {}}}, "- `type` (const: `0`)\n- `$ref`"),
        (ref("Gone"), "`#/components/schemas/Gone` not found"),
    ],
)
def test_schemas(schema, expected):
    assert expected in read(taking(schema))["content"]


def test_callbacks_and_samples():
    callback = {"{$request.body#/url}": {"post": {"summary": "It is high"}}}
    samples = [{"lang": "Shell", "source": "curl a"}]
    text = read(api({"callbacks": {"tide": callback}, "x-codeSamples": samples}))["content"]
    assert "`POST {$request.body#/url}`" in text
    assert "> It is high" in text
    assert "```shell\ncurl a\n```" in text


def test_references_that_fan_out_are_cut_and_nothing_is_lost():
    schemas = {
        f"S{n}": {"properties": {f"f{n}x{k}": ref(f"S{n + 1}") for k in range(9)}}
        for n in range(60)
    }
    text = read(taking(ref("S0"), **schemas, S60=ref("S0"), Unused={"type": "string"}))["content"]
    assert len(text) < 30_000
    assert all(f"`f{n}x8`" in text for n in range(60))
    assert text.count("### S40\n") == text.count("### Unused\n") == 1


def test_a_deep_schema_goes_on_in_a_section_of_its_own():
    schema = {"type": "string"}
    for n in range(20):
        schema = {"properties": {f"level{n}": schema}}
    tree = lxml.html.fromstring(MarkdownIt().render(read(taking(schema))["content"]))
    assert all(tree.xpath(f"//li/code[1][.='level{n}']") for n in range(20))
    assert set(tree.xpath("//li[contains(text(), 'see')]/code[2]/text()")) == set(
        tree.xpath("//h3/text()")[1:]
    )


def test_aliases_and_merges():
    text = (
        "openapi: 3.0.0\npaths:\n  /a: {get: &a {summary: Tide}, put: {<<: *a, deprecated: true}}"
    )
    assert "### PUT /a\n\nTide\n\n- deprecated" in read(text, "text/yaml")["content"]


BOMB = "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"openapi: 3.0.0\npaths: {{}}\nx-0: &a0 tide\n{BOMB}", "aliases repeat too much"),
        (f"openapi: 3.0.0\npaths: {'[' * 300}{']' * 300}", "levels deep"),
        ("openapi: 3.0.0\npaths:\n  a: b\n c: d", "line 4"),
        (json.dumps(api())[:-9], "line 1 column"),
    ],
    ids=["aliases", "depth", "yaml", "json"],
)
def test_what_cannot_be_laid_out_gives_its_source_and_says_so(body, cause):
    result = read(body, "text/plain")
    assert (result["content"], result["quality"]) == (body, "low")
    assert cause in result["metadata"]["reason"]


def test_repetition_is_bounded():
    item = {"get": {"description": "tide " * 20_000}}
    spec = api() | {"x-item": item, "paths": {f"/{n}": {"$ref": "#/x-item"} for n in range(300)}}
    assert "over 20,000,000 characters" in read(spec)["metadata"]["reason"]


def test_another_file_is_named_and_never_fetched(server, fetcher):
    spec = api() | {"paths": {"/a": {"$ref": server.serve("/a.yaml", "get: {}")}}}
    result = fetcher.fetch_content(server.serve("/", json.dumps(spec), 200, "application/json"))
    assert "/a.yaml` in another file" in result["content"]
    assert "described in other files" in result["metadata"]["reason"]
    assert server.paths == ["/"]


@pytest.mark.parametrize(
    ("fragment", "heading"),
    [
        ("operation/putBoat", "### PUT"),
        ("tag/Small-boats/operation/putBoat", "### PUT"),
        ("/Small%20boats/putBoat", "### PUT"),
        ("paths/arrival/post", "### POST"),
        ("tag/Small-boats", "## Small boats"),
        ("schema/Boat", "### Boat"),
    ],
)
def test_fragments_of_viewers(server, fetcher, fragment, heading):
    url = server.serve("/api.yaml", HARBOUR, content_type="text/yaml")
    assert fetcher.as_tool()(f"{url}#{fragment}").startswith(heading)


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_text_stays_text(format):
    live = '"><script>a()</script><img src=x onerror=b()>`[c](javascript:d())'
    schema = {"properties": {live: {"type": live, "enum": [live], live: live}}}
    operation = dict.fromkeys(["summary", "description", "operationId"], live) | {
        "tags": [live],
        "externalDocs": {"url": "javascript:e()"},
        "responses": {live: {"content": {live: {"schema": schema}}}},
        "x-codeSamples": [{"lang": live, "source": live}],
    }
    spec = api() | {"info": {"title": live}, "paths": {live: {"get": operation}}}
    text = read(spec, format=format)["content"]
    tree = lxml.html.fromstring(text if format == "html" else MarkdownIt().render(text))
    assert not tree.xpath("//script | //@onerror | //a[contains(@href, 'script')]")
    assert tree.xpath("string(//h1)") == live


def test_a_description_keeps_its_placeholders_and_cannot_break_the_next():
    operation = {"summary": "Send <token><br>now\n\n```", "responses": {"200": {}}}
    assert "Send <token>\nnow" in read(api(operation), format="text")["content"]
    assert read(api(operation))["content"].endswith("**Responses**\n\n- `200`")


@pytest.mark.parametrize(
    "body",
    [
        '{"name": "tool", "openapi": "3.0.0", "paths": {}}',
        '{"openapi": "3.0.0"}',
        '{"info": {"swagger": "2.0"}}',
        '{"openapi": "3.0.0", "a": 1}\n{"openapi": "3.1.0", "a": 2}\n',
        "servers:\n  - openapi: 3.0.0\n---\nb: 1\n",
        "openapi: 3 things that I learnt: a list\n",
    ],
)
def test_other_text_is_unchanged(body):
    result = read(body, "text/plain")
    assert (result["content"], result["strategy"], result["quality"]) == (body, "text", "high")


SPEC = json.dumps(api({"summary": "Say } when"}))
MOUNT = '<title>Docs</title><div id="swagger-ui"></div>'


@pytest.mark.parametrize(
    "page",
    [
        f"{MOUNT}<script>SwaggerUIBundle({{spec: {SPEC}, dom_id: '#swagger-ui'}})</script>",
        f"{MOUNT}<script>const api = {SPEC}; SwaggerUIBundle({{spec: api}})</script>",
        f"{MOUNT}<script>SwaggerUIBundle({{spec: JSON.parse({json.dumps(SPEC)})}})</script>",
        f"{MOUNT}<script>SwaggerUIBundle({{spec: {{openapi: '3.0.0', paths: {{'/a': {{post: "
        "{summary: 'Say } when'},}}}})</script>",
        f'<div id="redoc">{ARTICLE}</div><script>const __redoc_state = '
        f'{{"menu": {{}}, "spec": {{"data": {SPEC}}}}}; Redoc.hydrate(__redoc_state)</script>',
        f'<script id="api-reference" type="application/json">{SPEC}</script>'
        '<script src="/@scalar/api-reference"></script>',
    ],
    ids=["spec", "variable", "string", "literal", "redoc", "scalar"],
)
def test_a_viewer_that_holds_its_description(page):
    result = read(page, "text/html")
    assert "### POST /a\n\nSay } when" in result["content"]
    assert result["quality"] == "high"


def test_an_article_beside_a_viewer_stays_that_article():
    viewer = f"{MOUNT}<script>SwaggerUIBundle({{spec: {SPEC}}})</script>"
    result = read(ARTICLE + viewer, "text/html")
    assert OPENING in result["content"]
    assert ("POST" in result["content"], result["quality"]) == (False, "high")


def test_a_viewer_without_its_description_is_low_however_much_it_shows():
    result = read(f'<div class="swagger-ui">{ARTICLE}</div>', "text/html")
    assert "viewer of an API description" in result["metadata"]["reason"]
