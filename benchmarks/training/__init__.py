"""Trains the `learned` extractor: `python -m benchmarks.training CORPORA_DIR`."""
