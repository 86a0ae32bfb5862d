"""The chain: stored results, then fetchers, and for each page the extractors and classifiers."""
