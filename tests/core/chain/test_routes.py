import pytest

from pagewell import BlockedUrlError, Fetch, NotFoundError, Page, Route
from tests.support.pages import ARTICLE, SHELL, article
from tests.support.plugins import plugin, reason_of, steps


def routed(url, *plugins):
    config = {"network": {"allow_hosts": ["127.0.0.1"]}, "plugins": {"http": {"backoff": 0.01}}}
    return Fetch(config=config, plugins=[plugin("router", route=lambda: Route(url=url)), *plugins])


def test_the_other_address_gets_all_that_http_does(server):
    statuses = [503, 200]
    server.route("/raw", lambda exchange: exchange.reply(ARTICLE, statuses.pop(0)))
    result = routed("/raw").fetch_content(f"{server.origin}/asked")
    assert server.paths == ["/raw", "/raw"]
    assert server.requests[0].headers["User-Agent"].startswith("Mozilla")
    assert (result["url"], result["strategy"]) == (f"{server.origin}/asked", "learned")
    assert result["metadata"]["final_url"] == f"{server.origin}/raw"


@pytest.mark.parametrize(
    "reply", [("", 404), ("", 401), (SHELL,), (b"\x89PNG\r\n", 200, "image/png")]
)
@pytest.mark.parametrize("strategy", ["auto", "soup"])
def test_the_address_asked_for_is_next_and_no_service_hears_of_the_other(server, reply, strategy):
    service = plugin("service", priority=700, fetch=lambda: Page(None, article("Paid for")))
    fetcher = routed(server.serve("/raw", *reply), service)
    result = fetcher.fetch_content(server.serve("/", ARTICLE), strategy=strategy)
    assert result["metadata"]["title"] == "The harbour wall"
    assert [name for name, _ in steps(result, "fetch")] == ["http", "http"]


def test_the_error_is_that_of_the_address_asked_for(server):
    with pytest.raises(NotFoundError):
        routed(server.serve("/raw", status=401)).fetch_content(server.origin)


def test_a_route_gets_round_no_guard(server, start_server):
    private, url = start_server("127.0.0.2"), server.serve("/", ARTICLE)
    assert routed(private.serve("/", ARTICLE)).fetch_content(url)["metadata"]["final_url"] == url
    assert private.connections == 0
    assert "refused" in reason_of(routed("file:///etc/hostname").fetch_content(url), "router")

    def check_url(url):
        if "banned" in url:
            raise BlockedUrlError("banned")

    with pytest.raises(BlockedUrlError):
        routed(url, plugin("guard", check_url=check_url)).fetch_content(f"{url}banned")


def test_the_callers_headers_stay_with_the_origin_asked_for(server, start_server):
    other, seen = start_server(), []
    spy = plugin("spy", fetch=lambda request: seen.append(request.headers))
    asked = server.origin.replace("//", "//me:pw@")
    routed(other.serve("/", ARTICLE), spy).fetch_content(asked, headers={"X-Key": "secret"})
    assert not {"X-Key", "Authorization"} & set(other.requests[0].headers)
    assert seen == [{}]
