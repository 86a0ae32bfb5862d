"""Splits sites into folds, so that each page can be scored by a model that never saw its site."""

from __future__ import annotations

import zlib
from pathlib import Path

from benchmarks.corpora import Sample
from benchmarks.corpora.documentation import SITES

FOLDS = 5
FOLD_MODELS = Path("build/folds")
_GENERATORS = list(dict.fromkeys(site.generator for site in SITES.values()))


def fold_of(sample: Sample) -> int:
    # There are too few generators for a hash to spread them evenly.
    if sample.corpus == "documentation":
        return _GENERATORS.index(sample.site) % FOLDS
    return zlib.crc32(sample.site.encode()) % FOLDS


def fold_model(folder: Path, fold: int) -> Path:
    return folder / f"without-fold-{fold}.npz"
