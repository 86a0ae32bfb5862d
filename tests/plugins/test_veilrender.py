import contextlib
import logging
import os
import socket
import subprocess
import sys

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


def test_a_partial_render_is_low_quality(veilrender):
    veilrender.metadata = {"status_code": 0, "partial": True}
    result = render(veilrender.endpoint)
    assert OPENING in result["content"]
    assert (result["quality"], result["metadata"]["status_code"]) == ("low", None)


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
    fonts = subprocess.run(["fc-list"], capture_output=True, text=True, check=True).stdout
    assert "emoji" in fonts.lower(), "install an emoji font, or VeilRender would download one"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {
        "PATH": os.environ["PATH"],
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
