"""Chooses the proxy for a URL: the call's, else the environment's, else the config's."""

from __future__ import annotations

from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

import httpx

from pagewell.errors import ConfigError
from pagewell.toolkit.urls import origin_of


def proxy_for(url: str, *, argument: str | None, configured: str | None) -> str | None:
    if argument:
        return _checked(argument)
    scheme, host, port = origin_of(url)
    environment = getproxies_environment()
    if proxy_bypass_environment(f"{host}:{port}", environment):
        return None
    proxy = environment.get(scheme) or environment.get("all") or configured
    return _checked(proxy) if proxy else None


def _checked(proxy: str) -> str:
    url = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    try:
        if httpx.Proxy(url).url.host:
            return url
    except (ValueError, httpx.InvalidURL):
        pass
    raise ConfigError("the proxy must be an http, https or socks5 URL, like http://host:8080")
