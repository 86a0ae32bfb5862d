"""Plugins that edit a page before any extractor reads it."""
