"""Pages of every kind, in a real Chromium."""

import json
import time
from importlib import metadata

import pytest

from pagewell import (
    DeadlineError,
    Fetch,
    HttpStatusError,
    LimitError,
    NetworkError,
    NotFoundError,
    UnsupportedContentError,
)
from tests.support.browsers import CONTENT, app
from tests.support.pages import ARTICLE, OPENING, PARAGRAPHS

pytestmark = pytest.mark.browser

VUE_APP = """<!DOCTYPE html><title>The harbour wall</title><div id="app"></div>
<script src="/vue.js"></script>
<script>
Vue.createApp({
  data: () => ({ paragraphs: null }),
  async mounted() { this.paragraphs = await (await fetch("/paragraphs")).json() },
  template: `<article v-if="paragraphs"><h1>The harbour wall</h1>
    <p v-for="text in paragraphs">{{ text }}</p></article><p v-else>Loading...</p>`,
}).mount("#app")
</script>"""


def assert_is_the_article(result):
    assert all(paragraph in result["content"] for paragraph in PARAGRAPHS)
    assert (result["strategy"], result["quality"]) == ("cdp", "high")


def test_a_vue_app_escalates_from_http_to_the_browser(server, endpoint):
    package = metadata.distribution("trame-client")
    vue = package.locate_file("trame_client/module/vue3-www/vue.global.js").read_bytes()
    server.serve("/vue.js", vue, content_type="text/javascript")
    server.serve("/paragraphs", json.dumps(PARAGRAPHS), content_type="application/json")
    url = server.serve("/", VUE_APP)

    result = Fetch(cdp_endpoint=endpoint, allow_private=True).fetch_content(url)

    assert_is_the_article(result)
    assert result["content"].startswith("# The harbour wall")
    assert result["metadata"]["status_code"] == 200


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>',
        f'<p>{"Welcome to the pages of the harbour office. " * 8}</p><div id="root">Soon</div>',
    ],
    ids=["empty", "with an introduction"],
)
def test_content_that_comes_after_three_seconds(server, render, body):
    assert_is_the_article(render(server.serve("/", app("setTimeout(show, 3000)", body))))


def test_a_slow_request_is_waited_for_beyond_max_wait(server, render):
    server.route("/data", lambda exchange: exchange.pause(3) and exchange.reply("ok"))
    url = server.serve("/", app("fetch('/data').then(() => show())"))
    assert_is_the_article(render(url, {"plugins": {"cdp": {"max_wait": 0.5}}}))


def test_a_page_that_polls_for_ever_is_not_waited_out(server, render):
    server.serve("/poll", "ok")
    script = "setInterval(() => fetch('/poll?' + Date.now()).then(() => show(Date.now())), 150)"
    config = {"plugins": {"cdp": {"max_wait": 600}}}
    result = render(server.serve("/", app(script)), config, timeout=60)
    assert_is_the_article(result)
    assert 2 <= sum("/poll" in path for path in server.paths) < 100


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_dom_is_included_with_its_slots_filled(server, render, mode):
    script = (
        f"root.attachShadow({{mode: '{mode}'}}).innerHTML = "
        "`<article>${CONTENT}<p>It was signed by <slot></slot> that autumn.</p></article>`"
    )
    result = render(server.serve("/", app(script, '<div id="root">the harbour master</div>')))
    assert_is_the_article(result)
    assert "signed by the harbour master that autumn" in result["content"]


def test_redirects_of_every_kind_give_the_final_url_and_status(server, render_in_each):
    server.serve("/end", app("show(); history.pushState(null, '', '/pushed#top')"), status=203)
    server.serve("/meta", '<meta http-equiv="refresh" content="0; url=/end">')
    server.serve("/script", "<script>setTimeout(() => location = '/meta', 200)</script>")
    result = render_in_each(server.redirect("/", "/script"))
    assert_is_the_article(result)
    assert result["metadata"]["final_url"] == f"{server.origin}/pushed#top"
    assert result["metadata"]["status_code"] == 203


def test_a_challenge_that_a_script_passes(server, render):
    def gate(exchange):
        if exchange.headers["Cookie"] == "pass=1":
            return exchange.reply(ARTICLE)
        return exchange.reply("<script>document.cookie='pass=1'; location.reload()</script>", 403)

    assert_is_the_article(render(server.route("/", gate)))


def test_a_five_megabyte_dom(server, render_in_each):
    script = "show(); root.firstChild.innerHTML += `<p>${'Stone on stone. '.repeat(100)}</p>`"
    url = server.serve("/", app(script + ".repeat(3300) + '<p>So ends the long tale.</p>'"))
    content = render_in_each(url, timeout=60)["content"]
    assert len(content) > 5_000_000
    assert "So ends the long tale." in content


def test_dialogs_are_dismissed(server, render):
    url = server.serve("/", app("alert('a'); confirm('b'); prompt('c'); show()"))
    assert_is_the_article(render(url))


