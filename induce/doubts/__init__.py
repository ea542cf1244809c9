"""Which values may be wrong, and why, from a wrapper and a page alone."""
