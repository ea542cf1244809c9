"""Finding where a site keeps its session id, by asking for one page twice: only such an id changes in its links.

A name or a look is no proof. `sid` may number a story, and a person's id may be as long and as random.
"""

import re
from collections import defaultdict

from induce.pages.identity import identity, site_of, slots

# Each test costs a request.
MAX_TESTS = 20
_NAMED = re.compile(r"\?(?:\w*sess\w*|\w?sid|token)", re.IGNORECASE)
_RANDOM = re.compile(r"(?=.*\d)[\w-]{12,}")


class Slots:
    """The values that a page's links to its own site have in each slot."""

    def __init__(self, address: str, links: list[str]) -> None:
        self.own = {value for _, value in slots(address)}
        self.links = [link for link in links if site_of(link) == site_of(address)]
        self.values: dict[str, dict[str, str]] = defaultdict(dict)
        for link in self.links:
            for slot, value in slots(link):
                self.values[slot][link] = value

    def suspects(self) -> set[str]:
        """The slots that are named like a session id, or in which most links have the same random value."""
        return {
            slot
            for slot, values in self.values.items()
            if (fresh := set(values.values()) - self.own)
            and (_NAMED.fullmatch(slot) or (len(fresh) == 1 and _RANDOM.fullmatch(min(fresh)) and self._is_usual(slot)))
        }

    def changed_in(self, again: "Slots") -> list[str]:
        """The slots in which no value stayed, while the links are otherwise the same."""
        return [
            slot
            for slot, values in self.values.items()
            if (_NAMED.fullmatch(slot) or self._is_usual(slot))
            and set(values.values()).isdisjoint(again.values.get(slot, {}).values())
            and 2 * len(self._bare(slot) & {identity(link, [slot]) for link in again.links}) > len(self._bare(slot))
        ]

    def _bare(self, slot: str) -> set[str]:
        return {identity(link, [slot]) for link in self.values[slot]}

    def _is_usual(self, slot: str) -> bool:
        """Links to items that are drawn by lot change too, but they are few, or all lead to one place."""
        return 2 * len(self.values[slot]) >= len(self.links) and len(self._bare(slot)) > 1
