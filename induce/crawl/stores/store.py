"""Where a crawl's pages and its journal go. Both only grow, so a kill at any moment loses at most the page in hand."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from induce.pages import PageSource
from induce.pages.sources.journal import Entry


class Store(ABC):
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path = path
        self.file = file

    @abstractmethod
    def history(self) -> Iterator[tuple[Entry, PageSource | None]]:
        """The journal, with each page that was saved."""

    @abstractmethod
    def write(self, entry: Entry, data: bytes = b"") -> None: ...

    @abstractmethod
    def whole_bytes(self) -> int:
        """How much of the journal's file stands before what a kill cut short."""

    def _append(self, data: bytes) -> None:
        self.file.write(data)
        self.file.flush()
