"""One visit: fetching an address, deciding what it gave, and writing that down."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from w3lib.url import safe_url_string

from induce.crawl.frontier import Frontier, Policy
from induce.crawl.leads import Lead, Rank
from induce.crawl.reading import Reading, in_sitemap, joined
from induce.crawl.scope import LeftOut
from induce.crawl.sessions import MAX_TESTS, Slots
from induce.crawl.stores.store import Store
from induce.crawl.traps import News, is_variant
from induce.errors import PageError
from induce.pages import Page
from induce.pages.identity import without_sessions
from induce.pages.packing import Unreadable
from induce.pages.saved import Content, is_sitemap
from induce.pages.sources.fetching import Answer, Asking, Fetcher
from induce.pages.sources.journal import Entry, Event
from induce.pages.sources.naming import is_html
from induce.pages.sources.robots import Forbidden
from induce.reporting import Reporter

if TYPE_CHECKING:
    from induce.crawl.rendering import Browser

# An old site has thousands of dead links, which would drown every other warning.
DEAD_LINKS_SHOWN = 10
_DEAD = (404, 410)
_CHARSET = re.compile(r"[\w.:-]{1,40}", re.ASCII)


@dataclass
class Visitor:
    store: Store
    policy: Policy
    starts: list[str]
    reporter: Reporter
    browser: "Browser | None" = None
    fetcher: Fetcher = field(default_factory=lambda: Fetcher(caches=False))
    frontier: Frontier = field(init=False)
    dead: int = 0
    _tested: set[tuple[str, bool]] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._recall()

    @property
    def failed(self) -> int:
        return sum(reason is LeftOut.FAILED for reason, _ in self.frontier.left_out.values())

    def _recall(self) -> None:
        """Come to know again all that the store holds."""
        sessions = [slot for entry, _ in self.store.history() for slot in entry.sessions]
        self.frontier = frontier = Frontier(self.policy, sessions)
        for entry, source in self.store.history():
            # A page that can no longer be read is fetched again.
            with suppress(PageError, ValueError):
                reading = self._read(source.load(), entry.reached, entry.charset) if source else None
                frontier.absorb(entry, reading, frontier.novelty.judge(reading)[0] if reading else News.NOTHING)
                self.reporter.progress("Crawling", frontier.saved, None)
        for start in self.starts:
            if start not in frontier.started:
                frontier.done.pop(frontier.key(start), None)
            frontier.offer(Lead(start, Rank.START))

    async def fetch(self, lead: Lead, address: str) -> Answer:
        """`address` is the lead's, as it is sent. Raises Unreadable."""

        def follows(target: str) -> bool:
            with suppress(ValueError):
                return lead.rank >= Rank.SITEMAP or self._is_wanted(target)
            return True

        return await asyncio.to_thread(self.fetcher.answer, address, lead.referrer, Asking(follows=follows))

    def _is_wanted(self, target: str) -> bool:
        """A page that has moved to another folder of the host is still the site's."""
        frontier = self.frontier
        return frontier.key(target) not in frontier.done and frontier.scope.objection(target) in (None, LeftOut.OUTSIDE)

    async def take(self, lead: Lead, answer: Answer) -> None:
        """Raises Unreadable."""
        entry = Entry(Event.NO_PAGE, lead.address, answer.address)
        if lead.rank is Rank.START and lead.address not in self.frontier.started:
            await self._start(lead, answer)
        if answer.response.has_redirect_location:
            name = self.frontier.done.get(self.frontier.key(answer.address), "")
            moved = replace(entry, event=Event.LISTED, reached="", links=[answer.address])
            return self._write(replace(entry, event=Event.SAME, name=name) if name else moved)
        if answer.response.status_code in _DEAD and lead.rank < Rank.SITEMAP:
            self.dead += 1
            reason = f"the server answers {answer.response.status_code}. It is linked from {lead.referrer}"
            return self.fail(lead, Unreadable(reason), is_told=self.dead <= DEAD_LINKS_SHOWN)
        if lead.is_guess and not (answer.response.is_server_error or is_sitemap(answer.response.content)):
            return self._write(replace(entry, reached=""))
        content = answer.content
        if lead.rank is Rank.SITEMAP or is_sitemap(content.data):
            pages, sitemaps = in_sitemap(content.data, answer.address)
            return self._write(replace(entry, event=Event.LISTED, links=pages, sitemaps=sitemaps))
        media = answer.response.headers.get("content-type", "").lower()
        if not content.data.strip() or not ("html" in media or is_html(content.data)):
            return self._write(replace(entry, reason=media or "no type"))
        return await self._take_page(lead, entry, content)

    def fail(self, lead: Lead, cause: Unreadable, is_told: bool = True) -> None:
        if isinstance(cause, Forbidden) and lead.rank is not Rank.START:
            self.frontier.leave_out(lead, LeftOut.FORBIDDEN)
            return
        self.frontier.leave_out(lead, LeftOut.FAILED)
        self.store.write(Entry(Event.FAILED, lead.address, reason=str(cause)))
        if is_told:
            self.reporter.problem(f"{lead.address}: {cause}")

    async def _start(self, lead: Lead, answer: Answer) -> None:
        named = await asyncio.to_thread(self.fetcher.sitemaps, answer.address)
        sitemaps = [address for one in named if (address := joined(answer.address, one))]
        entry = Entry(Event.STARTED, lead.address, answer.address, sitemaps=sitemaps)
        self._write(entry)
        if is_sitemap(answer.response.content):
            # It may stand in a folder of its own.
            root = urljoin(answer.address, "/")
            self._write(Entry(Event.STARTED, root, root))

    async def _take_page(self, lead: Lead, entry: Entry, content: Content) -> None:
        content, reading, entry.links = await self._built(content)
        if await self._finds_sessions(lead, reading):
            reading = self._read(reading.page, entry.reached, content.charset)
        frontier = self.frontier
        same = (frontier.done.get(frontier.key(entry.reached)), *map(frontier.names.get, reading.digests))
        news, has_new_text = frontier.novelty.judge(reading)
        if name := next(filter(None, same), None):
            entry.event, entry.name = Event.SAME, name
        elif (of := lead.view_of) and of.layout == reading.layout and not (has_new_text or is_variant(reading, of)):
            entry.event, entry.name = Event.VIEW, of.name
        else:
            entry.event, entry.name = Event.SAVED, reading.page.name
            entry.charset = content.charset if content.charset and _CHARSET.fullmatch(content.charset) else ""
            self.store.write(entry, content.data)
            return frontier.absorb(entry, reading, news)
        entry.links += [link for link in reading.links if frontier.key(link) not in frontier.done]
        return self._write(entry)

    async def _built(self, content: Content) -> tuple[Content, Reading, list[str]]:
        """The page as it is to be saved, and any addresses that its scripts went to."""
        address, more = str(content.address), list[str]()
        try:
            page = Page.from_bytes(address, content.data, content.charset)
            if self.browser:
                content, more = await self.browser.render(page, self.fetcher)
                page = Page.from_bytes(address, content.data, content.charset)
        except PageError as error:
            raise Unreadable(str(error).removeprefix(f"{address}: ")) from None
        return content, self._read(page, address, content.charset), more

    def _read(self, page: Page, reached: str, charset: str | None) -> Reading:
        sessions = self.frontier.sessions
        # Without a step of its path, an address would lead nowhere, and nor would the links that start from it.
        name = safe_url_string(without_sessions(reached, [slot for slot in sessions if slot.startswith("?")]))
        return Reading(replace(page, name=name, address=reached), charset, sessions)

    async def _finds_sessions(self, lead: Lead, reading: Reading) -> bool:
        """Test a page whose links look as if they hold a session id, or that reads like a saved one and is not."""
        frontier, own = self.frontier, Slots(reading)
        is_twin = reading.wording in frontier.wordings and reading.digests[0] not in frontier.names
        suspects = {(slot, is_twin) for slot in own.suspects(is_twin) - set(frontier.sessions)} - self._tested
        if not suspects or len(self._tested) >= MAX_TESTS:
            return False
        self._tested |= suspects
        found: list[str] = []
        with suppress(Unreadable):
            found = own.changed_in(await self._as_a_stranger(own.address, lead.referrer))
            # A site that hands an id on from page to page makes a new one only at its door.
            door = Slots(frontier.first or reading)
            if is_twin and not found and any(door.may_hold(slot) for slot, _ in suspects):
                found = door.changed_in(await self._as_a_stranger(door.address, lead.referrer))
        if found := [slot for slot in found if slot not in frontier.sessions]:
            self.store.write(Entry(Event.SESSIONS, sessions=found))
            self._recall()
        return bool(found)

    async def _as_a_stranger(self, address: str, referrer: str | None) -> Slots:
        answer = await asyncio.to_thread(self.fetcher.answer, address, referrer, Asking(headers={"Cookie": ""}))
        _, reading, _ = await self._built(answer.content)
        return Slots(reading)

    def _write(self, entry: Entry) -> None:
        self.store.write(entry)
        self.frontier.absorb(entry)
