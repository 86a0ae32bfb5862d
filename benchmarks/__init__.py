"""Scoring and training. Run each as `python -m benchmarks.NAME CORPORA_DIR`."""
