"""Starts a Python, and names what is wrong with it."""
