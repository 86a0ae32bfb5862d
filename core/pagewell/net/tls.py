"""Certificate checking, which cannot be turned off."""

from __future__ import annotations

import functools
import os
import ssl

import httpx

from pagewell.errors import ConfigError


def ssl_context(ca_file: str | None) -> ssl.SSLContext:
    return _context(ca_file, os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))


# Loading the trusted roots takes longer than a whole fetch, so contexts are shared.
@functools.lru_cache(maxsize=8)
def _context(ca_file: str | None, *variables_that_httpx_reads: str | None) -> ssl.SSLContext:
    try:
        context = httpx.create_ssl_context()
        if ca_file:
            context.load_verify_locations(ca_file)
    except OSError as error:
        source = f"network.ca_file ({ca_file})" if ca_file else "SSL_CERT_FILE"
        raise ConfigError(f"cannot load certificates from {source}: {error}") from None
    return context
