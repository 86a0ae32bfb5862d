"""A viewer's page leads to its description. Every address here is on the test's own servers."""

import json
from concurrent.futures import ProcessPoolExecutor

import pytest

from pagewell import Fetch
from pagewell.reading import Document
from tests.support.cli import pagewell
from tests.support.pages import ARTICLE, OPENING

JSON, SCRIPT = "application/json", "application/javascript"
PATHS = {"/tides": {"get": {"operationId": "listTides"}}}
SPEC = json.dumps({"openapi": "3.1.0", "info": {"title": "Harbour"}, "paths": PATHS})
MOUNT = '<title>Docs</title><div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>'
REDOC = '<title>Docs</title><redoc spec-url="{}"></redoc>'


@pytest.fixture
def site(server):
    server.serve("/v1/api.json", SPEC, 200, JSON)
    return server


def script(source):
    return f"{MOUNT}<script>{source}</script>"


@pytest.mark.parametrize(
    "page",
    [
        REDOC.format("../v1/api.json"),
        '<base href="/v1/">' + REDOC.format("api.json"),
        '<div id="x"></div><script>Redoc.init("/v1/api.json", {}, x)</script>',
        '<rapi-doc spec-url="/v1/api.json"></rapi-doc>',
        '<elements-api apiDescriptionUrl="/v1/api.json"></elements-api>',
        '<script id="api-reference" data-url="/v1/api.json"></script><script src="/scalar.js">',
        '<script src="/scalar.js"></script><script>Scalar.createApiReference("#app", '
        '{"url": "/v1/api.json"})</script>',
        script(
            "SwaggerUIBundle({\n// url: '/old.json',\nurl: '/v1/api.json', validatorUrl: '/x'})"
        ),
        script(r'SwaggerUIBundle({url: "\/v1\u002Fapi.json"})'),
        script("const url = 'x'; const at = '/v1/api.json'; SwaggerUIBundle({url: at})"),
        script("const url = '/v1/api.json'; SwaggerUIBundle({url, deepLinking: true})"),
        script("SwaggerUIBundle({url: window.location.origin + '/v1/api.json'})"),
        script("SwaggerUIBundle({url: `${location.origin}/v1/api.json`})"),
        script("post({url: '/leave'}); SwaggerUIBundle({url: '/v1/api.json'})"),
    ],
)
def test_the_page_names_its_description(site, fetcher, page):
    result = fetcher.fetch_content(url := site.serve("/docs/", page))
    assert "### GET /tides" in result["content"]
    assert (result["quality"], result["metadata"]["final_url"]) == ("high", url)
    assert site.paths == ["/docs/", "/v1/api.json"]
    assert Document(result).section("#/default/listTides").title == "GET /tides"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("swagger-initializer.js", 'window.ui = SwaggerUIBundle({url: "../v1/api.json"})'),
        ("swagger-initializer.js", 'SwaggerUIBundle({url: "/pets.json", "configUrl" : "/config"})'),
        ("index.js", """c = JSON.parse('{"urls":[{"url":"/v1/api.json","name":"V1"}]}')"""),
        ("swagger-ui-init.js", f'var options = {{"swaggerDoc": {SPEC}}}; SwaggerUIBundle(o)'),
        ("swagger-ui-init.js", 'var options = {"swaggerUrl": "/v1/api.json"}; o = {url: url}'),
        ("?script=", 'SwaggerUIBundle({url: "/v1/api.json"})'),
    ],
    ids=["stock", "springdoc", "swashbuckle", "express", "express-url", "drf-spectacular"],
)
@pytest.mark.parametrize("strategy", ["auto", "openapi"])
def test_a_script_names_it(site, fetcher, name, source, strategy):
    site.serve(f"/docs/{name}", source, 200, SCRIPT)
    site.serve("/config", '{"configUrl": "/config", "url": "/v1/api.json"}', 200, JSON)
    url = site.serve("/docs/", f'{MOUNT}<script src="{name}"></script>')
    assert "### GET /tides" in fetcher.fetch_content(url, strategy=strategy)["content"]
    assert not {"/pets.json", "/docs/swagger-ui-bundle.js"} & set(site.paths)


def test_of_several_descriptions_the_chosen_one_is_read_and_the_others_are_linked(site, fetcher):
    urls = "urls: [{name: 'Old', url: '/v0.json'}, {url: '/v1/api.json', name: 'New'}]"
    url = site.serve("/a", script(f"SwaggerUIBundle({{{urls}, 'urls.primaryName': 'New'}})"))
    assert f"also offers: [Old]({site.origin}/v0.json)" in fetcher.fetch_content(url)["content"]
    url = site.serve("/b", script(f"SwaggerUIBundle({{{urls}}})"))
    for query in ("urls.primaryName=New", "url=/v1/api.json"):
        assert "### GET /tides" in fetcher.fetch_content(f"{url}?{query}")["content"]


