"""Bytes to one inert model of a file, and back. Nothing here imports torch or runs a pickle."""
