"""Finding the pages that a path stands for, without reading them until they are needed."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from induce.errors import PageError
from induce.files import StrPath, read_bytes
from induce.pages.page import MAX_PAGE_BYTES, Page

Pages = StrPath | Page | Iterable[StrPath | Page]

# What browsers and crawlers save beside pages, and what induce itself reads and writes.
_NOT_PAGES = frozenset(
    ".avif .bmp .css .csv .db .eot .ged .gif .ico .jpeg .jpg .js .json .jsonl .map .md .mp3 .mp4 .otf .patml .pdf"
    " .png .svg .ttf .webp .woff .woff2 .xsd .xsl".split()
)


@dataclass(frozen=True)
class PageSource:
    """A page that has a name and can be loaded."""

    name: str
    content: str | Page
    """A file's path, or the page itself."""

    def load(self) -> Page:
        if isinstance(self.content, Page):
            return self.content
        return Page.from_bytes(self.name, read_bytes(self.content, PageError, MAX_PAGE_BYTES))


def find_pages(pages: Pages) -> Iterator[PageSource]:
    """List pages in a stable order. A page in a folder is named by its path within that folder."""
    several = not isinstance(pages, str | os.PathLike | Page)
    places = [pages] if isinstance(pages, str | os.PathLike | Page) else pages
    # Names must stay distinct, so pages from several places keep the path that the caller gave.
    keep_path = several and not (isinstance(places, list | tuple) and len(places) == 1)
    for place in places:
        if isinstance(place, Page):
            yield PageSource(place.name, place)
        else:
            yield from _at_path(Path(place), keep_path)


def read_pages(sources: Iterable[PageSource], report: Callable[[str], object]) -> Iterator[Page]:
    """Load each page, reporting and skipping those that cannot be read."""
    for source in sources:
        try:
            yield source.load()
        except PageError as error:
            report(f"Skipped {error}")


def _at_path(path: Path, keep_path: bool) -> Iterator[PageSource]:
    if path.is_dir():
        found = False
        for source in _in_folder(str(path), f"{path.as_posix()}/" if keep_path else ""):
            found = True
            yield source
        if not found:
            raise PageError(f"{path}: holds no pages. Give the folder with the saved HTML files.")
    elif path.exists():
        yield PageSource(path.as_posix() if keep_path else path.name, str(path))
    else:
        raise PageError(f"{path}: no such file or folder. Give saved pages or the folder that holds them.")


def _in_folder(folder: str, prefix: str) -> Iterator[PageSource]:
    for parent, folders, files in os.walk(folder, onerror=_unreadable_folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        within = "".join(f"{part}/" for part in Path(parent).relative_to(folder).parts)
        for name in sorted(files):
            if is_page_name(name):
                yield PageSource(prefix + within + name, f"{parent}{os.sep}{name}")


def is_page_name(name: str) -> bool:
    return not name.startswith(".") and name[name.rfind(".") :].lower() not in _NOT_PAGES


def _unreadable_folder(error: OSError) -> None:
    raise PageError(f"{error.filename}: cannot be listed ({error.strerror}). Check its permissions.")
