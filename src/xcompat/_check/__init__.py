"""`xcompat.check`: its result, the commands that it suggests, and its text."""
