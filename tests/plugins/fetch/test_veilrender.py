import contextlib
import logging
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from pagewell import (
    BlockedUrlError,
    ConfigError,
    Fetch,
    LimitError,
    NotFoundError,
    PluginError,
)
from tests.support.browsers import eventually
from tests.support.pages import ARTICLE, OPENING, SHELL
from tests.support.services import reply_json

URL = "https://quay.example.org/wall"
TOKEN = "veil-open-sesame"


def render(endpoint, url=URL, token=None, config=None, allow_private=False, **options):
    fetcher = Fetch(None, None, endpoint, token, config=config, allow_private=allow_private)
    return fetcher.fetch_content(url, strategy="veilrender", **options)


def test_unconfigured_it_is_absent_and_says_how_to_set_it_up():
    assert "veilrender" not in Fetch().strategies
    with pytest.raises(ConfigError, match="VEILRENDER_ENDPOINT"):
        Fetch().fetch_content(URL, strategy="veilrender")
    with pytest.raises(ConfigError, match="http or https"):
        Fetch(veilrender_endpoint="localhost:7860")


def test_the_rendered_html_is_extracted(veilrender, monkeypatch):
    veilrender.token, veilrender.metadata = TOKEN, {"url": f"{URL}/2"}
    monkeypatch.setenv("VEILRENDER_ENDPOINT", f"{veilrender.endpoint}/")
    monkeypatch.setenv("VEILRENDER_TOKEN", TOKEN)

    result = render(None, timeout=10, headers={"X-Api-Key": "for the site alone"})

    assert OPENING in result["content"]
    assert "All the news" not in result["content"]
    assert (result["strategy"], result["quality"]) == ("veilrender", "high")
    assert result["metadata"]["final_url"] == f"{URL}/2"
    (order,) = veilrender.orders
    assert 1000 < order.pop("timeout") < 9000
    assert order == {"url": URL, "formats": ["html"], "wait_until": "networkidle"}
    assert "X-Api-Key" not in veilrender.requests[0].headers


def test_the_targets_status_is_honoured(veilrender):
    veilrender.metadata = {"status_code": 404}
    with pytest.raises(NotFoundError):
        render(veilrender.endpoint)


def test_a_partial_render_is_low_quality_and_comes_in_time(veilrender):
    render(veilrender.endpoint)
    veilrender.unreached = ("networkidle", "domcontentloaded")
    result = render(veilrender.endpoint, timeout=5)
    assert OPENING in result["content"]
    assert (result["quality"], result["metadata"]["status_code"]) == ("low", None)


@pytest.mark.parametrize(
    ("html", "quality"), [(ARTICLE, "high"), (SHELL, "low")], ids=["", "shell"]
)
def test_a_page_that_never_falls_idle_is_judged_by_its_content(veilrender, html, quality):
    veilrender.unreached, veilrender.html = ("networkidle",), html
    result = render(veilrender.endpoint, timeout=4)
    assert (result["quality"], result["metadata"]["status_code"]) == (quality, 200)


def test_an_error_page_that_never_falls_idle_is_an_error(veilrender):
    veilrender.unreached, veilrender.metadata = ("networkidle",), {"status_code": 404}
    with pytest.raises(NotFoundError):
        render(veilrender.endpoint, timeout=2)


def render_at_once(veilrender, tokens):
    def outcome(token):
        try:
            return render(veilrender.endpoint, token=token)["quality"]
        except PluginError as error:
            return "refused" if "VEILRENDER_TOKEN" in error.message else error

    with ThreadPoolExecutor(len(tokens)) as pool:
        return set(pool.map(outcome, tokens))


@pytest.mark.parametrize("latency", [0.2, 1.5])
@pytest.mark.parametrize("tokens", [["wrong"] * 8, [None, *"abcdefg"]], ids=["same", "different"])
def test_concurrent_calls_with_wrong_tokens_bring_no_ban(veilrender, tokens, latency):
    veilrender.token = TOKEN
    render(veilrender.endpoint, token=TOKEN)
    veilrender.latency = latency
    assert render_at_once(veilrender, tokens) == {"refused"}
    assert veilrender.failures < 3
    assert render(veilrender.endpoint, token=TOKEN)["quality"] == "high"


def test_calls_with_an_untried_token_do_not_wait_for_a_slow_first_render(veilrender):
    veilrender.token, veilrender.render_seconds = TOKEN, 3
    assert render_at_once(veilrender, [TOKEN] * 4) == {"high"}
    assert [order.get("url") for order in veilrender.orders] == [URL, None, URL, URL, URL]


