"""What `induce crawl` writes down beside its pages: an entry for each address, as a line of JSON or a WARC record."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path

from induce.errors import PageError
from induce.pages.identity import Targets

JOURNAL = ".induce-crawl.jsonl"
MEDIA = "application/x-induce-crawl+json"
VERSION = 1
# What stands between a crawl and one of its kinds of page, as in pages#person.
KIND_MARK = "#"


class Event(StrEnum):
    OPENED = "opened"
    STARTED = "started"
    """An address that the user gave has answered, which says where the site is."""
    SESSIONS = "sessions"
    SAVED = "saved"
    SAME = "same"
    """The address gave a page that is saved under `name`."""
    VIEW = "view"
    """It gave the list `name` in another order or in part, with no row that a saved page lacks."""
    LISTED = "listed"
    """It gave a sitemap, or led on to an address that is not to be fetched."""
    NO_PAGE = "no page"
    FAILED = "failed"
    SORTED = "sorted"
    """The pages were sorted into kinds."""


@dataclass
class Entry:
    event: Event
    address: str = ""
    """As it was asked for."""
    reached: str = ""
    """Where any redirects ended."""
    name: str = ""
    file: str = ""
    charset: str = ""
    reason: str = ""
    links: list[str] = field(default_factory=list)
    """Those that no saved page shows."""
    sitemaps: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    """The slots of an address that were found here to hold a session id."""
    kinds: dict[str, list[str]] = field(default_factory=dict)
    version: int = 0
    is_rendered: bool = False

    def line(self) -> bytes:
        return json.dumps({name: value for name, value in vars(self).items() if value}).encode() + b"\n"

    @classmethod
    def read(cls, line: bytes, place: object) -> "Entry":
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            stated = json.loads(line)
            entry = cls(Event(stated["event"]), **{name: stated[name] for name in _BLANK if name in stated})
            texts = [*entry.links, *entry.sitemaps, *entry.sessions]
            if entry.version > VERSION:
                raise PageError(f"{place}: was crawled by a later version of induce. Upgrade induce.")
            is_typed = all(type(getattr(entry, name)) is type(blank) for name, blank in _BLANK.items())
            if is_typed and all(isinstance(text, str) for text in sum(entry.kinds.values(), texts)):
                return entry
        raise PageError(f"{place}: the crawl's journal is damaged. Crawl again, with another -o.")


_BLANK = {one.name: getattr(Entry(Event.OPENED), one.name) for one in fields(Entry)[1:]}


def entries_in(journal: Path) -> Iterator[Entry]:
    """A line with no end is one that a kill cut short."""
    try:
        with journal.open("rb") as file:
            yield from (Entry.read(line, journal) for line in file if line.endswith(b"\n"))
    except OSError as cause:
        raise PageError(f"{journal}: cannot be read ({cause.strerror}). Check its permissions.") from None


class Catalogue:
    """What a reader of the pages needs from the journal."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.files: dict[str, tuple[str, str | None]] = {}
        """The name and the server's charset of the page in each file."""
        self.kinds: dict[str, list[str]] = {}
        names: dict[str, str] = {}
        sessions: list[str] = []
        for entry in entries:
            sessions += entry.sessions
            # Kinds that lack the newest pages would leave those out with no word.
            self.kinds = {} if entry.event is Event.SAVED else entry.kinds or self.kinds
            if entry.name:
                names |= dict.fromkeys(filter(None, (entry.address, entry.reached, entry.name)), entry.name)
            if entry.file:
                self.files[entry.file] = entry.name, entry.charset or None
        self.targets = Targets.of(names, sessions)

    def names_of(self, kind: str, place: str) -> set[str]:
        if kind not in self.kinds:
            advice = f"Give one of: {', '.join(self.kinds)}." if self.kinds else "Run `induce crawl` to its end."
            raise PageError(f"{place}: has no kind of page named '{kind}'. {advice}")
        return set(self.kinds[kind])
