"""Which hosts may be contacted. Pure functions: nothing here touches the network."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import attrs

from pagewell.errors import BlockedUrlError, ConfigError, InvalidUrlError
from pagewell.remedies import Remedy
from pagewell.toolkit.urls import normalize_host

Address = IPv4Address | IPv6Address

# Not public, although some or all Python versions call them global.
_SPECIAL = tuple(
    ip_network(network)
    for network in (
        "192.0.0.0/24",  # protocol assignments, and one cloud's metadata service
        "192.88.99.0/24",  # 6to4 relays
        "168.63.129.16/32",  # Azure's host agent
        "2001::/23",  # protocol assignments, Teredo among them
        "3fff::/20",  # documentation
    )
)
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_LOCAL_SUFFIXES = (
    ".localhost", ".local", ".localdomain", ".internal", ".intranet", ".lan", ".home", ".corp",
    ".home.arpa", ".svc",
)  # fmt: skip
_NAME_PATTERN = re.compile(r"(\*\.)?([^\s/:*@?#]+)")


def as_address(host: str) -> Address | None:
    """Return the address that a normalized host spells, or None for a name."""
    try:
        address = ip_address(host.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_public_address(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public_address(IPv4Address(address.packed[-4:]))
        if embedded := address.ipv4_mapped or address.sixtofour:
            return is_public_address(embedded)
        if address not in _GLOBAL_UNICAST:
            return False
    special = any(address in network for network in _SPECIAL)
    return address.is_global and not address.is_multicast and not special


def is_local_name(name: str) -> bool:
    """Whether a name can only mean something inside a private network."""
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)


@attrs.frozen(kw_only=True)
class AddressPolicy:
    """Public addresses, and whatever else the operator allows."""

    allow_private: bool = False
    names: frozenset[str] = frozenset()
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    @classmethod
    def allowing(cls, hosts: Iterable[str], *, private: bool = False) -> AddressPolicy:
        names, networks = set(), []
        for entry in hosts:
            try:
                networks.append(ip_network(entry.strip().strip("[]"), strict=False))
            except ValueError:
                names.add(_allowed_name(entry))
        return cls(allow_private=private, names=frozenset(names), networks=tuple(networks))

    def trusts_name(self, host: str) -> bool:
        """Whether `host` may be contacted, whatever its address."""
        if self.allow_private or host in self.names:
            return True
        return any(name.startswith("*.") and host.endswith(name[1:]) for name in self.names)

    def permits(self, address: str) -> bool:
        if (parsed := as_address(address)) is None:
            return False
        allowed = self.allow_private or any(parsed in network for network in self.networks)
        return allowed or is_public_address(parsed)

    def select(self, host: str, addresses: Sequence[str]) -> list[str]:
        """Return those of a host's addresses that we may connect to, or refuse the host."""
        if self.trusts_name(host):
            return list(addresses)
        if permitted := [address for address in addresses if self.permits(address)]:
            return permitted
        raise _refusal(host, addresses[0])

    def vet(self, host: str, addresses: Sequence[str]) -> None:
        """Refuse a host that someone else will connect to, unless all its addresses would do.

        With no addresses, as where only a proxy can resolve names, the name alone is judged.
        """
        if self.trusts_name(host):
            return
        if not addresses and is_local_name(host):
            raise _refusal(host, None)
        for address in addresses:
            if not self.permits(address):
                raise _refusal(host, address)


def _allowed_name(entry: str) -> str:
    try:
        if match := _NAME_PATTERN.fullmatch(entry.strip()):
            return (match[1] or "") + normalize_host(match[2])
    except (ValueError, InvalidUrlError):
        pass
    raise ConfigError(
        f"network.allow_hosts: {entry!r} is not a name, an address or a CIDR range; "
        "leave out any scheme, port and path"
    )


def _refusal(host: str, address: str | None) -> BlockedUrlError:
    if address is None:
        fault = f"{host} is not a public name"
    elif address == host:
        fault = f"{host} is not a public address"
    else:
        fault = f"{host} resolves to {address}, which is not a public address"
    advice = "to fetch it, list it in allow_hosts under [network], or allow all private addresses"
    return BlockedUrlError(fault, Remedy(advice, "allow_private"))
