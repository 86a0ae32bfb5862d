"""Reduces each formula, however it was rendered, to one element that holds its TeX."""

from __future__ import annotations

from typing import ClassVar

from turbohtml import Element

from pagewell import hookimpl


class Maths:
    priority: ClassVar[int] = -400  # before `visible`: a formula's source is hidden

    @hookimpl
    def edit_dom(self, dom: Element) -> None:
        from pagewell_plugins.prepare.maths.formulas import convert_formulas

        convert_formulas(dom)
