"""The public names of `pagewell.batch`."""

from pagewell.batch.changes import is_worse
from pagewell.batch.hooks import NofollowUrl
from pagewell.batch.hosts import Outcome, RateLimit
from pagewell.batch.local import LocalRunner
from pagewell.batch.many import afetch_many, fetch_many
from pagewell.batch.options import BatchOptions, Settings, credential_headers
from pagewell.batch.output import Output, Plan, Tally, is_stream
from pagewell.batch.resumable import acrawl, afetch_to_file, crawl
from pagewell.batch.rows import Failure, Row, failure_row, site_of
from pagewell.batch.scheduler import OnPause, Runner
from pagewell.batch.sources import SavedPage, read_url_list, saved_pages

__all__ = [
    "BatchOptions",
    "Failure",
    "LocalRunner",
    "NofollowUrl",
    "OnPause",
    "Outcome",
    "Output",
    "Plan",
    "RateLimit",
    "Row",
    "Runner",
    "SavedPage",
    "Settings",
    "Tally",
    "acrawl",
    "afetch_many",
    "afetch_to_file",
    "crawl",
    "credential_headers",
    "failure_row",
    "fetch_many",
    "is_stream",
    "is_worse",
    "read_url_list",
    "saved_pages",
    "site_of",
]
