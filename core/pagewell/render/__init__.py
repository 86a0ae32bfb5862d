"""Turn an extractor's answer into Markdown, text or HTML."""

from pagewell.dom.characters import strip_controls
from pagewell.render.rendering import Rendered, render

__all__ = ["Rendered", "render", "strip_controls"]
