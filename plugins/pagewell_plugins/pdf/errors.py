"""Why a PDF is refused. Each ends the chain, since another fetcher would get the same file."""

from pagewell import UnsupportedContentError


class EncryptedPdfError(UnsupportedContentError):
    """The file needs a password."""


class ScannedPdfError(UnsupportedContentError):
    """The pages are pictures, with no text behind them."""


class DamagedPdfError(UnsupportedContentError):
    """The file is cut short or corrupt, or is not a PDF."""
