"""Helpers that plugins share. Every name here without a leading underscore is public."""
