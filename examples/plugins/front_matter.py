"""An output format: Markdown under YAML front matter, as static site generators read it.

Ask for it with `format="front-matter"`, or `--format front-matter`.
"""

from collections.abc import Callable

import yaml

from pagewell import Extraction, Page, hookimpl

formats = ("front-matter",)


@hookimpl
def render(extraction: Extraction, page: Page, render_as: Callable[[str], str]) -> str:
    if not (markdown := render_as("markdown")):
        return ""  # nothing was found, so the next extractor gets its turn
    known = {**page.metadata, **extraction.metadata, "source": page.url}
    fields = {name: known[name] for name in ("title", "author", "published", "source")}
    head = yaml.safe_dump({k: v for k, v in fields.items() if v}, allow_unicode=True)
    return f"---\n{head}---\n\n{markdown}"
