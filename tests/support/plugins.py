"""Plugins made on the spot, and a view of what the chain did with them."""

from pagewell import hookimpl


def plugin(name, **members):
    """Return a plugin whose functions become its hooks: `plugin("x", extract=lambda page: ...)`."""
    body = {k: staticmethod(hookimpl(v)) if callable(v) else v for k, v in members.items()}
    return type(name, (), {"name": name, **body})()


def steps(outcome, *hooks):
    """Return (plugin, outcome) for each step of a result or an error in the given hooks."""
    attempts = outcome["metadata"]["attempts"] if isinstance(outcome, dict) else outcome.attempts
    return [(step["plugin"], step["outcome"]) for step in attempts if step["hook"] in hooks]


def reason_of(outcome, name):
    attempts = outcome["metadata"]["attempts"] if isinstance(outcome, dict) else outcome.attempts
    return next(step["reason"] for step in attempts if step["plugin"] == name and step["reason"])
