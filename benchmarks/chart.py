"""Draws accuracy against CPU time."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
from matplotlib.figure import Figure

_OURS, _OTHERS = "#0b6e4f", "#5f6b76"


class Point(NamedTuple):
    name: str
    milliseconds: float
    f1: float


def draw(points: Sequence[Point], path: Path) -> None:
    """The first point is highlighted."""
    figure = Figure(figsize=(7.2, 3.8), layout="constrained", facecolor="white")
    axes = figure.subplots()
    slowest = max(point.milliseconds for point in points)
    for index, point in enumerate(points):
        colour, side = _OTHERS if index else _OURS, -1 if point.milliseconds > slowest / 2 else 1
        axes.scatter(point.milliseconds, point.f1, s=70 if index else 130, color=colour, zorder=3)
        axes.annotate(
            f"{point.name}\nF1 {point.f1:.3f}, {point.milliseconds:.0f} ms",
            (point.milliseconds, point.f1),
            xytext=(12 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
            color=colour,
            weight="normal" if index else "bold",
        )
    scores = [point.f1 for point in points]
    axes.set(xlim=(0, 1.08 * slowest), ylim=(min(scores) - 0.02, max(scores) + 0.02))
    axes.set(xlabel="CPU time a page, bytes to Markdown (ms)", ylabel="F1 on WCXB")
    axes.set_title("Up and to the left is better", loc="left", color=_OTHERS, size="medium")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    with mpl.rc_context({"svg.hashsalt": "pagewell"}):
        figure.savefig(path, dpi=160, metadata={"Date": None})
