"""A finished crawl's pages by kind, each kind with a name to type."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from urllib.parse import unquote, urlsplit

from induce.crawl.frontier import Frontier
from induce.crawl.stores.store import Store
from induce.errors import PageError
from induce.pages.document import Document
from induce.pages.dom import check_nesting
from induce.pages.kinds import kinds_among
from induce.pages.shells import is_shell
from induce.pages.sources.journal import Entry, Event
from induce.reporting import Reporter

_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,20}(?![^\W\d_])")
_EXTENSION = re.compile(r"\.\w{2,5}$")


@dataclass
class Sorting:
    kinds: dict[str, list[str]]
    """The largest first, not counting pages with nothing new, such as a calendar's."""
    shells: list[str]


def sort_pages(store: Store, frontier: Frontier, reporter: Reporter) -> Sorting:
    """Also writes the kinds into the journal, where `pages#kind` finds them."""
    shells: list[str] = []
    unparsed: list[str] = []
    is_current = False
    earlier: dict[str, list[str]] = {}

    def documents() -> Iterator[Document]:
        nonlocal earlier, is_current
        done = 0
        for entry, source in store.history():
            earlier = entry.kinds or earlier
            is_current = bool(entry.kinds) or (is_current and not source)
            if source:
                reporter.progress("Sorting", done := done + 1, frontier.saved)
                try:
                    page = check_nesting(source.load())
                    shells.extend([page.name] * is_shell(page))
                    yield Document(page)
                except PageError:
                    unparsed.append(source.name)

    found = sorted(kinds_among(documents()), key=lambda pages: -len(set(pages) - frontier.idle))
    kinds = _named(
        [*found, unparsed] if unparsed else found, {page: kind for kind, pages in earlier.items() for page in pages}
    )
    if kinds != earlier or not is_current:
        store.write(Entry(Event.SORTED, kinds=kinds))
    return Sorting(kinds, shells)


def _named(found: list[list[str]], earlier: dict[str, str]) -> dict[str, list[str]]:
    """A kind keeps the name that it had before the crawl went on, since the user's commands have it."""
    kinds: dict[str, list[str]] = {}
    everywhere = Counter(word for pages in found for page in pages for word in _words(page))
    for pages in found:
        had = [name for name, _ in Counter(filter(None, map(earlier.get, pages))).most_common(1)]
        own = Counter(word for page in pages for word in _words(page))
        usual = [word for word, times in own.items() if 2 * times > len(pages)]
        is_home = len(pages) == 1 and urlsplit(pages[0]).path.endswith("/") and not usual
        stem = max(usual, key=lambda word: own[word] / everywhere[word], default="home" if is_home else "pages")
        fresh = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        taken = {*kinds, *earlier.values()}
        kinds[had[0] if had and had[0] not in kinds else next(name for name in fresh if name not in taken)] = pages
    return kinds


def _words(address: str) -> list[str]:
    parts = urlsplit(address)
    text = " ".join([_EXTENSION.sub("", parts.path), parts.fragment, *re.findall(r"=([^&]*)", parts.query)])
    return list(dict.fromkeys(_WORD.findall(unquote(text).lower())))
