"""Learned rules to readable, commented PatML."""

from induce.patml_export.exporter import export, export_bare, export_within

__all__ = ["export", "export_bare", "export_within"]
