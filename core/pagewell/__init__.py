"""Pagewell turns a URL into the page's main content as clean Markdown."""

import logging
import pkgutil

from pagewell import toolkit
from pagewell.config import Limits
from pagewell.config.settings import setting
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
from pagewell.fetch import Fetch, ask_plugins, download
from pagewell.hookspecs import hookimpl, hookspec
from pagewell.net.reply import Reply
from pagewell.page import Page
from pagewell.plugins import PluginInfo, register_commands
from pagewell.remedies import Remedy, worded_reason
from pagewell.request import Request
from pagewell.toolkit.media import HTML_TYPES
from pagewell.toolkit.secrets import redact
from pagewell.toolkit.text import strip_controls
from pagewell.toolkit.urls import normalize_url
from pagewell.values import (
    Attempt,
    CallOptions,
    ContentOptions,
    Extraction,
    FetchResult,
    ListUrl,
    Options,
    Rendered,
    RequestOptions,
    Route,
    Stale,
    Verdict,
)

# In a checkout, the front ends and the helpers that know HTML are in other folders.
__path__ = pkgutil.extend_path(__path__, __name__)
toolkit.__path__ = pkgutil.extend_path(toolkit.__path__, toolkit.__name__)

__all__ = [
    "HTML_TYPES",
    "Attempt",
    "BlockedUrlError",
    "CallOptions",
    "ConfigError",
    "ContentOptions",
    "DeadlineError",
    "Extraction",
    "Fetch",
    "FetchError",
    "FetchResult",
    "HttpStatusError",
    "InvalidUrlError",
    "LimitError",
    "Limits",
    "ListUrl",
    "NetworkError",
    "NoContentError",
    "NotConfigured",
    "NotFoundError",
    "Options",
    "Page",
    "PluginError",
    "PluginInfo",
    "Remedy",
    "Rendered",
    "Reply",
    "Request",
    "RequestOptions",
    "RobotsError",
    "Route",
    "Stale",
    "TlsError",
    "UnknownHostError",
    "UnsupportedContentError",
    "Verdict",
    "ask_plugins",
    "download",
    "hookimpl",
    "hookspec",
    "normalize_url",
    "redact",
    "register_commands",
    "setting",
    "strip_controls",
    "worded_reason",
]

logging.getLogger("pagewell").addHandler(logging.NullHandler())
logging.getLogger("pagewell_plugins").addHandler(logging.NullHandler())
