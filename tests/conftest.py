import ipaddress
import os
import socket

import pytest
from hypothesis import settings

from pagewell import Fetch
from tests.support.browsers import browser_starts
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_VARIABLES = (
    "PAGEWELL_CONFIG",
    "JINA_API_KEY",
    "CDP_ENDPOINT",
    "VEILRENDER_ENDPOINT",
    "VEILRENDER_TOKEN",
)


def pytest_runtest_setup(item):
    is_optional = (
        item.get_closest_marker("browser") and "PAGEWELL_REQUIRE_BROWSER" not in os.environ
    )
    if is_optional and not browser_starts():
        pytest.skip("needs a Chrome or Chromium that can start here")


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in list(os.environ):
        if name in _VARIABLES or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """The only names that resolve: a dict of name to addresses, or to a function giving them."""
    names = {"localhost": ["127.0.0.1"]}
    system = socket.getaddrinfo

    def getaddrinfo(host, port, *arguments, **keywords):
        name = host.decode() if isinstance(host, bytes) else host
        if not name or name == socket.gethostname() or _address(name):
            return system(host, port, *arguments, **keywords)
        if (addresses := names.get(name.rstrip("."))) is None:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        addresses = addresses() if callable(addresses) else addresses
        return [row for found in addresses for row in system(found, port, *arguments, **keywords)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return names


@pytest.fixture(autouse=True)
def _loopback_only(monkeypatch):
    """Whatever a test or a fault in the policy asks for, no packet leaves this machine."""
    connect = socket.socket.connect

    def guarded(self, target):
        address = _address(target[0]) if isinstance(target, tuple) else None
        if address and not address.is_loopback:
            raise OSError(f"tests may not connect to {address}")
        return connect(self, target)

    monkeypatch.setattr(socket.socket, "connect", guarded)


def _address(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


@pytest.fixture
def start_server():
    """Starts more servers: `start_server("127.0.0.2")`."""
    servers = []

    def start(*arguments, **keywords):
        servers.append(Server(*arguments, **keywords))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def fetcher():
    """Allowed to reach the test servers, and quick to retry."""
    return Fetch(allow_private=True, config={"plugins": {"http": {"backoff": 0.01}}})
