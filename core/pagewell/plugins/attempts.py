"""The record of what each plugin did, and the guard that keeps its failure to itself."""

from __future__ import annotations

import contextlib
import logging
import re
import time
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeVar, cast

import attrs

from pagewell.errors import FetchError, PluginError
from pagewell.plugins.plugin import Plugin
from pagewell.plugins.registry import Registry
from pagewell.remedies import Remedy
from pagewell.toolkit.secrets import mask_url, redact
from pagewell.toolkit.text import strip_controls
from pagewell.values import Attempt, Outcome

T = TypeVar("T")

log = logging.getLogger("pagewell.chain")


@attrs.define
class Step:
    """One call of a hook. Whoever makes it sets the outcome; a failure sets it itself."""

    outcome: Outcome = "declined"
    reason: str | None = None
    hosts: list[str] | None = None
    error: FetchError | None = None


class Attempts:
    def __init__(self, registry: Registry, hide: Callable[[str], str] = str) -> None:
        sites = registry.config.network.headers.values()
        values = [value for headers in sites for value in headers.values()]
        # A server may quote a token without the "Bearer" or the cookie's name before it.
        tokens = [token for value in values for token in re.findall(r"[^\s=;,]{8,}", value)]
        self._secrets = [*registry.secrets, *filter(None, values), *tokens]
        self.steps: list[Attempt] = []
        self._hide = hide

    def note_faulty_plugins(self, registry: Registry) -> None:
        for info in registry.infos:
            if info.state == "broken":
                self.add(info.name, "load", Step("failed", info.reason))
            for warning in info.warnings:
                self.add(info.name, "load", Step("ok", warning))

    @contextlib.contextmanager
    def step(self, plugin: str, hook: str, *, quiet: bool = False) -> Iterator[Step]:
        """Run a hook. An error that ends the chain is raised; any other is left in the step.

        A `quiet` step is recorded only if something came of it.
        """
        step = Step()
        started = time.perf_counter()
        try:
            yield step
        except (Exception, SystemExit) as error:
            step.error = self._as_fetch_error(plugin, error)
            step.outcome, step.reason = "failed", step.error.cause
            if step.error.ends_chain:
                raise
        except BaseException:
            step.outcome, step.reason = "failed", "stopped before it finished"
            raise
        finally:
            if step.outcome != "declined" or not quiet:
                self.add(plugin, hook, step, time.perf_counter() - started)

    def first_answer(
        self, plugins: Iterable[Plugin], hook: str, kind: type[T], **offered: Any
    ) -> T | None:
        for plugin in plugins:
            with self.step(plugin.name, hook, quiet=True):
                if (answer := expect(plugin.call(hook, **offered), kind)) is not None:
                    # A generator does its work, and may fail, only as it is read.
                    return cast(T, list(answer)) if isinstance(answer, Generator) else answer
        return None

    def add(self, plugin: str, hook: str, step: Step, seconds: float = 0.0) -> None:
        attempt = Attempt(
            plugin=plugin,
            hook=hook,
            outcome=step.outcome,
            reason=step.reason and self.clean(step.reason),
            elapsed_ms=round(seconds * 1000, 2),
        )
        if step.hosts is not None:
            attempt["hosts"] = list(dict.fromkeys(step.hosts))
        self.steps.append(attempt)
        log.debug("%s.%s: %s %s", plugin, hook, step.outcome, attempt["reason"] or "")

    def clean(self, text: str) -> str:
        """Make text that may quote a server or a setting safe to show."""
        return strip_controls(redact(self._hide(text), self._secrets))

    def clean_remedies(self, remedies: Iterable[Remedy]) -> list[Remedy]:
        return [Remedy(self.clean(remedy.advice), remedy.needs) for remedy in remedies]

    def complete(self, error: FetchError, url: object) -> FetchError:
        """Give an error its URL and attempts, ready for the caller."""
        error.cause, error.remedies = self.clean(error.cause), self.clean_remedies(error.remedies)
        error.args = (error.message,)
        error.url = self.clean(mask_url(url.strip())[:2000]) if isinstance(url, str) else None
        error.attempts = self.steps
        return error

    def _as_fetch_error(self, plugin: str, error: BaseException) -> FetchError:
        if isinstance(error, FetchError):
            return error
        if log.isEnabledFor(logging.DEBUG):
            log.debug("%s", self.clean("".join(traceback.format_exception(error))))
        message = self.clean(f"the plugin {plugin!r} raised {type(error).__name__}: {error}")
        log.warning("%s", message)
        failure = PluginError(message)
        # A traceback helps the plugin's author, unless it would show a secret.
        if str(error) in message:
            failure.__cause__ = error
        return failure


def expect(answer: Any, kind: type[T]) -> T | None:
    """Check a hook's answer, so that a wrong one is blamed on the plugin that gave it."""
    if answer is None or isinstance(answer, kind):
        return answer
    raise TypeError(f"it must return {kind.__name__} or None, not {type(answer).__name__}")
