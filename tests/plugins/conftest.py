import pytest

from pagewell import Fetch
from pagewell_plugins.fetch.cdp.launch import read_authorities, write_profile
from pagewell_plugins.fetch.jina import key_for
from pagewell_plugins.fetch.veilrender.logins import logins_at
from tests.support.browsers import Chromium
from tests.support.services import FakeJina, FakeVeilRender


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("chromium"))
    yield browser
    browser.kill()


@pytest.fixture
def start_chromium(tmp_path_factory):
    started = []

    def start(*flags, ca_file=None):
        folder = tmp_path_factory.mktemp("chromium")
        write_profile(folder, read_authorities(ca_file))
        started.append(Chromium(folder, *flags))
        return started[-1]

    yield start
    for browser in started:
        browser.kill()


@pytest.fixture(params=["local", "remote"])
def endpoint(request):
    return "local" if request.param == "local" else request.getfixturevalue("chromium").endpoint


def renderer(endpoint):
    def render(url, config=None, **options):
        """Render in the browser alone, with 127.0.0.1 as the one private address allowed."""
        config = dict(config or {})
        config["network"] = {"allow_hosts": ["127.0.0.1"], **config.get("network", {})}
        fetcher = Fetch(cdp_endpoint=endpoint, config=config)
        return fetcher.fetch_content(url, strategy="cdp", **options)

    return render


@pytest.fixture
def render():
    return renderer("local")


@pytest.fixture
def render_in_each(endpoint):
    return renderer(endpoint)


@pytest.fixture
def render_at():
    return lambda endpoint, url, **options: renderer(endpoint)(url, **options)


@pytest.fixture
def jina(start_server):
    key_for.cache_clear()  # a port can come round again, and with it a resting key
    return FakeJina(start_server())


@pytest.fixture
def veilrender(start_server):
    logins_at.cache_clear()
    return FakeVeilRender(start_server())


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
