"""Pages: bytes to text, visible text and elements with source offsets, and where pages come from."""

from induce.pages.page import Page, Span
from induce.pages.sources.finding import Pages, find_pages, read_pages
from induce.pages.sources.source import PageSource

__all__ = ["Page", "PageSource", "Pages", "Span", "find_pages", "read_pages"]
