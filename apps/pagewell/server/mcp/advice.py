"""Rewords failures for an agent, which can change its call but not the server's settings."""

from __future__ import annotations

import re

from pagewell import ConfigError, FetchError, InvalidUrlError
from pagewell.reading import SectionError

_CLAUSE = re.compile(r"(?=; |\. [A-Z])")
_FOR_THE_OPERATOR = re.compile(
    r"(?<![\w-])--[a-z]|under \[|pip install|\b[A-Z]+_[A-Z_]*(?:KEY|TOKEN|ENDPOINT)\b"
    r"|\bset [a-z]+_[a-z]|\brobots=|\bthe config\b"
)
_SETTING = re.compile(r", min_\w+ is [\d.]+")
_ASK_OPERATOR = "only whoever runs this server can change that"
_ASK_AGAIN = "You can ask again with a selector or another strategy, or with raw for the source."


def explain_error(error: FetchError) -> str:
    # These are about the call's own arguments, and may quote them.
    if isinstance(error, ConfigError | InvalidUrlError | SectionError):
        return str(error)
    message = _reworded(error.message, error.fetcher_advice, _ASK_OPERATOR)
    return f"{error.url}: {message}" if error.url else message


def explain_doubt(reason: str, fetcher_advice: str | None) -> str:
    reason = _reworded(_SETTING.sub("", reason), fetcher_advice, None)
    return f"{reason.rstrip('.')}. {_ASK_AGAIN}"


def _reworded(message: str, fetcher_advice: str | None, instead: str | None) -> str:
    if fetcher_advice:
        message = message.removesuffix(f"; {fetcher_advice}")
        instead = "it was fetched without a browser, so look for another address that has it"
    cause, *remedies = _CLAUSE.split(message)
    usable = [remedy for remedy in remedies if not _FOR_THE_OPERATOR.search(remedy)]
    if instead and (fetcher_advice or usable != remedies):
        usable.append(f"; {instead}")
    return "".join([cause, *usable])
