"""Releases: which files there are, which belong together, and what their loaders call them.

This is the only package that knows names, suffixes, shards and links. Start at `release.py`.
"""
