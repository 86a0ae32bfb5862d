"""A run's progress bar and its summary, both on stderr."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from pagewell.cli import say

if TYPE_CHECKING:
    from rich.progress import Progress

    from pagewell.batch import Tally

_CHANGES = ("new", "changed", "unchanged", "gone")


@contextlib.contextmanager
def reporting(output: str) -> Iterator[Callable[[Tally], None]]:
    """Give a function to call with each tally. The last one is summed up, even after an error."""
    started = time.monotonic()
    latest: Tally | None = None
    rows_on_terminal = output == "-" and sys.stdout.isatty()
    bar = _bar() if sys.stderr.isatty() and not rows_on_terminal else None

    def on_progress(tally: Tally) -> None:
        nonlocal latest
        latest = tally
        if bar is None:
            return
        failed = tally.earlier_failures + tally.failures.total()
        if not bar.task_ids:
            bar.add_task("", total=tally.total, completed=tally.finished, failed=failed)
        bar.update(bar.task_ids[0], total=tally.total, completed=tally.finished, failed=failed)

    try:
        with bar or contextlib.nullcontext():
            yield on_progress
    finally:
        if latest:
            say(_summary(latest, time.monotonic() - started, resumable=output != "-"))
            for url, cause in latest.unread.items():
                say(f"pages may be missing, as {url} could not be read: {cause}")
            for site, cause in latest.held.items():
                say(f"the rows of {site} are left as they were: {cause}. --force accepts this")
            for note in latest.notes:
                say(note)


def _bar() -> Progress:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[failed]} failed"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


def _summary(tally: Tally, seconds: float, *, resumable: bool) -> str:
    low = f" ({tally.low_quality:,} of low quality)" if tally.low_quality else ""
    causes = ", ".join(f"{count:,} {name}" for name, count in tally.failures.most_common())
    parts = [
        f"{tally.results:,} succeeded{low}",
        f"{tally.failures.total():,} failed" + (f" ({causes})" if causes else ""),
    ]
    if earlier := tally.earlier_results + tally.earlier_failures:
        failed = f" ({tally.earlier_failures:,} failed)" if tally.earlier_failures else ""
        parts.append(f"{earlier:,} done before{failed}")
    text = f"{tally.finished:,} of {tally.total:,} in {seconds:.1f} s: {', '.join(parts)}"
    if tally.changes:
        text += ". " + ", ".join(f"{tally.changes[name]:,} {name}" for name in _CHANGES)
    if tally.unchecked:
        text += f" ({tally.unchecked:,} could not be checked, and kept their content)"
    if resumable and tally.finished < tally.total:
        return f"{text}. Run it again to {'refresh' if tally.changes else 'resume'}."
    if resumable and tally.postponed:
        return f"{text}. Run it again later for the {tally.postponed:,} whose site was unavailable."
    if (
        resumable
        and not (tally.changes or tally.held)
        and (tally.failures or tally.earlier_failures)
    ):
        return f"{text}. --retry-failures tries those again."
    return text
