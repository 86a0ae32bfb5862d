"""Plugin settings that can also come from `Fetch`'s arguments or from the environment."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any

import attrs


class Variable(str):
    """An environment variable's text, which may spell a number, a switch or a list."""


def setting(
    default: Any = None,
    *,
    env: str | None = None,
    argument: str | None = None,
    secret: bool = False,
    validator: Any = None,
) -> Any:
    """Declare a field of an attrs plugin class that has sources beside the config file.

    `Fetch`'s `argument` beats the variable `env`, which beats the file. A `secret` stays out of
    reprs, and is masked in errors, attempts and logs.
    """
    sources = {"env": env, "argument": argument, "secret": secret}
    return attrs.field(
        default=default, repr=not secret, validator=validator, metadata={"pagewell": sources}
    )


def overrides(
    cls: type, arguments: Mapping[str, Any], environ: Mapping[str, str]
) -> dict[str, Any]:
    """Return the settings of `cls` that an argument or a variable gives."""
    found = {}
    for name, sources in _declared(cls).items():
        if (given := arguments.get(sources["argument"])) is not None:
            found[name] = given
        elif text := environ.get(sources["env"] or "", "").strip():
            found[name] = Variable(text)
    return found


def secrets_of(plugin: object) -> list[str]:
    """Return the values of a plugin's secret settings. A comma separates several in one."""
    secrets: list[str] = []
    for name, sources in _declared(type(plugin)).items():
        if sources["secret"] and (value := getattr(plugin, name)):
            parts = value if isinstance(value, list | tuple | Set) else str(value).split(",")
            secrets += filter(None, (str(part).strip() for part in parts))
    return secrets


def _declared(cls: type) -> dict[str, Mapping[str, Any]]:
    fields = attrs.fields(cls) if attrs.has(cls) else ()
    return {f.name: f.metadata["pagewell"] for f in fields if "pagewell" in f.metadata}
