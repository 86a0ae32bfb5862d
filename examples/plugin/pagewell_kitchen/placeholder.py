"""A classifier: a page that still has its template's filler text is not worth reading."""

from pagewell import Extraction, Verdict, hookimpl


@hookimpl
def classify_quality(extraction: Extraction) -> Verdict | None:
    if "lorem ipsum dolor" in extraction.text.lower():
        return Verdict("low", "the page is an unfilled template", page_at_fault=True)
    return None
