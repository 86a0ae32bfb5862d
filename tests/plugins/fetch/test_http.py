import socket
import time
from email.utils import formatdate

import pytest

from pagewell import Fetch, HttpStatusError, NetworkError
from tests.support.pages import ARTICLE, OPENING


def failing_at_first(server, times, status, headers=None):
    """Serve the article once `times` requests have failed. Returns its URL and their times."""
    arrivals = []

    def route(exchange):
        arrivals.append(time.time())
        if len(arrivals) > times:
            exchange.reply(ARTICLE)
        elif status:
            exchange.reply("busy", status, headers=headers)
        else:
            exchange.close_connection = True

    return server.route("/", route), arrivals


@pytest.mark.parametrize("status", [429, 500, 502, 503, 504, None])
def test_passing_faults_are_retried(server, fetcher, status):
    url, arrivals = failing_at_first(server, 2, status)
    assert OPENING in fetcher.fetch_content(url)["content"]
    assert len(arrivals) == 3


def test_the_wait_doubles_and_the_last_status_is_the_error(server):
    url, arrivals = failing_at_first(server, 9, 503)
    fetcher = Fetch(
        allow_private=True, config={"plugins": {"http": {"backoff": 0.1, "retries": 3}}}
    )
    with pytest.raises(HttpStatusError, match="503") as caught:
        fetcher.fetch_content(url)
    assert (caught.value.status_code, len(arrivals)) == (503, 4)
    assert arrivals[3] - arrivals[2] >= 0.3


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, fetcher, as_date):
    due = int(time.time()) + 2
    url, arrivals = failing_at_first(
        server, 1, 429, {"Retry-After": formatdate(due, usegmt=True) if as_date else 1}
    )
    fetcher.fetch_content(url)
    assert arrivals[1] >= (due if as_date else arrivals[0] + 1) - 0.02


def test_a_wait_past_the_deadline_is_reported_instead(server, fetcher):
    url, arrivals = failing_at_first(server, 1, 429, {"Retry-After": 3600})
    with pytest.raises(HttpStatusError, match="wait of 3600 s") as caught:
        fetcher.fetch_content(url)
    assert (caught.value.retry_after, len(arrivals)) == (3600, 1)


@pytest.mark.parametrize("nonsense", ["soon", "-5", "nan", "²", "Mon, 99 Foo 0000"])
def test_a_senseless_retry_after_is_ignored(server, fetcher, nonsense):
    url, _ = failing_at_first(server, 1, 503, {"Retry-After": nonsense})
    assert OPENING in fetcher.fetch_content(url)["content"]


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (410, 1), (501, 1), (404, 2), (403, 2)])
def test_lasting_faults_are_not_retried(server, fetcher, status, requests):
    with pytest.raises(HttpStatusError, match=str(status)):
        fetcher.fetch_content(server.serve("/", status=status))
    assert len(server.requests) == requests


@pytest.mark.parametrize("status", [403, 429])
def test_a_bot_check_is_named_and_not_retried(server, fetcher, status):
    with pytest.raises(HttpStatusError, match="bot check"):
        fetcher.fetch_content(
            server.serve("/", status=status, headers={"cf-mitigated": "challenge"})
        )
    assert len(server.requests) == 1


def test_a_closed_port_is_a_network_error(fetcher):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(
            NetworkError, match=r"cannot connect to 127\.0\.0\.1: connection refused"
        ):
            fetcher.fetch_content(f"http://127.0.0.1:{unused.getsockname()[1]}/")


def test_user_agents_rotate_unless_fixed(server, fetcher):
    server.serve("*", ARTICLE)
    for page in range(12):
        fetcher.fetch_content(f"{server.origin}/{page}")
    agents = {seen.headers["User-Agent"] for seen in server.requests}
    assert len(agents) > 1
    assert all(agent.startswith("Mozilla/5.0 (") for agent in agents)

    fixed = Fetch(allow_private=True, config={"plugins": {"http": {"user_agent": "Archivist/2"}}})
    fixed.fetch_content(server.origin)
    fixed.fetch_content(server.origin, headers={"user-agent": "Mine/1"})
    assert [seen.headers.get_all("User-Agent") for seen in server.requests[-2:]] == [
        ["Archivist/2"],
        ["Mine/1"],
    ]
