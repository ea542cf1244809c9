"""A page's records, field by field."""

from functools import cached_property
from itertools import takewhile
from typing import Any

from induce.pages.text import squeeze
from induce.records import Record


def unmatched(ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """What is left of each list when equal values are paired off."""
    left: dict[str, int] = {}
    for value in theirs:
        left[value] = left.get(value, 0) + 1
    own = []
    for value in ours:
        if left.get(value):
            left[value] -= 1
        else:
            own.append(value)
    return own, [value for value, count in left.items() if count for _ in range(count)]


def differences(found: list[str], wanted: list[str], partial: bool = False) -> tuple[list[str], list[str]]:
    """The wanted values that were missed, and the found ones that were not wanted. White space does not count."""
    spellings = {squeeze(value): str(value) for value in found + wanted}
    missed, extra = unmatched(list(map(squeeze, wanted)), list(map(squeeze, found)))
    return [spellings[key] for key in missed], [spellings[key] for key in extra if not partial]


class Columns:
    def __init__(self, records: list[Record]) -> None:
        self.values: dict[str, list[str]] = {}
        """By dotted field, for those that the page has."""
        self._groups: dict[str, int] = {}
        self._later_items: dict[str, int] = {}
        self._add(records, "")

    def of(self, name: str) -> list[str]:
        return self.values.get(name) or []

    def holders(self, name: str) -> int:
        """How many records, items or groups could have a field."""
        return self._groups.get(name[: name.rfind(".") + 1], 0)

    def lacking(self, name: str) -> int:
        return self.holders(name) - len(self.values.get(name, ())) + self._later_items.get(name, 0)

    @cached_property
    def shared(self) -> dict[str, dict[str, str]]:
        """For a field, the others that have one of its values, with that value."""
        shared: dict[str, dict[str, str]] = {}
        seen: set[str] = set()
        for name, values in self.values.items():
            if not seen.isdisjoint(values):
                for other in takewhile(name.__ne__, self.values):
                    if both := set(values).intersection(self.values[other]):
                        shared.setdefault(name, {})[other] = shared.setdefault(other, {})[name] = min(both)
            seen.update(values)
        return shared

    def is_taken(self, text: str, by_other_than: str) -> bool:
        """Whether another field has a value that holds a text, or that the text holds."""
        others = (one for name, values in self.values.items() if name != by_other_than for one in values)
        return any(len(one) > 3 for one in others if text in one or one in text)

    def _add(self, holders: list[Record], prefix: str) -> None:
        self._groups[prefix] = len(holders)
        members: dict[str, list[Any]] = {}
        for holder in holders:
            for name, value in holder.items():
                own = members.get(name) or members.setdefault(name, [])
                if type(value) is not list:
                    own.append(value)
                elif value:
                    own += value
                    self._later_items[prefix + name] = self._later_items.get(prefix + name, 0) + len(value) - 1
        for name, own in members.items():
            if own and type(own[0]) is dict:
                self._add(own, f"{prefix}{name}.")
            elif own:
                self.values[prefix + name] = own
