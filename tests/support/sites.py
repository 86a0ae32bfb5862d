"""A small linked site that can be edited, and that answers conditional requests."""

import hashlib
import random

from tests.support.pages import PARAGRAPHS

_WORDS = sorted(set(" ".join(PARAGRAPHS).lower().replace(",", "").replace(".", "").split()))

LOGIN = '<title>Login required</title><h1>Login required</h1><form><input type="password"></form>'


def prose(seed):
    """Three paragraphs that no other seed gives."""
    choose = random.Random(seed).choices
    return [" ".join(choose(_WORDS, k=40)).capitalize() + "." for _ in range(3)]


def page(title, links=(), text=None, head=""):
    """The links are in a menu, which is no part of the content. Each is a URL or markup."""
    menu = "".join(link if "<" in link else f'<a href="{link}">Go</a>' for link in links)
    body = "".join(f"<p>{paragraph}</p>" for paragraph in text or prose(title))
    return (
        f"<!DOCTYPE html><html><head><title>{title}</title>{head}</head><body><nav>{menu}</nav>"
        f"<main><article><h1>{title}</h1>{body}</article></main></body></html>"
    )


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>\n" for url in urls)
    space = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{space}">\n{entries}</{root}>'


class LinkedSite:
    def __init__(self, server):
        self.server, self.origin = server, server.origin
        self.validators, self.latency = True, 0
        #: The paths whose bodies were sent.
        self.sent = []

    def add(self, path, *links, title=None, **keywords):
        return self.put(path, page(title or f"Page {path}", links, **keywords))

    def generate(self, make):
        """Answer every other path with what `make` returns for it, or else with a 404."""

        def answer(exchange):
            body = make(exchange.path)
            return exchange.reply(body) if body else exchange.reply(status=404)

        self.server.route("*", answer)

    def put(self, path, body):
        etag = f'"{hashlib.sha256(body.encode()).hexdigest()[:16]}"'

        def answer(exchange):
            exchange.pause(self.latency)
            if self.validators and exchange.headers.get("If-None-Match") == etag:
                return exchange.reply(status=304)
            self.sent.append(path)
            return exchange.reply(body, headers={"ETag": etag} if self.validators else {})

        return self.server.route(path, answer)
