"""A page that has a name and can be loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from induce.errors import PageError
from induce.files import read_bytes
from induce.pages.page import MAX_PAGE_BYTES, Page

# What browsers and crawlers save beside pages, and what induce itself reads and writes.
_NOT_PAGES = frozenset(
    ".avif .bak .bmp .css .csv .db .eot .ged .gif .ico .jpeg .jpg .js .json .jsonl .map .md .mp3 .mp4 .otf .partial"
    " .patml .pdf .png .progress .svg .ttf .webp .woff .woff2 .xsd .xsl".split()
)


class Content(NamedTuple):
    data: bytes
    charset: str | None = None
    """As its server stated it."""
    address: str | None = None
    """Where it was found after any redirects."""


@dataclass(frozen=True)
class PageSource:
    name: str
    content: str | Page | Content | PageError | Callable[[], Content]
    """A file's path, the page, its bytes, why it cannot be had, or a way to get it."""

    def read(self) -> Content:
        match self.content:
            case Content():
                return self.content
            case str():
                return Content(read_bytes(self.content, PageError, MAX_PAGE_BYTES))
            case Page():
                return Content(self.content.source.encode(errors="replace"), "utf-8")
            case PageError():
                raise self.content
        return self.content()

    def load(self) -> Page:
        if isinstance(self.content, Page):
            return self.content
        data, charset, _ = self.read()
        return Page.from_bytes(self.name, data, charset)

    def detached(self) -> "PageSource":
        """The source with its bytes, so that any process can load it."""
        try:
            return PageSource(self.name, self.read())
        except PageError as error:
            return PageSource(self.name, error)


def is_page_name(name: str) -> bool:
    return not name.startswith(".") and name[name.rfind(".") :].lower() not in _NOT_PAGES
