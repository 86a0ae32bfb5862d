"""Trains the `learned` extractor: `python -m benchmarks.training CORPORA_DIR`.

Training calls the extractor's own feature code and forward pass.

- A label is aligned with the page word by word, to give each block a target. Pages whose label
  cannot be reached from their text are left out, and so are the parts that an abridged label skips.
- The loss is cross-entropy, weighted by a block's share of its page, less a smooth F1, plus the
  logarithm of the number of lost blocks. There a short block costs as much as a long one.
- Altered copies of each page add short pages, pages without classes, empty shells, filler text, and
  articles that model-written promotions and credits interrupt.
- Composed pages add the kinds that the corpora lack, such as live reports, changelogs and recipes.
  Their templates are model-written, and their words come from a page of the same fold.
"""
