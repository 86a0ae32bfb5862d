"""An error keeps the server's own message: short, masked and as plain text."""

import gzip
import json
import time

import pytest

from pagewell import Fetch, HttpStatusError, NotFoundError

JSON = "application/json"


@pytest.fixture
def error_for(server):
    fetcher = Fetch(allow_private=True, config={"plugins": {"http": {"retries": 0}}})

    def fetch(body, status=422, content_type=JSON, headers=None, url=None, sent=None):
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        served = server.serve("/api", body, status, content_type, headers)
        with pytest.raises(HttpStatusError) as caught:
            fetcher.fetch_content(url or served, headers=sent)
        return caught.value

    return fetch


def said(error):
    return error.cause.partition('the server says "')[2].removesuffix('"')


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"message": "parameter q is required"}, "parameter q is required"),
        ({"error": {"code": 7, "message": "No such list"}}, "No such list; code: 7"),
        ({"errorMessages": ["No such project"], "errors": {}}, "No such project"),
        ({"q": ["This field is required."]}, "q: This field is required."),
        (
            {"detail": [{"loc": ["query", "q"], "msg": "Field required", "input": None}]},
            "Field required; loc: query, q",
        ),
        (
            {"timestamp": "noon", "trace": "at x " * 500, "message": "q is too long", "ok": False},
            "q is too long",
        ),
        ('"q is missing"', "q is missing"),
        ({"message": "参数 q 不能为空"}, "参数 q 不能为空"),
        ('{"message": "cut off in the mid', '{"message": "cut off in the mid'),
        ("q is\r\nrequired\n", "q is required"),
        ("<Error><Code>X</Code><Message>Bad &amp; old</Message></Error>", "Bad & old"),
        ({"message": "<b>q</b> is bad<script>alert(1)</script>"}, "q is bad"),
        ({"message": "give <q> \x1b[31ma\u202e value\n\n# Now"}, "give <q> a value # Now"),
    ],
)
def test_the_message_is_one_plain_line(error_for, body, message):
    error = error_for(body)
    assert error.cause.startswith("HTTP 422") and said(error) == message


@pytest.mark.parametrize(
    "body",
    ["", "404 page not found", {"detail": "Not Found"}, "<html><nav>Home</nav>", b"\x89PNG\0\0"],
)
def test_a_body_that_says_nothing_is_left_out(error_for, body):
    error = error_for(body, 404)
    assert isinstance(error, NotFoundError) and error.cause == "HTTP 404 Not Found"


@pytest.mark.parametrize("body", [{"message": "no " * 100_000}, "[" * 50_000 + "no", "no" * 10**6])
def test_the_message_is_bounded(error_for, body):
    assert len(error_for(body).cause) < 400


def test_a_compressed_message_is_read_and_a_damaged_one_keeps_the_status(error_for):
    coded = {"Content-Encoding": "gzip"}
    assert said(error_for(gzip.compress(b'{"error": "no q"}'), headers=coded)) == "no q"
    assert error_for(b"not gzip", headers=coded).status_code == 422


def test_a_message_that_never_ends_gives_its_start(server, fetcher):
    def drip(exchange):
        exchange.start(422, "text/plain")
        exchange.wfile.write(b"q is required")
        exchange.pause(30)

    with pytest.raises(HttpStatusError, match="q is required"):
        fetcher.fetch_content(server.route("/", drip), timeout=10)


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("http://{}/api", {"Authorization": "Bearer opensesame"}),
        ("http://{}/api", {"X-Api-Key": "opensesame"}),
        ("http://{}/api", {"Cookie": "theme=dark; session=opensesame"}),
        ("http://{}/api?api_key=opensesame", None),
        ("http://ali:opensesame@{}/api", None),
    ],
)
@pytest.mark.parametrize("before", ["", "x" * 290])
def test_credentials_that_the_server_quotes_are_masked(server, error_for, url, sent, before):
    url = url.format(server.origin.removeprefix("http://"))
    error = error_for({"message": f"{before} opensesame is wrong"}, 401, url=url, sent=sent)
    assert "***" in said(error) and "open" not in f"{error} {error.attempts}"


def test_other_secrets_are_masked_by_their_names(error_for):
    body = {"message": "bad token: expired", "access_token": "a1b2c3d4"}
    assert said(error_for(body)) == "bad token: expired; access_token: ***"


@pytest.mark.parametrize("content_type", [JSON, "text/plain"])
def test_a_403_for_a_rate_limit_is_not_blamed_on_the_client(error_for, content_type):
    error = error_for({"message": "API rate limit exceeded"}, 403, content_type)
    assert error.message == (
        'HTTP 403 Forbidden: too many requests, and the server says "API rate limit exceeded"'
        "; try again later"
    )


def test_a_spent_allowance_says_how_long_to_wait(error_for):
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3600}
    assert 3000 < error_for("", 403, headers=spent).retry_after <= 3600


def test_an_apis_403_suggests_no_browser_and_a_pages_does(error_for):
    assert error_for({"message": "Must have admin rights"}, 403).remedies == []
    assert "a browser may be let in" in error_for("error code: 1020", 403, "text/plain").message
