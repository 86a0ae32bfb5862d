"""Has an extraction written in the format that was asked for, and as text for the classifiers."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from pagewell.errors import ConfigError
from pagewell.page import Page
from pagewell.plugins import Plugin
from pagewell.plugins.attempts import Attempts, expect
from pagewell.toolkit.text import strip_controls
from pagewell.values import Extraction, Options, Rendered


@attrs.frozen
class Renderer:
    attempts: Attempts
    extraction: Extraction
    page: Page
    options: Options

    def write(self, format: str, plugins: Sequence[Plugin]) -> Rendered:
        failure = None
        for plugin in plugins:
            if plugin.writes(format):
                with self.attempts.step(plugin.name, "render", quiet=True) as step:
                    if rendered := self._ask(plugin, format, [p for p in plugins if p != plugin]):
                        return rendered
                failure = failure or step.error
        raise failure or ConfigError(f"unknown format {format!r}: no enabled plugin writes it")

    def _ask(self, plugin: Plugin, format: str, others: Sequence[Plugin]) -> Rendered | None:
        texts = []

        def render_as(other_format: str) -> str:
            rendered = self.write(other_format, others)
            texts.append(rendered.text)
            return rendered.content

        answer = plugin.call(
            "render",
            extraction=self.extraction,
            page=self.page,
            options=attrs.evolve(self.options, format=format),
            render_as=render_as,
        )
        if not isinstance(answer, str):
            return expect(answer, Rendered)
        if not texts and any("text" in other.formats for other in others):
            render_as("text")
        content = strip_controls(answer)
        return Rendered(content, texts[0] if texts else content)
