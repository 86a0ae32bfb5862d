"""What a model, or a server's client, can choose. It cannot change the server's settings."""

from __future__ import annotations

from pagewell import ConfigError, Fetch, Remedy

_CAN_SET = (None, "selector", "strategy")


def for_agents(remedy: Remedy) -> str:
    """Word a remedy for one who can change only the arguments of a call."""
    if remedy.needs in _CAN_SET:
        return remedy.advice
    if remedy.needs_a_fetcher:
        return "it was fetched without a browser, so look for another address that has it"
    return "only whoever runs this server can change that"


def tool_strategy(fetcher: Fetch, asked: str) -> str:
    """Return the strategy that a model or a client asked for, if it may choose that one."""
    by_name = {name.lower(): name for name in fetcher.tool_strategies}
    if (name := by_name.get(str(asked).strip().lower())) is None:
        choices = ", ".join(by_name.values())
        raise ConfigError(f"the strategy {asked!r} is not available. Choose from: {choices}.")
    return name
