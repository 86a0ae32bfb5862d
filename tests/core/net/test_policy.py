"""The address policy as a pure function, and then between loopback servers."""

from ipaddress import ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pagewell import BlockedUrlError, Fetch, UnknownHostError, normalize_url
from pagewell.net.policy import AddressPolicy
from pagewell.toolkit.urls import host_of
from tests.support.pages import ARTICLE, OPENING

NOT_PUBLIC = [
    *("127.0.0.1", "127.255.0.9", "0.0.0.0", "0.1.2.3", "10.1.2.3", "172.16.0.1", "192.168.1.1"),
    *("169.254.169.254", "100.64.0.1", "100.100.100.200", "192.0.0.192", "168.63.129.16"),
    *("198.18.0.1", "192.0.2.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fd00:ec2::254", "fec0::1", "ff02::1"),
    *("::ffff:127.0.0.1", "::ffff:a9fe:a9fe", "::127.0.0.1", "::ffff:0:7f00:1", "2001:db8::1"),
    *("64:ff9b::7f00:1", "64:ff9b:1::1", "2002:7f00:1::", "2001:0:4136:e378::1"),
]
PUBLIC = ["93.184.215.14", "172.32.0.1", "2606:2800::1", "::ffff:5db8:d70e", "64:ff9b::5db8:d70e"]


def allowing(*hosts):
    return Fetch(config={"network": {"allow_hosts": hosts}, "plugins": {"http": {"backoff": 0}}})


@pytest.mark.parametrize("address", NOT_PUBLIC + PUBLIC)
def test_only_public_addresses_are_permitted(address):
    assert AddressPolicy().permits(address) == (address in PUBLIC)
    assert AddressPolicy(allow_private=True).permits(address)


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_changes_nothing(address):
    number = int(address)
    wrapped = (0xFFFF << 32 | number, 0x64FF9B << 96 | number, 0x2002 << 112 | number << 80)
    verdicts = {AddressPolicy().permits(str(ip_address(form))) for form in wrapped}
    assert verdicts == {AddressPolicy().permits(str(address))}


def test_allow_hosts_takes_names_addresses_and_ranges():
    policy = AddressPolicy.allowing(
        ["Wiki.Corp.Example.", "*.büro.example", "10.1.0.0/16", "[::1]"]
    )
    assert policy.select("wiki.corp.example", ["10.9.9.9"]) == ["10.9.9.9"]
    assert policy.trusts_name("a.xn--bro-hoa.example")
    assert not policy.trusts_name("axn--bro-hoa.example")
    assert not policy.trusts_name("sub.wiki.corp.example")
    assert [policy.permits(a) for a in ("10.1.2.3", "::ffff:10.1.2.3", "::1", "10.2.0.1")] == [
        *(True, True, True, False)
    ]


def test_of_several_answers_we_use_the_permitted_but_a_proxy_needs_all_to_be():
    answers = ["10.0.0.1", "93.184.215.14"]
    assert AddressPolicy().select("mixed.example", answers) == ["93.184.215.14"]
    with pytest.raises(BlockedUrlError):
        AddressPolicy().vet("mixed.example", answers)


@pytest.mark.parametrize("name", ["intranet", "db.internal", "printer.local", "a.localhost"])
def test_a_name_that_only_a_proxy_can_resolve_is_judged_by_its_form(name):
    AddressPolicy().vet("news.example", [])
    with pytest.raises(BlockedUrlError, match="not a public name"):
        AddressPolicy().vet(name, [])


SPELLINGS = [
    "2130706433",
    "0x7f000001",
    "0177.0.0.1",
    "127.1",
    "0x7f.1",
    "127.0.0.1.",
    "１２７。0。0。1",
    "%31%32%37.0.0.1",
]


@pytest.mark.parametrize("host", SPELLINGS)
def test_odd_spellings_are_read_as_the_address_they_are(host):
    assert host_of(normalize_url(f"http://{host}/")) == "127.0.0.1"


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "LocalHost.", "[::ffff:127.0.0.1]", "a@127.0.0.1", *SPELLINGS]
)
def test_loopback_is_refused_by_default_and_the_error_names_the_remedies(server, host):
    with pytest.raises(BlockedUrlError, match=r"allow_hosts.*allow_private"):
        Fetch().fetch_content(f"http://{host}:{server.port}/")
    assert server.connections == 0


@pytest.mark.parametrize("how", ["header", "meta"])
@pytest.mark.parametrize("host", ["127.0.0.1", "inside.example", "0x7f.1"])
def test_every_redirect_is_vetted(server, start_server, dns, how, host):
    dns["inside.example"] = ["127.0.0.1"]
    allowed, target = start_server("127.0.0.2"), f"http://{host}:{server.port}/"
    if how == "header":
        allowed.redirect("/", target)
    else:
        allowed.serve("/", f'<meta http-equiv="refresh" content="0;url={target}">')
    with pytest.raises(BlockedUrlError, match="redirects to") as caught:
        allowing("127.0.0.2").fetch_content(allowed.origin)
    assert server.connections == 0
    assert caught.value.attempts[-1]["hosts"] == ["127.0.0.2"]


def test_an_answer_that_changes_between_look_ups_gains_nothing(server, start_server, dns):
    allowed = start_server("127.0.0.2", port=server.port)
    allowed.serve("/", ARTICLE, headers={"Connection": "close"})
    answers = iter([["127.0.0.2"]])
    dns["flip.example"] = lambda: next(answers, ["127.0.0.1"])
    fetcher, url = allowing("127.0.0.2"), f"http://flip.example:{server.port}/"
    assert OPENING in fetcher.fetch_content(url)["content"]
    with pytest.raises(BlockedUrlError):
        fetcher.fetch_content(url + "again")
    assert server.connections == 0


def test_refused_and_dead_addresses_are_passed_over(server, start_server, dns):
    start_server("127.0.0.2", port=server.port).serve("/", ARTICLE)
    dns["many.example"] = ["127.0.0.1", "127.0.0.3", "127.0.0.2", "127.0.0.4"]
    fetcher = allowing("127.0.0.2/31", "127.0.0.4")
    assert OPENING in fetcher.fetch_content(f"http://many.example:{server.port}/")["content"]
    assert server.connections == 0


def test_ipv6_loopback_is_refused_until_allowed(start_server):
    server = start_server("::1")
    url = server.serve("/", ARTICLE)
    with pytest.raises(BlockedUrlError):
        Fetch().fetch_content(url)
    assert OPENING in allowing("::1").fetch_content(url)["content"]
    assert server.requests[0].headers["Host"] == f"[::1]:{server.port}"


def test_an_unknown_host_is_said_to_be_so():
    with pytest.raises(UnknownHostError, match=r"nowhere\.example was not found"):
        Fetch().fetch_content("https://nowhere.example/")
