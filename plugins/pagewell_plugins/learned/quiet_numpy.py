"""Imports numpy without the thread for every core that its BLAS would start."""

from __future__ import annotations

import importlib
import os
import sys

_LIMIT = "OPENBLAS_NUM_THREADS"
_HOST_CHOICES = (_LIMIT, "GOTO_NUM_THREADS", "OMP_NUM_THREADS")


def import_numpy_quietly() -> None:
    """OpenBLAS reads its limit as it loads, so the variable is set only for that moment.

    A host that has imported numpy, or set a limit of its own, keeps what it chose.
    """
    if "numpy" in sys.modules or any(name in os.environ for name in _HOST_CHOICES):
        return
    os.environ[_LIMIT] = "1"
    try:
        importlib.import_module("numpy")
    finally:
        os.environ.pop(_LIMIT, None)
