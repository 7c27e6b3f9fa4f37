"""Measuring how much of xcompat a program has imported."""

LINES_IMPORTED = (
    "sum(len(open(module.__file__, 'rb').readlines())"
    " for name, module in list(sys.modules.items()) if name.partition('.')[0] == 'xcompat')"
)
"""An expression for the program to evaluate."""
