from concurrent.futures import ThreadPoolExecutor

import pytest

from pagewell import BlockedUrlError, Fetch, NetworkError, RobotsError
from tests.support.pages import ARTICLE

CLOSED = "User-agent: *\nDisallow: /\n"


@pytest.fixture
def allows(fetcher, server):
    server.serve("*", ARTICLE)

    def allows(path):
        try:
            fetcher.fetch_content(server.origin + path, robots=True)
        except RobotsError:
            assert path not in server.paths
            return False
        return True

    return allows


def test_a_single_fetch_obeys_only_when_told(server):
    server.serve("/robots.txt", CLOSED)
    url = server.serve("/", ARTICLE)
    Fetch(allow_private=True).fetch_content(url)
    obedient = Fetch(allow_private=True, config={"plugins": {"robots": {"obey": True}}})
    obedient.fetch_content(url, robots=False)
    assert server.paths == ["/", "/"]
    with pytest.raises(RobotsError, match=r"robots\.txt forbids"):
        obedient.fetch_content(url)


@pytest.mark.parametrize(
    ("rules", "allowed", "forbidden"),
    [
        ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b", "/a/c"),
        ("User-agent: *\nDisallow: /*.php$", "/x.php?y", "/x.php"),
        ("User-agent: *\nDisallow: /café", "/cafe", "/caf%C3%A9"),
        ("\ufeffUSER-AGENT : *\rDISALLOW : /a # note\r", "/A", "/a"),
        (CLOSED + "User-agent: PAGEWELL/1.0\nDisallow: /a", "/b", "/a"),
        ("User-agent: Page\nDisallow: /b\nUser-agent: *\nDisallow: /a", "/b", "/a"),
        ("User-agent: x\nUser-agent: pagewell\nUser-agent: y\nDisallow: /a", "/b", "/a"),
        ("User-agent: *\nDisallow: /a\nUser-agent: x\nDisallow: /b", "/b", "/a"),
    ],
)
def test_rules_are_read_as_rfc_9309_says(server, allows, rules, allowed, forbidden):
    server.serve("/robots.txt", rules)
    assert (allows(allowed), allows(forbidden)) == (True, False)


@pytest.mark.parametrize(
    ("status", "allowed"), [(404, True), (403, True), (503, False), (429, False)]
)
def test_a_missing_file_allows_all_and_a_failing_one_nothing(server, allows, status, allowed):
    server.serve("/robots.txt", CLOSED, status=status)
    assert allows("/page") == allowed


def test_a_passing_fault_gets_a_second_try(server, allows):
    statuses = [200, 500]
    server.route("/robots.txt", lambda exchange: exchange.reply(status=statuses.pop()))
    assert allows("/page")


def test_a_file_that_cannot_be_reached_closes_the_site(server, allows):
    server.route("/robots.txt", lambda exchange: exchange.connection.shutdown(2))
    with pytest.raises(NetworkError, match=r"cannot read .*robots\.txt"):
        allows("/page")
    assert "/page" not in server.paths


def test_the_file_may_redirect_but_not_for_ever(server, start_server, allows, fetcher):
    other = start_server()
    server.redirect("/robots.txt", other.serve("/rules", CLOSED))
    assert not allows("/page")
    other.redirect("/robots.txt", "/robots.txt")
    assert fetcher.fetch_content(other.serve("/page", ARTICLE), robots=True)["content"]


def test_the_file_is_fetched_under_the_address_policy(server, start_server):
    refused = start_server("127.0.0.2")
    server.redirect("/robots.txt", refused.serve("/rules", CLOSED))
    fetcher = Fetch(config={"network": {"allow_hosts": ["127.0.0.1"]}})
    with pytest.raises(BlockedUrlError):
        fetcher.fetch_content(server.serve("/", ARTICLE), robots=True)
    assert refused.connections == 0


def test_a_redirects_target_is_checked_too(server, start_server, fetcher):
    other = start_server()
    other.serve("/robots.txt", CLOSED)
    with pytest.raises(RobotsError, match="redirects to"):
        fetcher.fetch_content(server.redirect("/", other.serve("/page", ARTICLE)), robots=True)
    assert other.paths == ["/robots.txt"]


def test_of_an_endless_file_the_start_is_obeyed(server, allows):
    def endless(exchange):
        exchange.start(content_type="text/plain")
        exchange.wfile.write(b"User-agent: *\n" + b"#\n" * 250_000 + b"Disallow: /a\n")
        while exchange.pause(0):
            exchange.wfile.write(b"Disallow: /before-the-end\n" * 1000)

    server.route("/robots.txt", endless)
    assert (allows("/a"), allows("/b")) == (False, True)


def test_a_group_of_very_many_agents_and_rules_is_read_within_the_deadline(server, allows):
    agents = "".join(f"User-agent: a{n}\n" for n in range(13_000))
    rules = "".join(f"Disallow: /{n}\n" for n in range(15_000))
    server.serve("/robots.txt", f"{agents}User-agent: *\n{rules}")
    assert not allows("/14999")


def test_calls_at_once_share_one_request(server, allows):
    server.route("/robots.txt", lambda exchange: exchange.pause(0.2) and exchange.reply(CLOSED))
    with ThreadPoolExecutor(8) as threads:
        assert not any(threads.map(allows, [f"/{n}" for n in range(8)]))
    assert server.paths == ["/robots.txt"]
