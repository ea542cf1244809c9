"""Which links belong to the site, and which are left out for what their address shows."""

import re
from collections import Counter
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

from scrapy.linkextractors import IGNORED_EXTENSIONS

from induce.pages.identity import site_of

MAX_ADDRESS_LETTERS = 2000
# A relative link that is wrong adds the same folder to the path at each step.
MAX_REPEATS = 3
# This many links to one place beside the start's folder are a list's rows. Fewer are a menu, or a neighbour's site.
ROWS = 3
# Scrapy's list also has the languages that servers run.
_FILES = {*IGNORED_EXTENSIONS, *"avif csv ged gz ics json tgz woff woff2".split()} - {"py", "rb", "sh"}
_LOG_OUT = re.compile(r"(?:^|[/=?&])(?:log|sign)[-_]?(?:out|off)(?:$|[/.?&=;])", re.IGNORECASE)


class LeftOut(Enum):
    ELSEWHERE = auto()
    OUTSIDE = auto()
    FILE = auto()
    LOG_OUT = auto()
    SKIPPED = auto()
    ENDLESS = auto()
    FORBIDDEN = auto()
    BARREN = auto()
    FAILED = auto()


class Scope:
    def __init__(self, skip: list[re.Pattern[str]]) -> None:
        self.skip = skip
        self.folders: dict[str, set[str]] = {}
        self._rows: set[str] = set()

    def add(self, typed: str, reached: str) -> str:
        """Take in the site that a start address stands for, and give its folder.

        >>> add = Scope([]).add
        >>> add("http://a.test/tree", "https://www.a.test/tree/"), add("http://a.test/", "http://a.test/en/home")
        ('/tree/', '/')
        """
        folder = _folder(reached)
        if site_of(typed) == site_of(reached) and folder.startswith(_folder(typed)):
            folder = folder if folder == f"{_path(typed)}/" else _folder(typed)
        self.folders.setdefault(site_of(reached), set()).add(folder)
        return folder

    def holds(self, address: str) -> bool:
        path = f"{_path(address)}/"
        return any(map(path.startswith, self.folders.get(site_of(address), ())))

    def takes_in_rows(self, links: list[str]) -> bool:
        """Widen the site to where links leave its folder as a list's rows do: to /item/1, /item/2 and /item/3."""
        counts = Counter(place for link in links if not self.holds(link) and (place := self._place(link)))
        places = {place for place, count in counts.items() if count >= ROWS} - self._rows
        self._rows |= places
        return bool(places)

    def _place(self, link: str) -> str | None:
        numbered = re.sub(r"\d[^/]*", "#", path := _path(link))
        if not (folders := self.folders.get(site_of(link))) or "/~" in path:
            return None
        place = numbered if "#" in numbered or urlsplit(link).query else _folder(link.rstrip("/"))
        return None if any(folder.startswith(place) for folder in folders) else site_of(link) + place

    def objection(self, address: str) -> LeftOut | None:
        parts = urlsplit(address)
        steps = Counter(step for step in parts.path.split("/") if len(step) > 1 and not step.isdecimal())
        if site_of(address) not in self.folders:
            return LeftOut.ELSEWHERE
        if any(pattern.search(address) for pattern in self.skip):
            return LeftOut.SKIPPED
        if "." in parts.path and parts.path.rpartition(".")[2].lower() in _FILES:
            return LeftOut.FILE
        if _LOG_OUT.search(f"{parts.path}?{parts.query}"):
            return LeftOut.LOG_OUT
        if len(address) > MAX_ADDRESS_LETTERS or max(steps.values(), default=0) > MAX_REPEATS:
            return LeftOut.ENDLESS
        return None if self.holds(address) or self._place(address) in self._rows else LeftOut.OUTSIDE


def _path(address: str) -> str:
    return unquote(urlsplit(address).path) or "/"


def _folder(address: str) -> str:
    return f"{_path(address).rpartition('/')[0]}/"
