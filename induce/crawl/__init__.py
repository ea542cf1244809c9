"""Saving the pages of a site, from its address."""
