"""Turns what a target's libraries saw, and what the writer's saw, into problems. It starts nothing."""
