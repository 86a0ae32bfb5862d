"""The shape of the config, and where it comes from."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import attrs

from pagewell.config.headers import site_headers
from pagewell.config.structure import structure
from pagewell.errors import ConfigError
from pagewell.toolkit.text import decode

ConfigSource: TypeAlias = Mapping[str, Any] | str | os.PathLike[str] | None


_positive = attrs.validators.gt(0)


@attrs.frozen(kw_only=True)
class Limits:
    """Bounds on what a stranger's server can make us do."""

    #: Size of any reply, after decompression.
    max_body_bytes: int = attrs.field(default=20_000_000, validator=_positive)
    #: Redirects of all kinds together.
    max_redirects: int = attrs.field(default=20, validator=attrs.validators.ge(0))
    #: Elements in a page, with its text counted in. A one-page manual of 15 MB fits.
    max_elements: int = attrs.field(default=1_000_000, validator=_positive)
    #: Markup nested deeper is flattened, as browsers do. Its text is kept.
    max_depth: int = attrs.field(default=200, validator=_positive)
    #: Cells in a page's tables, once spans are filled in.
    max_table_cells: int = attrs.field(default=1_000_000, validator=_positive)
    #: For the child process that reads a binary file.
    max_file_memory_bytes: int = attrs.field(default=350_000_000, validator=_positive)
    max_file_seconds: float = attrs.field(default=20.0, validator=attrs.validators.gt(0.0))


@attrs.frozen(kw_only=True)
class Network:
    allow_private: bool = False
    #: Names, addresses or CIDR ranges that may be fetched although they are not public.
    allow_hosts: tuple[str, ...] = ()
    proxy: str | None = attrs.field(default=None, repr=False)
    #: A PEM file of certificate authorities to trust, beside the usual ones.
    ca_file: str | None = None
    #: A file of the user's cookies.
    cookies: str | None = attrs.field(default=None, repr=False)
    #: For each site, the headers that it alone is sent.
    headers: Mapping[str, Mapping[str, str]] = attrs.field(factory=dict, repr=False, hash=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "headers", site_headers(self.headers))


@attrs.frozen(kw_only=True)
class Config:
    disable: tuple[str, ...] = ()
    enable: tuple[str, ...] = ()
    #: Python files that hold plugins.
    plugin_files: tuple[str, ...] = ()
    network: Network = attrs.Factory(Network)
    limits: Limits = attrs.Factory(Limits)
    plugins: Mapping[str, Mapping[str, Any]] = attrs.field(factory=dict, repr=False)


def load_config(source: ConfigSource) -> Config:
    """Read a mapping or a TOML file; with neither, the file that `PAGEWELL_CONFIG` names."""
    if source is None:
        source = os.environ.get("PAGEWELL_CONFIG") or {}
    if isinstance(source, Mapping):
        return structure(Config, source, "")
    if not isinstance(source, str | os.PathLike):
        raise ConfigError("config must be a mapping, or the path of a TOML file")
    path = Path(source).expanduser()
    try:
        config = structure(Config, _read_toml(path), "")
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None

    def beside_config(name: str) -> str:
        return str(path.parent.absolute() / Path(name).expanduser())

    network = config.network
    ca_file, cookies = (n and beside_config(n) for n in (network.ca_file, network.cookies))
    network = attrs.evolve(network, ca_file=ca_file, cookies=cookies)
    files = tuple(map(beside_config, config.plugin_files))
    return attrs.evolve(config, plugin_files=files, network=network)


def _read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise ConfigError(f"cannot read the config file: {error.strerror}") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"not valid TOML: {error}") from None
