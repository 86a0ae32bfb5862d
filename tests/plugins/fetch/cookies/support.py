"""Cookie files, and a site that needs a login."""

from tests.support.pages import ARTICLE
from tests.support.sites import LOGIN

SECRET = "k7f2m9q4x1z8w5v3b6n0"
FAR = 4_000_000_000


def line(name="session", value=SECRET, domain="127.0.0.1", path="/", secure=False, expires=0):
    flags = [str(flag).upper() for flag in (domain.startswith("."), secure)]
    return "\t".join([domain, flags[0], path, flags[1], str(expires), name, value])


def write(folder, *lines, name="cookies.txt"):
    text = "\n".join(["# Netscape HTTP Cookie File", *(lines or [line()]), ""])
    (file := folder / name).write_text(text, encoding="utf-8")
    return file


def sent(seen):
    """Return the cookies of a request, or of an exchange, by name."""
    pairs = (pair.partition("=") for pair in (seen.headers["Cookie"] or "").split("; ") if pair)
    return {name: value for name, _, value in pairs}


def members_only(server, path="/private", body=ARTICLE, refuse=lambda x: x.reply(LOGIN)):
    def answer(exchange):
        return exchange.reply(body) if sent(exchange).get("session") == SECRET else refuse(exchange)

    return server.route(path, answer)


def set_cookies(exchange, *cookies, location=None, body=ARTICLE):
    exchange.send_response(302 if location else 200)
    headers = [("Content-Type", "text/html"), ("Content-Length", len(body.encode()))]
    headers += [("Location", location)] if location else []
    for name, value in [*headers, *(("Set-Cookie", cookie) for cookie in cookies)]:
        exchange.send_header(name, str(value))
    exchange.end_headers()
    exchange.wfile.write(body.encode())
