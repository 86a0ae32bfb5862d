import pytest

from pagewell.toolkit.secrets import mask_url


@pytest.mark.parametrize(
    "query",
    ["sort_key=newest", "spaceKey=HARBOUR", "projectKey=tides-2", "code=GB", "id=1234567", "sid=7"],
)
def test_what_chooses_a_page_is_no_secret(query):
    assert mask_url(url := f"https://a.example/?{query}") == url


@pytest.mark.parametrize(
    "name", ["key", "api_key", "search_api_key", "pwd", "session", "code", "Authorization"]
)
def test_a_secret_is_masked(name):
    assert (
        mask_url(f"https://a.example/?{name}=s3cr3t99&p=2") == f"https://a.example/?{name}=***&p=2"
    )
