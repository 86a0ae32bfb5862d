import pytest

from pagewell import Fetch


@pytest.fixture
def judge():
    """Gives the reason why a page is low quality, or None if it is high."""

    def judge(html, content_type="text/html", settings=None, **options):
        fetcher = Fetch(config={"disable": ["learned"], "plugins": settings or {}})
        result = fetcher.extract_content(html, content_type=content_type, **options)
        reason = result["metadata"].get("reason")
        assert result["quality"] == ("low" if reason else "high")
        return reason

    return judge
