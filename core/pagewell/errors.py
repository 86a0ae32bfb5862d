"""The errors that Pagewell raises, one for each cause that a caller would handle differently."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from pagewell.remedies import Remedy, Wording, fetcher_advice, without_fetcher_advice, worded

if TYPE_CHECKING:
    from pagewell.values import Attempt


class FetchError(RuntimeError):
    """Base of every error. Its text gives the URL, the cause and any remedies.

    The chain fills in `url` and `attempts`, so a plugin passes only the cause and remedies.
    """

    #: Whether the error settles the call, so that no later plugin is tried.
    ends_chain: ClassVar[bool] = False

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedies = list(remedies)
        self.url: str | None = None
        self.attempts: list[Attempt] = []

    def __str__(self) -> str:
        return self.worded(Remedy.spelt)

    def __reduce__(self) -> tuple[Any, ...]:
        # The default calls the constructor again, and a plugin's subclass may take other arguments.
        builtin = OSError if isinstance(self, OSError) else RuntimeError
        return builtin.__new__, (type(self),), {**vars(self), "args": self.args}

    @property
    def message(self) -> str:
        """The cause and the remedies, without the URL."""
        return worded(self.cause, self.remedies)

    @property
    def fetcher_advice(self) -> str | None:
        """The remedy that needs another fetcher. The chain drops it once one has been tried."""
        return fetcher_advice(self.remedies)

    @fetcher_advice.setter
    def fetcher_advice(self, advice: str | None) -> None:
        added = [Remedy(advice, "fetcher")] if advice else []
        self.remedies = without_fetcher_advice(self.remedies) + added

    def worded(self, wording: Wording) -> str:
        """Return the URL, the cause, and the remedies in a front end's own words."""
        message = worded(self.cause, self.remedies, wording)
        return f"{self.url}: {message}" if self.url else message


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
        cause: str,
        status_code: int = 0,
        *,
        remedies: Iterable[Remedy] = (),
        retry_after: float | None = None,
        bot_check: bool = False,
    ) -> None:
        super().__init__(cause, *remedies)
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
    def past(cls, setting: str, cause: str, table: str = "limits") -> LimitError:
        """Return the error for a limit that the user can raise in the config."""
        return cls(cause, Remedy(f"raise {setting} under [{table}]", "config"))

    @classmethod
    def body_over(cls, limit: int) -> LimitError:
        return cls.past("max_body_bytes", f"the content is over {limit:,} bytes")


class NoContentError(FetchError):
    """The page arrived, but nothing could be extracted from it."""


class PluginError(FetchError):
    """A plugin, or the service behind it, failed."""


class NotConfigured(Exception):
    """Raised by a plugin's constructor to opt out. The message says how to set the plugin up."""


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests what a misspelt name should have been."""
    names = sorted(known)
    if close := difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0.55):
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(names)}." if names else "There are none."
