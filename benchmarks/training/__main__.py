"""Trains the bundled model, and one model a fold for the accuracy benchmark."""

from __future__ import annotations

import argparse
import functools
import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks import corpora
from benchmarks.folds import FOLD_MODELS, FOLDS, fold_model, fold_of
from benchmarks.training.confidence import Trial, fit_confidence, trials
from benchmarks.training.examples import Example, examples_of
from benchmarks.training.fitting import Recipe, fit
from pagewell_plugins.extract.learned import BUNDLED_MODEL
from pagewell_plugins.extract.learned.model import Model

#: Forked workers inherit the examples, which are too large to send to each.
_examples: list[Example] = []


def train(
    samples: Sequence[corpora.Sample], recipe: Recipe, seed: int, jobs: int
) -> list[dict[str, NDArray[Any]]]:
    """Return a model that saw no site of each fold in turn, and last one that saw every page."""
    workers = functools.partial(ProcessPoolExecutor, jobs, multiprocessing.get_context("fork"))
    with threadpool_limits(1):
        with workers() as pool:
            made = pool.map(functools.partial(examples_of, seed=seed), samples, chunksize=16)
            _examples[:] = chain.from_iterable(made)
        with workers() as pool:
            fit_without = functools.partial(_fit_without, recipe=recipe, seed=seed)
            fitted = list(pool.map(fit_without, range(FOLDS + 1)))
        models = []
        for fold, (arrays, _) in enumerate(fitted):
            others = (tried for other, (_, tried) in enumerate(fitted) if other != fold)
            models.append(arrays | fit_confidence(list(chain.from_iterable(others)), seed))
    return models


def _fit_without(
    fold: int, recipe: Recipe, seed: int
) -> tuple[dict[str, NDArray[Any]], list[Trial]]:
    arrays = fit([each for each in _examples if fold_of(each.sample) != fold], recipe, seed)
    unseen = (each for each in _examples if fold_of(each.sample) == fold)
    return arrays, trials(Model(arrays), unseen)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.training", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--output", type=Path, default=BUNDLED_MODEL)
    parser.add_argument("--folds", type=Path, default=FOLD_MODELS, help="where fold models go")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()

    started = time.monotonic()
    names = (*corpora.LABELLED, "products")
    samples = [each for name in names for each in corpora.load(arguments.corpora, name)]
    models = train(samples, Recipe(), arguments.seed, arguments.jobs)
    arguments.folds.mkdir(parents=True, exist_ok=True)
    paths = [*(fold_model(arguments.folds, fold) for fold in range(FOLDS)), arguments.output]
    for path, arrays in zip(paths, models, strict=True):
        np.savez_compressed(path, allow_pickle=False, **arrays)
    print(f"Wrote {arguments.output} and {arguments.folds} in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
