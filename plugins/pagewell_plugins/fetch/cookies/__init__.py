"""Supplies the cookies of the file that `cookies` under `[network]` names."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from pagewell import hookimpl

if TYPE_CHECKING:
    from pagewell.toolkit.cookies import CookieSource


class Cookies:
    priority: ClassVar[int] = 600

    @hookimpl
    def load_cookies(self, source: str | None) -> CookieSource | None:
        if source is None:
            return None
        from pagewell_plugins.fetch.cookies.file import CookieFile

        return CookieFile(source)
