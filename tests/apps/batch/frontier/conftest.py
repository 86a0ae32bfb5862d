import pytest

from pagewell.batch import crawl
from tests.apps.batch.support import QUICK, stored_rows
from tests.support.sites import LinkedSite


@pytest.fixture
def site(server):
    return LinkedSite(server)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "site.jsonl"


@pytest.fixture
def run(fetcher, site, output):
    """Crawl from a path, and return the rows by path. The tally is left in `run.tally`."""

    def run(path="/", **options):
        site.sent.clear()
        run.tally = crawl(fetcher, site.origin + path, output, **{**QUICK, **options})
        rows = {row["url"].removeprefix(site.origin): row for row in stored_rows(output)}
        assert len(rows) == len(stored_rows(output))
        return rows

    return run
