"""A page that has a name and can be loaded."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from induce.errors import PageError
from induce.files import read_bytes
from induce.pages.identity import Targets
from induce.pages.packing import MAX_PAGE_BYTES
from induce.pages.page import Page
from induce.pages.saved import Content


@dataclass(frozen=True)
class PageSource:
    name: str
    content: str | Page | Content | PageError | Callable[[], Content]
    """A file's path, the page, its bytes, why it cannot be had, or a way to get it."""
    charset: str | None = None
    targets: Targets | None = None
    """These two are what a crawl's journal knows of a file."""

    @classmethod
    def unreadable(cls, name: str, reason: object) -> "PageSource":
        return cls(name, PageError(f"{name}: {reason}"))

    def read(self) -> Content:
        match self.content:
            case Content():
                return self.content
            case str():
                return Content(read_bytes(self.content, PageError, MAX_PAGE_BYTES), self.charset, None, self.targets)
            case Page():
                page = self.content
                return Content(page.source.encode(errors="replace"), "utf-8", page.address, page.targets)
            case PageError():
                raise self.content
        return self.content()

    def load(self) -> Page:
        if isinstance(self.content, Page):
            return self.content
        data, charset, address, targets = self.read()
        page = Page.from_bytes(self.name, data, charset, address=address)
        return replace(page, targets=targets) if targets else page

    def detached(self) -> "PageSource":
        """The source with its bytes, so that any process can load it."""
        try:
            return PageSource(self.name, self.read())
        except PageError as error:
            return PageSource(self.name, error)
