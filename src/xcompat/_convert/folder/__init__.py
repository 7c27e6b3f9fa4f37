"""Converts a whole folder. Every input gets its output, or is left out by name, before a byte is written."""
