"""Asking one question of many sites, after GeneTIQS (Troy Walker, Brigham Young University, 2004)."""

from induce.search.answering import search
from induce.search.engines import Engine, Harvest, Request
from induce.search.indexing import index

__all__ = ["Engine", "Harvest", "Request", "index", "search"]
