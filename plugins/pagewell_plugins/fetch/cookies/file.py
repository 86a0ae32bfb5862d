"""Reads a cookie file, and reads it again when it changes. It is never written."""

import copy
import logging
import os
import stat
from pathlib import Path
from typing import Any

from pagewell import ConfigError
from pagewell.toolkit.cookies import CookieStore, LoginJar
from pagewell.toolkit.text import decode
from pagewell_plugins.fetch.cookies.formats import read_cookies

log = logging.getLogger(__name__)


class CookieFile:
    def __init__(self, name: str) -> None:
        # `Path` would raise for an unknown user, or for a name that is too long.
        path = os.path.expanduser(name)  # noqa: PTH111
        if not name.strip() or ("=" in name and not os.path.exists(path)):  # noqa: PTH110
            # curl's option takes the cookies themselves too, so this name may be a secret.
            raise ConfigError("cookies must be the path of a file, and there is no such file")
        self._path = Path(path).absolute()
        self._version = self._current_version()
        self._store = self._read()

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy takes the cookies along, since a cluster's machines do not have the file.
        return copy.copy, (self._store,)

    def new_jar(self) -> LoginJar:
        if (version := self._current_version()) and version != self._version:
            self._version = version
            try:
                self._store = self._read()
            except ConfigError as error:
                log.warning("%s. The earlier cookies stay in use", error)
        return self._store.new_jar()

    def _current_version(self) -> tuple[int, ...] | None:
        """Return what differs once the file is saved again. A pipe can be read only once."""
        try:
            status = self._path.stat()
        except OSError:
            return None
        is_file = stat.S_ISREG(status.st_mode)
        return (status.st_ino, status.st_size, status.st_mtime_ns) if is_file else None

    def _read(self) -> CookieStore:
        try:
            return CookieStore(read_cookies(decode(self._path.read_bytes())))
        except OSError as error:
            fault = f"cannot read the cookie file: {error.strerror}"
        except ValueError as error:
            fault = str(error)
        # Raised out here, so that it keeps no earlier error, which may hold the file's text.
        raise ConfigError(f"{self._path}: {fault}")
