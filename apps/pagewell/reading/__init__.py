"""Reading a long page within a budget: by parts, by sections, by query, or as chunks for RAG."""

from pagewell.reading.chunks import Chunk
from pagewell.reading.cutting import Part
from pagewell.reading.document import DEFAULT_MAX_LENGTH, Document
from pagewell.reading.held import HELD_SECONDS, HeldPage, HeldPages
from pagewell.reading.notes import notes_on, notes_on_selector
from pagewell.reading.sections import Section, SectionError
from pagewell.reading.tool import tool_strategy
from pagewell.reading.views import Excerpt, View

__all__ = [
    "DEFAULT_MAX_LENGTH",
    "HELD_SECONDS",
    "Chunk",
    "Document",
    "Excerpt",
    "HeldPage",
    "HeldPages",
    "Part",
    "Section",
    "SectionError",
    "View",
    "notes_on",
    "notes_on_selector",
    "tool_strategy",
]
