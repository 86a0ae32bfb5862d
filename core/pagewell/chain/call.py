"""One call of `fetch_content`: its arguments, its clock and its record."""

from __future__ import annotations

import functools
import inspect
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import attrs

from pagewell.config import Limits
from pagewell.errors import DeadlineError
from pagewell.net.policy import AddressPolicy
from pagewell.plugins import Plugin, Registry
from pagewell.plugins.attempts import Attempts
from pagewell.remedies import LONGER_TIMEOUT
from pagewell.toolkit.threads import in_thread
from pagewell.values import Options

if TYPE_CHECKING:
    import httpx

    from pagewell.toolkit.cookies import LoginJar


@attrs.frozen(kw_only=True, eq=False, repr=False)
class Call:
    registry: Registry
    policy: AddressPolicy
    transport: httpx.AsyncBaseTransport | None
    executor: Executor | None
    on_pause: Callable[[str, float], None] | None
    check_redirect: Callable[[str], None] | None
    #: Use no stored result.
    fresh: bool
    #: The caller's own stored result, which stands in for every store.
    earlier: Mapping[str, Any] | None
    limits: Limits
    asked_url: str
    url: str
    options: Options
    headers: Mapping[str, str]
    cookies: LoginJar | None
    proxy: str | None
    timeout: float
    started: float
    attempts: Attempts

    @property
    def remaining(self) -> float:
        return self.started + self.timeout - time.monotonic()

    def out_of_time(self) -> DeadlineError:
        return DeadlineError(f"timed out after {self.timeout:g} s", LONGER_TIMEOUT)


async def call_hook(plugin: Plugin, hook: str, **offered: Any) -> Any:
    """Call a hook that may be async. A plain one may block, so it gets a thread."""
    call = functools.partial(plugin.call, hook, **offered)
    if inspect.iscoroutinefunction(plugin.implementations[hook].function):
        return await call()
    answer = await in_thread(call)
    # A decorator can hide that the function beneath it is async.
    return await answer if inspect.isawaitable(answer) else answer
