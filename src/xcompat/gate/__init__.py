"""The release gate: check, inspect and explain checkpoints without running them."""
