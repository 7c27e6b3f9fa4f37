"""Environments made from a conda spec: locking it, and installing its lock."""
