"""Loopback stand-ins for VeilRender and Jina Reader, with the real services' shapes and quirks."""

import json
from dataclasses import dataclass, field

from tests.support.pages import ARTICLE, PARAGRAPHS

MARKDOWN = "\n\n".join(PARAGRAPHS)


def reply_json(exchange, value, status=200, headers=None):
    exchange.reply(json.dumps(value), status, "application/json", headers)


@dataclass
class FakeVeilRender:
    server: object
    token: str | None = None
    html: str = ARTICLE
    #: Laid over the reply's metadata.
    metadata: dict = field(default_factory=dict)
    #: The stages that the page never reaches. Waiting for one takes the order's whole timeout.
    unreached: tuple = ()
    #: Seconds before the token is checked, and seconds that a render takes.
    latency: float = 0
    render_seconds: float = 0
    failures: int = 0

    def __post_init__(self):
        self.server.route("/render", self._render)
        self.endpoint, self.requests = self.server.origin, self.server.requests

    @property
    def orders(self):
        return [json.loads(request.body) for request in self.requests]

    def _render(self, exchange):
        exchange.pause(self.latency)
        if refusal := self._refusal(exchange.headers["Authorization"]):
            self.failures += 1
            return reply_json(exchange, {"error": refusal[1]}, refusal[0])
        order = json.loads(exchange.body)
        if "url" not in order:
            return reply_json(exchange, {"error": "Missing 'url' field"}, 400)
        metadata = {"title": "", "url": order["url"], "status_code": 200, **self.metadata}
        exchange.pause(self.render_seconds)
        if order["wait_until"] in self.unreached:
            exchange.pause(order["timeout"] / 1000)
            metadata |= {"status_code": 0, "partial": True}
        content = {"html": self.html} if "html" in order["formats"] else {}
        return reply_json(exchange, {"content": content, "metadata": metadata, "links": []})

    def _refusal(self, authorization):
        if self.failures >= 3:
            return 403, "Temporarily banned due to repeated auth failures"
        if self.token is None or authorization == f"Bearer {self.token}":
            return None
        return (401, "Invalid token") if authorization else (403, "Authentication required")


@dataclass
class FakeJina:
    server: object
    #: By engine: fields to lay over the reply's data, or an error status.
    engines: dict = field(default_factory=dict)
    #: By key: the error status that it gets.
    refused: dict = field(default_factory=dict)
    retry_after: float | None = None
    #: Engines that take the whole of X-Timeout, and engines that never answer.
    slow: tuple = ()
    silent: tuple = ()

    def __post_init__(self):
        self.endpoint, self.requests = self.server.route("/", self._read), self.server.requests
        self._snapshots = {}

    def config(self, **settings):
        return {"plugins": {"jina": {"endpoint": self.endpoint, **settings}}}

    def header(self, name):
        return [request.headers[name] for request in self.requests]

    @property
    def keys(self):
        return [value and value.removeprefix("Bearer ") for value in self.header("Authorization")]

    def _read(self, exchange):
        headers, url = exchange.headers, json.loads(exchange.body)["url"]
        key = (headers["Authorization"] or "").removeprefix("Bearer ")
        engine = headers["X-Engine"]
        outcome = self.refused.get(key) or self.engines.get(engine, {})
        wants_html = headers["X-Return-Format"] == "html"
        if not key and (engine == "cf-browser-rendering" or (engine == "browser" and wants_html)):
            outcome = 401
        if isinstance(outcome, int):
            return self._error(exchange, outcome, f"Refused for the key {key}")
        exchange.pause(
            60 if engine in self.silent else int(headers["X-Timeout"]) * (engine in self.slow)
        )
        data = {"title": "The harbour wall", "url": url, "content": MARKDOWN, **outcome}
        if headers["X-Base"] != "final":
            data["url"] = url
        if "X-No-Cache" not in headers:
            data = self._snapshots.get(url.lower(), data)
        self._snapshots[url.lower()] = dict(data)
        if wants_html:
            data = {"url": data["url"], "html": ARTICLE}
        if headers["Accept"] != "application/json":
            return exchange.reply(f"Title: {data['title']}", content_type="text/plain")
        return reply_json(exchange, {"code": 200, "data": data})

    def _error(self, exchange, status, message):
        body = {"data": None, "code": status, "status": status * 100 + 6, "message": message}
        wait = {"Retry-After": self.retry_after} if self.retry_after else {}
        reply_json(exchange, {**body, "readableMessage": message}, status, wait)