@pytest.mark.parametrize(
    "page",
    [
        f"{ARTICLE}<pre>SwaggerUIBundle({{url: '/v1/api.json'}})</pre>",
        f"<p>{OPENING}</p><pre>&lt;redoc spec-url='/v1/api.json'></pre>",
        f"<p>{OPENING}</p><script>if (box) SwaggerUIBundle({{url: '/v1/api.json'}})</script>",
        ARTICLE + REDOC.format("/v1/api.json"),
    ],
    ids=["code", "short", "site-wide", "embedded"],
)
def test_an_article_stays_that_article(site, fetcher, page):
    assert OPENING in fetcher.fetch_content(site.serve("/", page))["content"]
    assert site.paths == ["/"]


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (REDOC.format("/gone.json"), "/gone.json: HTTP 404"),
        (REDOC.format("/"), "no OpenAPI file"),
        (REDOC.format("/slow"), "took too long"),
        (REDOC.format("mailto:a@a.example"), "only http and https"),
        (script("SwaggerUIBundle({url: find()})"), "address is not stated"),
        (script("SwaggerUIBundle({url: '/v1/api.json', configUrl: '/gone'})"), "/gone: HTTP 404"),
    ],
)
def test_a_description_that_cannot_be_had_leaves_the_page(site, fetcher, page, cause):
    site.route("/slow", lambda exchange: exchange.pause(30))
    result = fetcher.fetch_content(site.serve("/", page), timeout=3)
    assert (result["content"], result["quality"]) == ("# Docs", "low")
    assert cause in result["metadata"]["reason"]


def test_the_address_policy_applies(server, start_server):
    other = start_server("127.0.0.2")
    url = server.serve("/", REDOC.format(other.serve("/api.json", SPEC, 200, JSON)))
    result = Fetch(config={"network": {"allow_hosts": ["127.0.0.1"]}}).fetch_content(url)
    assert (result["quality"], other.connections) == ("low", 0)


def test_robots_txt_applies_at_each_redirect(site, fetcher):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /v1/", 200, "text/plain")
    url = site.serve("/", REDOC.format(site.redirect("/moved", "/v1/api.json")))
    assert "robots.txt forbids" in fetcher.fetch_content(url, robots=True)["metadata"]["reason"]
    assert "/v1/api.json" not in site.paths


def test_credentials_stay_at_their_origin(site, start_server, fetcher):
    other, headers = start_server(), {"Authorization": "Bearer tide"}
    fetcher.fetch_content(site.serve("/a", REDOC.format("/v1/api.json")), headers=headers)
    assert site.requests[-1].headers["Authorization"] == "Bearer tide"
    url = site.serve("/b", REDOC.format(other.serve("/api.json", SPEC, 200, JSON)))
    assert fetcher.fetch_content(url, headers=headers)["quality"] == "high"
    assert "Authorization" not in other.requests[0].headers


def test_another_process_can_extract_it(site, fetcher):
    url = site.serve("/", REDOC.format("/v1/api.json"))
    with ProcessPoolExecutor(1) as executor:
        assert "### GET /tides" in fetcher.fetch_content(url, executor=executor)["content"]


def test_a_configured_browser_is_not_needed(site, veilrender):
    fetcher = Fetch(allow_private=True, veilrender_endpoint=veilrender.server.origin)
    result = fetcher.fetch_content(site.serve("/", REDOC.format("/v1/api.json")))
    assert (result["strategy"], veilrender.server.requests) == ("openapi", [])


def test_a_crawl_keeps_the_page_follows_its_menu_and_sees_the_description_change(site, tmp_path):
    def viewer(exchange):
        page = '<nav><a href="guide">Guide</a></nav>' + REDOC.format("/v1/api.json")
        is_known = "If-None-Match" in exchange.headers
        exchange.reply("" if is_known else page, 304 if is_known else 200, headers={"ETag": '"a"'})

    def crawl(*more):
        pagewell("crawl", start, "-o", tmp_path / "rows", "--allow-private", *more)
        rows = map(json.loads, (tmp_path / "rows").read_text("utf-8").splitlines())
        return {row["url"]: row["content"] for row in rows}

    start, guide = site.route("/docs/", viewer), site.serve("/docs/guide", ARTICLE)
    rows = crawl()
    assert (rows.keys(), "GET /tides" in rows[start]) == ({start, guide}, True)
    site.serve("/v1/api.json", SPEC.replace("/tides", "/winds"), 200, JSON)
    assert "GET /winds" in crawl("--refresh")[start]
