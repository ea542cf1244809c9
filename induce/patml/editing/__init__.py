"""Changing part of a wrapper, and leaving the rest as its editor had it."""
