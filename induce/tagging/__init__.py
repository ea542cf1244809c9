"""Putting the token classifier to work: training it, falling back on it, and learning wrappers from it."""
