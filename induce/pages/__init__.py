"""Pages: bytes to text, visible text and elements with source offsets, and where pages come from."""

from induce.pages.page import Page, Span
from induce.pages.source import PageSource
from induce.pages.sources import Pages, find_pages, read_pages

__all__ = ["Page", "PageSource", "Pages", "Span", "find_pages", "read_pages"]
