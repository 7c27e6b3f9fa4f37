"""Measures model folders across generations of their libraries, and holds `check` and `convert` to that."""
