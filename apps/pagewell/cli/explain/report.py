"""The explanation as one HTML page that runs nothing and loads nothing."""

from __future__ import annotations

from importlib.resources import files

import turbohtml
from turbohtml import E

from pagewell import FetchError, redact, strip_controls
from pagewell.cli.explain.explanation import Explanation
from pagewell.cli.explain.parts import Part
from pagewell.cli.explain.summary import edit_lines, outcome_in_words, rule_template, verdict
from pagewell.toolkit.selectors import Selectors

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_GENERATOR = "pagewell explain"
_PREVIEW = 110
_MOST_RUNS = 200


def is_report(file: bytes) -> bool:
    return f'content="{_GENERATOR}"'.encode() in file[:200]


def html_report(explanation: Explanation) -> str:
    """Build the page as a tree, so that nothing from the explained page can become markup."""
    source, outcome = redact(explanation.source), explanation.outcome
    head = E.head(
        E.meta({"charset": "utf-8"}),
        E.meta({"name": "generator", "content": _GENERATOR}),
        E.meta({"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        E.meta({"name": "viewport", "content": "width=device-width"}),
        E.title(f"Pagewell: {source}"),
        E.style(files("pagewell.cli.explain").joinpath("report.css").read_text("utf-8")),
    )
    header = E.header(
        E.div(
            E.h1(source),
            E.p(verdict(explanation)),
            E.p(f"Hosts contacted: {', '.join(explanation.hosts) or 'none'}"),
            E.pre(rule_template(explanation)),
        ),
        _stages(explanation),
    )
    content = "" if isinstance(outcome, FetchError) else outcome["content"]
    result = E.section({"class": "result"}, E.h2("Result"), E.pre(content))
    if edits := "\n".join(edit_lines(explanation, _MOST_RUNS)):
        result.extend([E.h2("Edits before extraction"), E.pre(edits)])
    body = E.body(header, E.main(_page(explanation), result))
    return strip_controls(f"<!DOCTYPE html>\n{E.html({'lang': 'en'}, head, body).html}\n")


def _stages(explanation: Explanation) -> turbohtml.Element:
    rows = [
        E.tr(
            {"class": attempt["outcome"]},
            E.td(attempt["hook"]),
            E.td(attempt["plugin"]),
            E.td(outcome_in_words(attempt)),
            E.td({"class": "time"}, f"{attempt['elapsed_ms']:,.1f} ms"),
            E.td(attempt["reason"] or ""),
        )
        for attempt in explanation.attempts
    ]
    return E.table(*rows)


def _page(explanation: Explanation) -> turbohtml.Element:
    page, selectors = explanation.page, explanation.selectors
    if page is None or selectors is None:
        return E.section(E.h2("Page"), E.p("No HTML page with text was read."))
    title = f"Page: {page.kept_length:,} of {page.length:,} characters kept"
    hint = E.small("Click a selector to select it, or a row to open it.")
    return E.section(E.h2(title, " ", hint), _part(page, selectors, outermost=True))


def _part(part: Part, selectors: Selectors, *, outermost: bool = False) -> turbohtml.Element:
    fate = {0: "dropped", part.length: "kept"}.get(part.kept_length, "mixed")
    label = [E.b(fate), E.code(selectors.unique(part.element))]
    if not part.children:
        return E.div({"class": f"block {fate}"}, E.div(*label), E.p({"dir": "auto"}, part.text))
    preview = " · ".join(next(child.blocks()).text[:_PREVIEW] for child in part.children[:20])
    heading = E.summary(*label, E.i(f"{part.length:,}"), E.span(preview[:_PREVIEW]))
    state = {"open": ""} if outermost or fate != "dropped" else {}
    children = (_part(child, selectors) for child in part.children)
    return E.details({"class": fate, **state}, heading, *children)
