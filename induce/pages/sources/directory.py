"""Looking a page up by a name that someone typed, or that another program gave it."""

import difflib
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from induce.errors import PageError
from induce.pages.dom import check_nesting
from induce.pages.identity import Targets
from induce.pages.page import Page
from induce.pages.sources.naming import is_address, readable, unzipped_name
from induce.pages.sources.source import PageSource
from induce.pages.sources.spool import Spool


def _spelled(name: str) -> str:
    """macOS keeps accents apart from their letters, and stored labels may have a name as its bytes were misread."""
    return unicodedata.normalize("NFC", unzipped_name(readable(name)))


def _base_name(name: str) -> str:
    return _spelled(unquote(name)).rpartition("/")[2].casefold()


class Directory:
    def __init__(self, sources: Iterable[PageSource]) -> None:
        self._spool = Spool()
        self.sources = {source.name: self._spool.hold(source) for source in sources}

    @cached_property
    def _by_base_name(self) -> dict[str, list[PageSource]]:
        found: dict[str, list[PageSource]] = {}
        for name, source in self.sources.items():
            found.setdefault(_base_name(name), []).append(source)
        return found

    @cached_property
    def _crawled(self) -> dict[str, list[PageSource]]:
        """A crawled page is named by its address, and is known by its file too."""
        found: dict[str, list[PageSource]] = {}
        for source in self.sources.values():
            if source.targets and isinstance(source.content, str):
                found.setdefault(_base_name(Path(source.content).name), []).append(source)
        return found

    def _led_to(self, address: str) -> list[PageSource]:
        with suppress(ValueError):
            names = (targets.name_at(address) for targets in self._targets)
            return [self.sources[name] for name in dict.fromkeys(names) if name in self.sources]
        return []

    @cached_property
    def _targets(self) -> list[Targets]:
        return list(dict.fromkeys(source.targets for source in self.sources.values() if source.targets))

    def matches(self, name: str) -> list[PageSource]:
        """The pages that a name may mean, whatever its letter case and the folders before it."""
        if name in self.sources:
            return [self.sources[name]]
        if crawled := self._led_to(name) if is_address(name) else self._crawled.get(_base_name(name), []):
            return crawled
        found = self._by_base_name.get(_base_name(name), [])
        path = "/" + _spelled(name)
        return [one for one in found if path.endswith("/" + (own := _spelled(one.name))) or own.endswith(path)] or found

    def load(self, name: str) -> Page:
        found = self.matches(name)
        if len(found) == 1:
            return check_nesting(found[0].load())
        near = [source.name for source in found] or difflib.get_close_matches(name, list(self.sources)[:5000], 1)
        hint = f"Did you mean {' or '.join(near[:3])}?" if near else "Give the folder that holds it."
        raise PageError(f"'{name}' is not one of the pages. {hint}")

    def sample(self, count: int, without: Iterable[str] = ()) -> list[PageSource]:
        """At most `count` pages, spread evenly, since neighbours in a listing tend to be alike."""
        excluded = set(without)
        rest = [source for name, source in self.sources.items() if name not in excluded]
        return rest if len(rest) <= count else [rest[index * len(rest) // count] for index in range(count)]
