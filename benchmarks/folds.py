"""Splits sites into folds, so that each page can be scored by a model that never saw its site."""

from __future__ import annotations

import zlib
from pathlib import Path

from benchmarks.corpora import Sample

FOLDS = 5
FOLD_MODELS = Path("build/folds")


def fold_of(sample: Sample) -> int:
    return zlib.crc32(sample.site.encode()) % FOLDS


def fold_model(folder: Path, fold: int) -> Path:
    return folder / f"without-fold-{fold}.npz"