@pytest.mark.parametrize("script", ["for (;;);", "for (;;) alert(1)"])
def test_an_endless_script_ends_in_time_with_what_there_is(server, render, script):
    render(server.serve("/warm", ARTICLE))
    started = time.monotonic()
    result = render(server.serve("/", app(f"show(); {script}")), timeout=6)
    assert time.monotonic() - started < 6.5
    assert OPENING in result["content"]
    assert result["quality"] == "low"
    assert "a script kept the page busy" in result["metadata"]["reason"]


def test_a_frozen_page_is_given_up_before_the_deadline(server, render_in_each):
    url = server.serve("/", app("show(); setInterval(() => { for (;;); })"))
    result = render_in_each(url, {"plugins": {"cdp": {"max_wait": 1}}}, timeout=600)
    assert OPENING in result["content"]
    assert result["elapsed_ms"] < 60_000


def test_a_page_that_never_finishes_is_low_quality(server, render):
    def drip(exchange):
        exchange.start()
        exchange.wfile.write(f"<article>{CONTENT}".encode())
        exchange.pause(30)

    render(server.serve("/warm", ARTICLE))
    result = render(server.route("/", drip), timeout=4)
    assert OPENING in result["content"]
    assert result["quality"] == "low"
    assert "still loading" in result["metadata"]["reason"]


def test_a_server_that_never_answers_ends_at_the_deadline(server, render_in_each):
    url = server.route("/", lambda exchange: exchange.pause(30))
    started = time.monotonic()
    with pytest.raises(DeadlineError):
        render_in_each(url, timeout=1.5)
    assert time.monotonic() - started < 2


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [(404, ARTICLE, NotFoundError), (404, "", NotFoundError), (401, "", HttpStatusError)],
    ids=["404", "empty 404", "login"],
)
def test_an_error_status_is_an_error(server, render_in_each, status, body, kind):
    url = server.serve("/", body, status, headers={"WWW-Authenticate": 'Basic realm="quay"'})
    with pytest.raises(kind) as raised:
        render_in_each(url)
    assert raised.value.status_code == status


def test_the_browsers_error_page_is_not_content(server, start_server, render_in_each):
    closed = start_server()
    closed.route("/", lambda exchange: setattr(exchange, "close_connection", True))
    for url in (closed.origin, server.serve("/", f"<script>location = '{closed.origin}'</script>")):
        with pytest.raises(NetworkError):
            render_in_each(url)


def test_a_cut_off_page_is_an_error(server, render_in_each):
    def cut(exchange):
        exchange.start(headers={"Content-Length": 100_000})
        exchange.wfile.write(ARTICLE.encode())
        exchange.close_connection = True

    with pytest.raises(NetworkError, match="cut off"):
        render_in_each(server.route("/", cut))


def test_files_come_as_they_are_or_are_refused(server, render_in_each):
    url = server.serve("/a", '{"wall": "rebuilt é"}', content_type="application/json")
    assert render_in_each(url)["content"] == '{"wall": "rebuilt é"}'
    with pytest.raises(UnsupportedContentError, match="PDF"):
        render_in_each(server.serve("/b", b"%PDF-1.7", content_type="application/pdf"))


@pytest.mark.parametrize(("status", "kind"), [(200, "application/zip"), (204, "text/html")])
def test_a_download_does_not_replace_the_page_that_starts_it(server, render, status, kind):
    server.serve("/file", status=status, content_type=kind)
    result = render(server.serve("/", app("show(); onload = () => location = '/file'")))
    assert_is_the_article(result)
    assert "/file" in server.paths
    assert result["metadata"]["final_url"] == f"{server.origin}/"


def test_images_fonts_and_media_are_not_fetched(server, render_in_each):
    head = "<style>@font-face { font-family: a; src: url(/a.woff2) } p { font-family: a }</style>"
    extra = (
        '<img src="/wall.png" alt="The wall" onerror="this.remove()"><video src="/a.mp4"></video>'
    )
    result = render_in_each(server.serve("/", app(f"show(`{extra}`)", head=head)))
    assert f"![The wall]({server.origin}/wall.png)" in result["content"]
    assert set(server.paths) <= {"/", "/favicon.ico"}


def test_half_a_surrogate_pair_is_dropped(server, render):
    result = render(server.serve("/", app(r"show('It ends \ud83d here, with 🌊 a wave.')")))
    assert "🌊" in result["content"].encode().decode()


@pytest.mark.parametrize(
    ("script", "limits"),
    [
        ("show('x'.repeat(200_000))", {"max_body_bytes": 100_000}),
        ("show('x '.repeat(2_000_000))", {"max_body_bytes": 100_000}),
        ("show('<b>x</b>'.repeat(2000))", {"max_elements": 1000}),
        ("location.reload()", {"max_redirects": 3}),
        ("fetch('/endless').then(reply => reply.text())", {"max_body_bytes": 100_000}),
        ("location = '/endless'", {"max_body_bytes": 100_000}),
    ],
)
def test_limits_hold_in_the_browser(server, render_in_each, script, limits):
    def endless(exchange):
        exchange.start()
        while exchange.pause(0.01):
            exchange.wfile.write(b"stone " * 10_000)

    server.route("/endless", endless)
    with pytest.raises(LimitError, match=next(iter(limits))):
        render_in_each(server.serve("/", app(script)), {"limits": limits})
