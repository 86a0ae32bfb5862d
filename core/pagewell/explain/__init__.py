"""Shows why a page came out as it did, whichever plugins had a hand in it."""

from pagewell.explain.explanation import Explanation, Witness
from pagewell.explain.report import html_report, is_report
from pagewell.explain.summary import summary

__all__ = ["Explanation", "Witness", "html_report", "is_report", "summary"]
