"""Many pages at once: politely, on every core or on a cluster, and resumably."""

from pagewell.batch.hosts import Outcome, RateLimit
from pagewell.batch.local import LocalRunner
from pagewell.batch.many import afetch_many, fetch_many
from pagewell.batch.options import BatchOptions, Settings
from pagewell.batch.resumable import Tally, afetch_to_file
from pagewell.batch.rows import Failure, Row, failure_row, site_of
from pagewell.batch.scheduler import OnPause, Runner
from pagewell.batch.sources import SavedPage, read_url_list, saved_pages

__all__ = [
    "BatchOptions",
    "Failure",
    "LocalRunner",
    "OnPause",
    "Outcome",
    "RateLimit",
    "Row",
    "Runner",
    "SavedPage",
    "Settings",
    "Tally",
    "afetch_many",
    "afetch_to_file",
    "failure_row",
    "fetch_many",
    "read_url_list",
    "saved_pages",
    "site_of",
]
