"""Pagewell turns a URL into the page's main content as clean Markdown."""

import logging

from pagewell.controls import strip_controls
from pagewell.errors import (
    BlockedUrlError,
    ConfigError,
    DeadlineError,
    FetchError,
    HttpStatusError,
    InvalidUrlError,
    LimitError,
    NetworkError,
    NoContentError,
    NotConfigured,
    NotFoundError,
    PluginError,
    RobotsError,
    TlsError,
    UnknownHostError,
    UnsupportedContentError,
)
from pagewell.fetch import Fetch
from pagewell.hookspecs import hookimpl
from pagewell.limits import Limits
from pagewell.media import HTML_TYPES
from pagewell.net.reply import Reply
from pagewell.net.urls import normalize_url
from pagewell.page import Page
from pagewell.plugins import PluginInfo, setting
from pagewell.redaction import redact
from pagewell.request import Request
from pagewell.result import Attempt, FetchResult
from pagewell.values import Extraction, Format, Options, Route, Verdict

__all__ = [
    "HTML_TYPES",
    "Attempt",
    "BlockedUrlError",
    "ConfigError",
    "DeadlineError",
    "Extraction",
    "Fetch",
    "FetchError",
    "FetchResult",
    "Format",
    "HttpStatusError",
    "InvalidUrlError",
    "LimitError",
    "Limits",
    "NetworkError",
    "NoContentError",
    "NotConfigured",
    "NotFoundError",
    "Options",
    "Page",
    "PluginError",
    "PluginInfo",
    "Reply",
    "Request",
    "RobotsError",
    "Route",
    "TlsError",
    "UnknownHostError",
    "UnsupportedContentError",
    "Verdict",
    "hookimpl",
    "normalize_url",
    "redact",
    "setting",
    "strip_controls",
]

logging.getLogger("pagewell").addHandler(logging.NullHandler())
logging.getLogger("pagewell_plugins").addHandler(logging.NullHandler())
