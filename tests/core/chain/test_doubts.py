"""A fetcher's doubt reaches the caller, whatever else is wrong with the page."""

import pytest

from pagewell import Fetch, NoContentError, Page, hookimpl

DOUBT = "the page was cut off"


def read(server, body):
    class Hasty:
        @hookimpl
        def fetch(self, request):
            return Page(request.url, body, doubt=DOUBT)

    fetcher = Fetch(allow_private=True, plugins=[Hasty()])
    return fetcher.fetch_content(server.origin, strategy="hasty")


def test_a_doubt_stands_beside_a_classifiers_reason(server):
    reason = read(server, "<p>Too little.</p>")["metadata"]["reason"]
    assert "too short" in reason
    assert reason.count(DOUBT) == 1


def test_a_doubt_stands_in_the_error_for_an_empty_page(server):
    with pytest.raises(NoContentError, match=DOUBT):
        read(server, "<p></p>")
