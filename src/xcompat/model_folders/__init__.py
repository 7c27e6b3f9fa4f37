"""Judges and repairs a model folder by asking the libraries that wrote it and those that will load it.

`contents` reads a folder without its weights. `inside/` runs in an environment and reports what its libraries
see there. `compare/` turns two such reports into problems, and `judge` turns those into verdicts.
"""
