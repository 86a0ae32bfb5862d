"""Reading a long page within a budget: by parts, by sections, by query, or as chunks for RAG."""

from pagewell.reading.cutting import Part
from pagewell.reading.document import DEFAULT_MAX_LENGTH, Chunk, Document
from pagewell.reading.sections import Section, SectionError
from pagewell.reading.views import Excerpt, View

__all__ = [
    "DEFAULT_MAX_LENGTH",
    "Chunk",
    "Document",
    "Excerpt",
    "Part",
    "Section",
    "SectionError",
    "View",
]
