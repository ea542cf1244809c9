"""Opening the folder or the WARC file of a crawl, for one crawl at a time and never over other work."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from induce.crawl.stores.folder import Folder
from induce.crawl.stores.store import Store
from induce.crawl.stores.warc import Warc, is_free
from induce.errors import OutputError
from induce.files import lock
from induce.pages.sources.journal import JOURNAL, VERSION, Entry, Event
from induce.pages.sources.naming import Kind, kind_of


@contextmanager
def opened(path: Path, is_rendered: bool) -> Iterator[Store]:
    """A new store, or an earlier crawl's. One that ends with no page in it is taken away again."""
    is_warc = path.name.lower().endswith(".warc.gz")
    journal = path if is_warc else path / JOURNAL
    try:
        _refuse_other_work(path, is_warc)
        is_new = not path.exists()
        journal.parent.mkdir(parents=True, exist_ok=True)
        with journal.open("a+b") as file:
            lock(file, path)
            store = Warc(path, file) if is_warc else Folder(path, file)
            file.truncate(store.whole_bytes())
            if not (first := next(store.history(), None)):
                store.write(Entry(Event.OPENED, version=VERSION, is_rendered=is_rendered))
            elif first[0].is_rendered != is_rendered:
                how = "without" if is_rendered else "with"
                raise OutputError(f"{path}: was crawled {how} --render, which changes the markup. Choose another path.")
            try:
                yield store
            finally:
                is_empty = not any(page for _, page in store.history())
                if is_empty and not first:
                    with suppress(OSError):
                        journal.unlink()
                        if is_new and not is_warc:
                            path.rmdir()
    except OSError as cause:
        raise OutputError(
            f"{path}: cannot be written ({cause.strerror}). Free space and run it again, or choose another path."
        ) from None


def _refuse_other_work(path: Path, is_warc: bool) -> None:
    if not is_warc and not path.is_dir() and (kind_of(path.name) is not Kind.PAGE or path.exists()):
        raise OutputError(f"{path}: a crawl is saved in a folder, or in a file that ends with .warc.gz. Give either.")
    is_used = not (path / JOURNAL).exists() and any(not one.name.startswith(".") for one in path.glob("*"))
    if is_used or (is_warc and not is_free(path)):
        raise OutputError(f"{path}: holds something that is not a crawl by induce. Choose another path.")
