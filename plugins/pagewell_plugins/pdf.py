"""Reads PDF files."""

from typing import ClassVar

import attrs


@attrs.frozen
class Pdf:
    priority: ClassVar[int] = 640
    opt_in: ClassVar[bool] = True
    media_types: ClassVar[tuple[str, ...]] = ("application/pdf",)