@pytest.mark.parametrize(("token", "status"), [("wrong-sesame", "401"), (None, "403")])
def test_a_refused_token_is_not_tried_again(veilrender, caplog, token, status):
    caplog.set_level(logging.DEBUG)
    veilrender.token = TOKEN
    with pytest.raises(PluginError, match=status) as raised:
        render(veilrender.endpoint, token=token)
    for _ in range(3):
        with pytest.raises(PluginError, match="VEILRENDER_TOKEN"):
            render(veilrender.endpoint, token=token)
    assert len(veilrender.requests) == 1
    assert render(veilrender.endpoint, token=TOKEN)["quality"] == "high"
    assert "sesame" not in f"{raised.value} {raised.value.attempts} {caplog.text}"


@pytest.mark.parametrize(
    ("status", "answer", "cause"),
    [
        (404, {"error": "Not Found"}, "404: Not Found"),
        (503, {"error": "Server overloaded"}, "overloaded"),
        (200, ["surprise"], "no HTML"),
        (200, {"content": {"html": ARTICLE}, "metadata": {"url": "about:blank"}}, "did not arrive"),
    ],
)
def test_its_own_failure_leaves_the_chain_whole(server, start_server, status, answer, cause):
    service = start_server()
    service.route("/render", lambda exchange: reply_json(exchange, answer, status))
    fetcher = Fetch(veilrender_endpoint=service.origin, allow_private=True)
    result = fetcher.fetch_content(server.serve("/", SHELL))
    assert result["quality"] == "low"
    assert cause in result["metadata"]["attempts"][-1]["reason"]


def test_refused_addresses_and_credentials_are_not_sent(veilrender, server):
    with pytest.raises(BlockedUrlError):
        render(veilrender.endpoint, server.origin)
    with pytest.raises(PluginError, match="credentials"):
        render(veilrender.endpoint, URL.replace("//", "//ada:pass@"))
    assert veilrender.requests == []


def test_a_render_that_ended_at_a_refused_address_is_withheld(veilrender, server):
    veilrender.metadata = {"url": server.origin}
    with pytest.raises(BlockedUrlError):
        render(veilrender.endpoint)


def test_its_reply_is_bounded(veilrender):
    with pytest.raises(LimitError):
        render(veilrender.endpoint, config={"limits": {"max_body_bytes": 200}})


@pytest.fixture
def real_service(start_chromium, tmp_path):
    # Unless `fc-list` names an emoji font, VeilRender downloads one. Nothing is drawn here.
    (tmp_path / "fc-list").write_text("#!/bin/sh\necho Emoji")
    (tmp_path / "fc-list").chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "VEILRENDER_HOST": "127.0.0.1",
        "VEILRENDER_PORT": str(port),
        "VEILRENDER_API_TOKEN": TOKEN,
        "VEILRENDER_WORKERS": f"cdp://127.0.0.1:{start_chromium().port}",
    }
    endpoint = f"http://127.0.0.1:{port}"

    def is_up():
        assert process.poll() is None, "VeilRender exited"
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{endpoint}/health")

    with subprocess.Popen([sys.executable, "-m", "veilrender"], env=environment) as process:
        try:
            eventually(is_up, 90)
            yield endpoint
        finally:
            process.terminate()


@pytest.mark.browser
def test_the_real_service_takes_our_request_and_token(real_service, server, veilrender):
    """It renders no loopback page, but says so only once it has accepted and parsed a request."""
    from veilrender.models import RenderRequest

    def ask(token):
        with pytest.raises(PluginError) as raised:
            render(real_service, server.origin, token, allow_private=True)
        return raised.value.message

    assert "400: URL rejected" in ask(TOKEN)
    assert "401: Invalid token" in ask("wrong-sesame")
    assert "403: Authentication required" in ask(None)
    assert "left alone" in ask("wrong-sesame")
    assert "400: URL rejected" in ask(TOKEN), "a third failure would have got us banned"

    render(veilrender.endpoint)
    (order,) = veilrender.orders
    assert vars(RenderRequest.from_dict(order)) == order

    def send_empty_order(token):
        headers = {"authorization": f"Bearer {token}"}
        return httpx.post(f"{real_service}/render", json={}, headers=headers).status_code

    assert [send_empty_order(TOKEN), send_empty_order("wrong-sesame")] == [400, 401]
