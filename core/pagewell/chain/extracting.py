"""Extracts one page: each extractor in turn, each answer rendered and judged."""

from __future__ import annotations

from typing import Any

import attrs
import turbohtml

from pagewell.chain.admission import Admission
from pagewell.chain.rendering import Renderer
from pagewell.chain.results import Candidate, as_json, better
from pagewell.errors import FetchError, NoContentError
from pagewell.page import STANDARD_FIELDS, Page
from pagewell.plugins import Plugin, Registry
from pagewell.plugins.attempts import Attempts, Step, expect
from pagewell.plugins.preparing import Preparer
from pagewell.remedies import Remedy
from pagewell.toolkit.media import covers
from pagewell.values import Attempt, Extraction, Options, Rendered, Verdict


@attrs.frozen
class Extracted:
    """What came of one page. It can cross a process boundary, even as a failure."""

    outcome: Candidate | FetchError
    attempts: list[Attempt]


def extract_page(registry: Registry, page: Page, options: Options) -> Extracted:
    attempts = Attempts(registry)
    try:
        with Preparer.of(registry, options, attempts).in_effect():
            # A copy, since a page keeps the preparer that was in effect when it was made.
            page = Admission(registry, options.strategy, attempts).admit(attrs.evolve(page))
            return Extracted(_Extracting(registry, page, options, attempts).best(), attempts.steps)
    except FetchError as error:
        return Extracted(error, attempts.steps)


@attrs.define
class _Extracting:
    registry: Registry
    page: Page
    options: Options
    attempts: Attempts
    #: Metadata named for the extractor that reported it, which is kept even if another wins.
    scores: dict[str, Any] = attrs.Factory(dict)
    failure: FetchError | None = None
    #: A reason to call any extraction of this page low.
    doubt: str | None = None

    def best(self) -> Candidate:
        _ = self.page.metadata
        self.doubt = self.page.doubt or next(iter(self.page.preparer.faults), None)
        best = None
        for extractor in self.registry.implementing("extract", self.options.strategy):
            if not self._reads_page(extractor) or (answer := self._extract(extractor)) is None:
                continue
            extraction, content = answer
            candidate = self._judge(extractor.name, extraction, content)
            if extraction.confident and candidate.reason is None:
                best = candidate
                break
            best = better(best, candidate)
            if extraction.exact or extraction.doubt or self.doubt or candidate.page_at_fault:
                break
        try:
            best = best or self._title_only()
        except NoContentError as error:
            if not self.page.may_be_empty:
                error.cause += f". Also, {self.page.doubt}" if self.page.doubt else ""
                raise
            empty = self._judge(self.options.strategy, Extraction(doubt=error.cause), "")
            best = attrs.evolve(empty, page_at_fault=True)
        return attrs.evolve(best, metadata={**self.scores, **best.metadata})

    def _reads_page(self, extractor: Plugin) -> bool:
        info, media_type = extractor.info, self.page.media_type
        if covers(info.media_types, media_type):
            return True
        # Recording the bundled ones would add the same five steps to every result.
        if info.distribution != "pagewell":
            reason = f"its media_types are {', '.join(info.media_types)}; this is {media_type}"
            self.attempts.add(info.name, "extract", Step("declined", reason))
        return False

    def _extract(self, extractor: Plugin) -> tuple[Extraction, str] | None:
        with self.attempts.step(extractor.name, "extract") as step:
            answer = extractor.call("extract", page=self.page.private_copy(), options=self.options)
            if (extraction := expect(answer, Extraction)) is None:
                return None
            metadata = as_json(extraction.metadata)
            prefix = f"{extractor.name}_"
            self.scores |= {key: value for key, value in metadata.items() if key.startswith(prefix)}
            rendered = self._render(extraction)
            if not rendered.content.strip():
                step.reason = "it found no content"
                return None
            step.outcome = "ok"
            metadata |= as_json(rendered.metadata)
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
        opinion = verdict if low else extraction if extraction.doubt else None
        remedies = list(opinion.remedies if opinion else ())
        if opinion and opinion.fetcher_advice:
            remedies.append(Remedy(opinion.fetcher_advice, "fetcher"))
        if doubt := extraction.doubt or self.doubt:
            self.attempts.add(strategy, "classify_quality", Step("low", doubt))
        text = ". Also, ".join(dict.fromkeys(filter(None, (reason or doubt, self.page.doubt))))
        stated = {k: v for k, v in extraction.metadata.items() if v or k not in STANDARD_FIELDS}
        is_edited = self.registry.implementing("edit_result")
        return Candidate(
            strategy=strategy,
            content=content,
            text_length=len(extraction.text),
            content_type=self.page.media_type,
            metadata={
                **as_json(self.page.metadata),
                **stated,
                "final_url": self.page.url,
                "status_code": self.page.status_code,
            },
            reason=self.attempts.clean(text) or None,
            page_at_fault=low and verdict is not None and verdict.page_at_fault,
            remedies=self.attempts.clean_remedies(remedies),
            origin={"page": self.page, "text": extraction.text} if is_edited else {},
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
            error = NoContentError(f"no content was found: {candidate.reason}")
            error.remedies = candidate.remedies
            raise error
        return candidate
