"""The errors that Pagewell raises, one for each cause that a caller would handle differently."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from pagewell.values import Attempt


class FetchError(RuntimeError):
    """Base of every error. The message gives the URL, the cause and, if there is one, the remedy.

    The chain fills in `url` and `attempts`, so a plugin passes only the message.
    """

    #: Whether the error settles the call, so that no later plugin is tried.
    ends_chain: ClassVar[bool] = False

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message
        self.url: str | None = None
        self.attempts: list[Attempt] = []
        #: How another fetcher might help. The chain ends the message with it, unless one was tried.
        self.fetcher_advice: str | None = None

    def __str__(self) -> str:
        return f"{self.url}: {self.message}" if self.url else self.message


class ConfigError(FetchError, ValueError):
    """A setting or an argument is wrong, or names a plugin that cannot be used."""

    ends_chain = True


class InvalidUrlError(FetchError, ValueError):
    """The text is not an http or https URL."""

    ends_chain = True


class BlockedUrlError(FetchError):
    """The address policy refuses the URL, or one that it redirects to."""

    ends_chain = True


class RobotsError(BlockedUrlError):
    """The site's robots.txt forbids the URL."""


class NetworkError(FetchError):
    """No whole reply arrived: the name, the connection or the stream failed."""


class UnknownHostError(NetworkError):
    """The host's name has no address."""


class TlsError(NetworkError):
    """The server's certificate or handshake could not be verified."""

    # Another fetcher might not verify, and would then pass off a forged page.
    ends_chain = True


class DeadlineError(FetchError, TimeoutError):
    """The call's `timeout` ran out."""


class HttpStatusError(FetchError):
    """The site answered with an error status."""

    def __init__(
        self,
        message: str,
        status_code: int = 0,
        *,
        retry_after: float | None = None,
        bot_check: bool = False,
    ) -> None:
        super().__init__(message)
        self.status_code = status_code
        #: How long the site asked us to wait, in seconds.
        self.retry_after = retry_after
        #: Whether the reply is marked as a challenge for browsers.
        self.bot_check = bot_check


class NotFoundError(HttpStatusError):
    """The site answered 404 or 410."""

    ends_chain = True


class UnsupportedContentError(FetchError):
    """The content is binary, or of a type that no enabled extractor reads."""

    ends_chain = True


class LimitError(FetchError):
    """The reply or the page is past one of the configured limits."""

    ends_chain = True

    @classmethod
    def body_over(cls, limit: int) -> LimitError:
        return cls(f"the content is over {limit:,} bytes; raise max_body_bytes under [limits]")


class NoContentError(FetchError):
    """The page arrived, but nothing could be extracted from it."""


class PluginError(FetchError):
    """A plugin, or the service behind it, failed."""


class NotConfigured(Exception):
    """Raised by a plugin's constructor to opt out. The message says how to set the plugin up."""
