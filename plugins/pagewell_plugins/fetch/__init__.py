"""Plugins that obtain a page: the fetchers, and the cache and checks around them."""
