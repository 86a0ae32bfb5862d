"""Trains the `learned` extractor: `python -m benchmarks.training CORPORA_DIR`."""

from pathlib import Path

FOLD_MODELS = Path("build/folds")


def fold_model(folder: Path, fold: int) -> Path:
    return folder / f"without-fold-{fold}.npz"
