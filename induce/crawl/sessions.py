"""Finding where a site keeps its session id, by asking for one page twice: only such an id changes in its links.

A name or a look is no proof. `sid` may number a story, and a person's id may be as long and as random.
"""

import re
from collections import defaultdict

from induce.crawl.reading import Reading
from induce.pages.identity import identity, site_of, slots, without_sessions

# Each test costs a request.
MAX_TESTS = 20
_NAMED = re.compile(r"\?(?:\w*sess\w*|\w?sid|token)", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_RANDOM = re.compile(r"(?=.*\d)[\w-]{12,}")


class Slots:
    """The values that a page's links to its own site have in each slot."""

    def __init__(self, reading: Reading) -> None:
        self.address = address = str(reading.page.address)
        self.own = {value for _, value in slots(address)}
        self.links = [without_sessions(link) for link in reading.links if site_of(link) == site_of(address)]
        self.values: dict[str, dict[str, str]] = defaultdict(dict)
        for link in self.links:
            for slot, value in slots(link):
                self.values[slot][link] = value

    def suspects(self, is_twin: bool) -> set[str]:
        """The slots that are named like a session id, or in which most links have the same random value.

        On a page that reads like a saved one and links elsewhere, any slot that most links have will do.
        """

        def is_suspect(slot: str, values: set[str]) -> bool:
            if is_twin:
                return self.may_hold(slot) and all(map(_DIGIT.search, values))
            is_random = len(values) == 1 and bool(_RANDOM.fullmatch(min(values)))
            return not values <= self.own and (bool(_NAMED.fullmatch(slot)) or (is_random and self.may_hold(slot)))

        return {slot for slot, values in self.values.items() if is_suspect(slot, set(values.values()))}

    def changed_in(self, again: "Slots") -> list[str]:
        """The slots in which no value stayed, while the links are otherwise the same."""
        return [
            slot
            for slot, values in self.values.items()
            if self.may_hold(slot)
            and set(values.values()).isdisjoint(again.values.get(slot, {}).values())
            and 2 * len(self._bare(slot) & {identity(link, [slot]) for link in again.links}) > len(self._bare(slot))
        ]

    def _bare(self, slot: str) -> set[str]:
        return {identity(link, [slot]) for link in self.values[slot]}

    def may_hold(self, slot: str) -> bool:
        """Links to items that are drawn by lot change too, but they are few, or all lead to one place."""
        is_usual = 2 * len(self.values.get(slot, ())) >= max(1, len(self.links)) and len(self._bare(slot)) > 1
        return is_usual or (slot in self.values and bool(_NAMED.fullmatch(slot)))
