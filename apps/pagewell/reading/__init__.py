"""Reading a long page within a budget: by parts, by sections, by query, or as chunks for RAG."""

from pagewell.reading.agents import for_agents, tool_strategy
from pagewell.reading.cache import CACHED_SECONDS, CachedPage, ReadingCache
from pagewell.reading.chunks import Chunk
from pagewell.reading.cutting import Part
from pagewell.reading.document import DEFAULT_MAX_LENGTH, Document
from pagewell.reading.notes import notes_on, notes_on_selector
from pagewell.reading.sections import Section, SectionError
from pagewell.reading.tool import make_tool
from pagewell.reading.views import Excerpt, View

__all__ = [
    "CACHED_SECONDS",
    "DEFAULT_MAX_LENGTH",
    "CachedPage",
    "Chunk",
    "Document",
    "Excerpt",
    "Part",
    "ReadingCache",
    "Section",
    "SectionError",
    "View",
    "for_agents",
    "make_tool",
    "notes_on",
    "notes_on_selector",
    "tool_strategy",
]
