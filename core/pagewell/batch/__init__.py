"""Many pages at once: politely, on every core or on a cluster, and resumably."""

from pagewell.batch.many import afetch_many, fetch_many
from pagewell.batch.options import BatchOptions
from pagewell.batch.resumable import Tally, afetch_to_file
from pagewell.batch.rows import Failure, Row
from pagewell.batch.sources import SavedPage, saved_pages
from pagewell.batch.url_list import read_url_list

__all__ = [
    "BatchOptions",
    "Failure",
    "Row",
    "SavedPage",
    "Tally",
    "afetch_many",
    "afetch_to_file",
    "fetch_many",
    "read_url_list",
    "saved_pages",
]
