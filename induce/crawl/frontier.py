"""What a crawl knows: which addresses are done, wait or are left out. It all follows from the journal and the pages."""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from urllib.parse import quote, urljoin

from induce.crawl.leads import Lead, Rank, Viewed
from induce.crawl.reading import Reading
from induce.crawl.scope import LeftOut, Scope
from induce.crawl.traps import News, Novelty, Patience, is_dated, may_be_view, sorts_of
from induce.pages import Page
from induce.pages.identity import identity
from induce.pages.sources.journal import Entry, Event

# Each may name 50,000 pages, so no real site has more.
MAX_SITEMAPS = 2000


@dataclass(frozen=True)
class Policy:
    patience: int
    skip: list[re.Pattern[str]]
    gives_records: Callable[[Page], bool] | None = None


class Frontier:
    def __init__(self, policy: Policy, sessions: list[str]) -> None:
        self.policy = policy
        self.sessions = sessions
        self.scope = Scope(policy.skip)
        self.novelty = Novelty()
        self.patience = Patience(policy.patience)
        self.started: set[str] = set()
        self.done: dict[str, str] = {}
        """For each key, the name of the saved page, or nothing if it gave none."""
        self.waiting: dict[str, Lead] = {}
        self.left_out: dict[str, tuple[LeftOut, Lead]] = {}
        self.names: dict[bytes, str] = {}
        """The saved pages, by their digests."""
        self.first: Reading | None = None
        self.wordings: set[bytes] = set()
        self.idle: set[str] = set()
        """The saved pages that showed nothing new."""
        self.saved = self.fruitful = self._sitemaps = 0
        self._fresh: list[Lead] = []
        self._by_sort: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._viewed: dict[str, Viewed] = {}
        self._promising: set[tuple[str, ...]] = set()

    def key(self, address: str) -> str:
        return identity(address, self.sessions)

    def take(self) -> list[Lead]:
        """The leads that have come to wait, or have risen in rank, since the last call."""
        fresh, self._fresh = self._fresh, []
        return [lead for lead in fresh if self.waiting.get(self.key(lead.address)) is lead]

    def claim(self, lead: Lead) -> bool:
        """Whether a lead whose turn has come is still to be visited."""
        key = self.key(lead.address)
        if key not in self.waiting or self.waiting[key].rank > lead.rank:
            return False
        if lead.rank < Rank.USUAL and not self.patience.lasts_for(sorts_of(lead.address)):
            self.leave_out(lead, LeftOut.BARREN)
        return key in self.waiting

    def leave_out(self, lead: Lead, reason: LeftOut) -> None:
        self.waiting.pop(key := self.key(lead.address), None)
        self.left_out[key] = reason, lead

    def reconsider(self, *reasons: LeftOut) -> None:
        for key, (reason, lead) in list(self.left_out.items()):
            if reason in reasons and (reason is not LeftOut.BARREN or self.patience.lasts_for(sorts_of(lead.address))):
                del self.left_out[key]
                self.offer(lead)

    def offer(self, lead: Lead) -> None:
        try:
            key = self.key(lead.address)
        except ValueError:
            return
        reason, known = self.left_out.get(key) or (None, self.waiting.get(key))
        if key in self.done or reason in (LeftOut.FORBIDDEN, LeftOut.FAILED):
            return
        if known and known.rank >= lead.rank and known.is_guess <= lead.is_guess:
            return
        if lead.rank is Rank.SITEMAP:
            self._sitemaps += 1
            objection = LeftOut.ENDLESS if self._sitemaps > MAX_SITEMAPS else None
        else:
            objection = None if lead.rank is Rank.START else self.scope.objection(lead.address)
        if objection:
            self.leave_out(lead, objection)
            return
        if self.policy.gives_records and lead.rank is Rank.USUAL:
            if (sorts := sorts_of(lead.address)) in self._promising:
                lead = replace(lead, rank=Rank.PROMISING)
            else:
                lead = lead if sorts in self._by_sort else replace(lead, rank=Rank.UNTRIED)
                self._by_sort[sorts].append(key)
        self.left_out.pop(key, None)
        self.waiting[key] = lead
        self._fresh.append(lead)

    def absorb(self, entry: Entry, reading: Reading | None = None, news: News = News.NOTHING) -> None:
        """Take in an entry, as it is written or when it is read again. A saved page comes with its reading."""
        if entry.event is Event.STARTED:
            self._start(entry)
        if entry.event in (Event.STARTED, Event.FAILED) or not entry.address:
            return
        # If the file that it stood for is gone, the address is as good as new.
        if entry.event in (Event.SAME, Event.VIEW) and self.key(entry.name) not in self.done:
            return
        lead = self.waiting.get(self.key(entry.address)) or Lead(entry.address, Rank.USUAL)
        for one in map(self.key, filter(None, (entry.address, entry.reached))):
            self.done[one] = entry.name
            self.waiting.pop(one, None)
            self.left_out.pop(one, None)
        self._account(lead, news if entry.name else News.FIGURES)
        if entry.event is Event.SAVED and reading:
            self._note_saved(entry.name, lead, reading)
            self.idle.update([entry.name] * (news is News.NOTHING))
        here = entry.reached or entry.address
        self._offer_sitemaps(entry.sitemaps, here)
        if entry.event is Event.LISTED:
            self._offer_all(Lead(link, Rank.USUAL, here) for link in entry.links)
        else:
            self._offer_links(entry, lead, reading, news)

    def _offer_links(self, entry: Entry, lead: Lead, reading: Reading | None, news: News) -> None:
        here = entry.reached or entry.address
        links = [*(reading.links if reading else []), *entry.links]
        if self.scope.holds(here) and self.scope.takes_in_rows(links):
            self.reconsider(LeftOut.OUTSIDE)
        viewed = Viewed(entry.name, reading.layout, array("q", map(hash, reading.texts))) if reading else None
        for link in links:
            view_of = lead.view_of if entry.event is Event.VIEW and sorts_of(link)[0] == sorts_of(here)[0] else None
            if may_be_view(link, here):
                # A second address of a list's page has that page's links to other orders.
                view_of = viewed or self._viewed.get(entry.name) or view_of
                self._viewed |= {entry.name: viewed} if viewed else {}
            rank = Rank.VIEW if view_of else Rank.USUAL if news is News.WORDS else Rank.DOUBTFUL
            self.offer(Lead(link, rank, here, reading.encoding if reading else "utf-8", view_of=view_of))

    def _offer_all(self, leads: Iterable[Lead]) -> None:
        for lead in leads:
            self.offer(lead)

    def _offer_sitemaps(self, addresses: list[str], referrer: str, is_guess: bool = False) -> None:
        self._offer_all(Lead(address, Rank.SITEMAP, referrer, is_guess=is_guess) for address in addresses)

    def _start(self, entry: Entry) -> None:
        self.started.add(entry.address)
        folder = self.scope.add(entry.address, entry.reached)
        self.reconsider(LeftOut.ELSEWHERE, LeftOut.OUTSIDE)
        self._offer_sitemaps(entry.sitemaps, entry.reached)
        usual = [urljoin(entry.reached, f"{quote(place)}sitemap.xml") for place in ("/", folder)]
        self._offer_sitemaps(usual, entry.reached, is_guess=True)

    def _account(self, lead: Lead, news: News) -> None:
        own, before = sorts_of(lead.address), sorts_of(lead.referrer or lead.address)
        if news is News.WORDS:
            self.patience.renew([*own, *before], wholly=True)
        elif lead.rank < Rank.USUAL:
            self.patience.spend(own, news, own[0] == before[0] and is_dated(lead.address))
            # A list of bare dates is worth going on with for the pages that it leads to.
            if news is News.FIGURES:
                self.patience.renew(set(before) - set(own), wholly=False)

    def _note_saved(self, name: str, lead: Lead, reading: Reading) -> None:
        self.saved += 1
        self.first = self.first or reading
        self.names |= dict.fromkeys(reading.digests, name)
        self.wordings.add(reading.wording)
        if self.policy.gives_records and self.policy.gives_records(reading.page):
            self.fruitful += 1
            for sorts in {sorts_of(lead.address), sorts_of(lead.referrer or lead.address)}:
                self._promising.add(sorts)
                waiting = filter(None, map(self.waiting.get, self._by_sort.pop(sorts, ())))
                self._offer_all(replace(one, rank=Rank.PROMISING) for one in waiting)
