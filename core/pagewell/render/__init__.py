"""Turn an extractor's answer into Markdown, text or HTML."""

from pagewell.render.rendering import Rendered, render

__all__ = ["Rendered", "render"]
