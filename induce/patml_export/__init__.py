"""Learned rules to readable, commented PatML."""

from induce.patml_export.exporter import export

__all__ = ["export"]
