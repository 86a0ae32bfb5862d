"""Looks names up without blocking the loop, and applies the address policy to the answers."""

from __future__ import annotations

import socket

from pagewell.errors import BlockedUrlError, NetworkError, UnknownHostError
from pagewell.net.policy import AddressPolicy, as_address
from pagewell.remedies import Remedy
from pagewell.toolkit.threads import in_thread
from pagewell.toolkit.urls import normalize_host


async def look_up(host: str) -> list[str]:
    if as_address(host):
        return [host]
    try:
        answers = await in_thread(lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == socket.EAI_AGAIN:
            raise NetworkError(
                f"the look-up of {host} failed", Remedy("check the network")
            ) from None
        raise UnknownHostError(
            f"the host {host} was not found", Remedy("check its spelling")
        ) from None
    return list(dict.fromkeys(str(answer[4][0]) for answer in answers))


async def resolve(host: str, policy: AddressPolicy) -> list[str]:
    """Return addresses that the policy permits. Connect to these, never to the name again."""
    name = _normal(host)
    # The final dot, which turns off the search domains, matters to the look-up alone.
    rooted = f"{name}." if host.endswith(".") and not as_address(name) else name
    return policy.select(name, await look_up(rooted))


async def vet(host: str, policy: AddressPolicy) -> None:
    """Apply the policy to a host that a proxy or a service will connect to."""
    name = _normal(host)
    if policy.trusts_name(name):
        return
    try:
        addresses = await look_up(name)
    except NetworkError:
        addresses = []
    policy.vet(name, addresses)


def _normal(host: str) -> str:
    try:
        return normalize_host(host)
    except ValueError:
        raise BlockedUrlError(f"{host!r} is not a valid host") from None
