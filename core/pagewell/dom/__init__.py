"""Parse a page, and work out what a reader gets from it."""

from pagewell.dom.convert import to_lxml, to_soup
from pagewell.dom.parsing import parse
from pagewell.dom.reading import readable

__all__ = ["parse", "readable", "to_lxml", "to_soup"]
