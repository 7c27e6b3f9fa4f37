"""Environments built into Docker images."""
