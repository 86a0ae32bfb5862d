"""Reads one page: each extractor in turn, each answer rendered and judged."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

import attrs
import turbohtml

from pagewell.chain.admission import admitted
from pagewell.chain.attempts import Attempts, Step, expect
from pagewell.chain.preparing import Preparer
from pagewell.chain.ranking import Candidate, better
from pagewell.chain.rendering import Renderer
from pagewell.errors import FetchError, NoContentError
from pagewell.page import STANDARD_FIELDS, Page
from pagewell.plugins import Plugin, Registry
from pagewell.toolkit.media import covers
from pagewell.toolkit.text import strip_controls
from pagewell.values import Attempt, Extraction, Options, Rendered, Verdict


@attrs.frozen
class Reading:
    """What came of one page. It can cross a process boundary, even as a failure."""

    outcome: Candidate | FetchError
    attempts: list[Attempt]


def read_page(registry: Registry, page: Page, options: Options) -> Reading:
    attempts = Attempts(registry)
    try:
        with Preparer.of(registry).in_effect():
            page = admitted(registry, options.strategy, page)
            return Reading(_Reader(registry, page, options, attempts).best(), attempts.steps)
    except FetchError as error:
        return Reading(error, attempts.steps)


@attrs.define
class _Reader:
    registry: Registry
    page: Page
    options: Options
    attempts: Attempts
    #: Metadata named for the extractor that reported it, which is kept even if another wins.
    scores: dict[str, Any] = attrs.Factory(dict)
    failure: FetchError | None = None

    def best(self) -> Candidate:
        with Preparer.of(self.registry, self.attempts).in_effect():
            _ = self.page.metadata
        best = None
        for extractor in self.registry.implementing("extract", self.options.strategy):
            if not covers(extractor.info.media_types, self.page.media_type):
                continue
            if (answer := self._extract(extractor)) is None:
                continue
            extraction, content = answer
            candidate = self._judge(extractor.name, extraction, content)
            if extraction.confident and candidate.reason is None:
                best = candidate
                break
            best = better(best, candidate)
            if extraction.exact or extraction.doubt or self.page.doubt or candidate.page_at_fault:
                break
        best = best or self._title_only()
        return attrs.evolve(best, metadata={**self.scores, **best.metadata})

    def _extract(self, extractor: Plugin) -> tuple[Extraction, str] | None:
        with self.attempts.step(extractor.name, "extract") as step:
            answer = extractor.call("extract", page=self.page.private_copy(), options=self.options)
            if (extraction := expect(answer, Extraction)) is None:
                return None
            metadata = _plain(extraction.metadata)
            prefix = f"{extractor.name}_"
            self.scores |= {key: value for key, value in metadata.items() if key.startswith(prefix)}
            rendered = self._render(extraction)
            if not rendered.content.strip():
                step.reason = "it found no content"
                return None
            step.outcome = "ok"
            return attrs.evolve(extraction, text=rendered.text, metadata=metadata), rendered.content
        self.failure = self.failure or step.error
        return None

    def _render(self, extraction: Extraction) -> Rendered:
        renderer = Renderer(self.attempts, extraction, self.page, self.options)
        return renderer.write(self.options.format, self.registry.implementing("render"))

    def _judge(self, strategy: str, extraction: Extraction, content: str) -> Candidate:
        verdict = self._verdict(extraction)
        low = verdict is not None and verdict.quality == "low"
        reason = verdict.reason if verdict and low else None
        if doubt := extraction.doubt or self.page.doubt:
            self.attempts.add(strategy, "classify_quality", Step("low", doubt))
        stated = {k: v for k, v in extraction.metadata.items() if v or k not in STANDARD_FIELDS}
        return Candidate(
            strategy=strategy,
            content=content,
            text_length=len(extraction.text),
            content_type=self.page.media_type,
            metadata={
                **_plain(self.page.metadata),
                **stated,
                "final_url": self.page.url,
                "status_code": self.page.status_code,
            },
            reason=(text := reason or doubt) and self.attempts.clean(text),
            page_at_fault=low and verdict is not None and verdict.page_at_fault,
        )

    def _verdict(self, extraction: Extraction) -> Verdict | None:
        for classifier in self.registry.implementing("classify_quality"):
            with self.attempts.step(classifier.name, "classify_quality") as step:
                answer = classifier.call("classify_quality", extraction=extraction, page=self.page)
                if (verdict := expect(answer, Verdict)) is None:
                    continue
                if verdict.quality == "high":
                    step.outcome, step.reason = "ok", verdict.reason
                    return verdict
                step.outcome = "low"
                step.reason = verdict.reason or f"the plugin {classifier.name!r} rates it low"
                return attrs.evolve(verdict, reason=step.reason)
        return None

    def _title_only(self) -> Candidate:
        """With nothing extracted, offer the title if a classifier can say what the page is."""
        if self.failure and not self.page.is_html:
            raise self.failure
        title = self.page.metadata.get("title") or ""
        heading = Extraction(turbohtml.Element("h1", children=[turbohtml.Text(title)]), text=title)
        tried = [step["plugin"] for step in self.attempts.steps if step["hook"] == "extract"]
        content = self._render(heading).content
        candidate = self._judge(tried[-1] if tried else self.options.strategy, heading, content)
        if not candidate.page_at_fault:
            raise self.failure or NoContentError(f"no content was found by {', '.join(tried)}")
        if not title:
            raise NoContentError(f"no content was found: {candidate.reason}")
        return candidate


def _plain(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Return metadata as JSON would give it back, so that every result can be serialised."""
    plain = dict(metadata)
    if not all(_is_plain(value) for value in plain.values()):
        plain = json.loads(json.dumps(plain, default=str), parse_constant=lambda _: None)
    return {k: strip_controls(v) if isinstance(v, str) else v for k, v in plain.items()}


def _is_plain(value: object) -> bool:
    return value is None or type(value) is str or (type(value) is float and math.isfinite(value))
