"""A page's records, field by field."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Any

from induce.pages.text import squeeze
from induce.records import Record
from induce.schema import Field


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


@dataclass
class Columns:
    values: dict[str, list[str]] = field(default_factory=dict)
    """By dotted field, and empty for one that the page lacks."""
    holders: dict[str, int] = field(default_factory=dict)
    """How many records, items or groups could have each field."""
    lacking: dict[str, int] = field(default_factory=dict)
    """How many of those do not."""

    @classmethod
    def of(cls, records: list[Record], record: Field) -> "Columns":
        columns = cls()
        columns._add(records, record.children or (Field(record.name),), "")
        return columns

    @cached_property
    def owners(self) -> dict[str, tuple[str, ...]]:
        """The fields that have each value."""
        owners: dict[str, tuple[str, ...]] = {}
        for name, values in self.values.items():
            own = (name,)
            for value in values:
                if name not in (names := owners.setdefault(value, own)):
                    owners[value] = names + own
        return owners

    @cached_property
    def shared(self) -> dict[str, dict[str, str]]:
        """For a field, the others that have one of its values, with that value."""
        shared: dict[str, dict[str, str]] = {}
        for value, names in self.owners.items():
            if len(names) > 1:
                for name, other in permutations(names, 2):
                    shared.setdefault(name, {}).setdefault(other, value)
        return shared

    def _add(self, holders: list[Record], members: tuple[Field, ...], prefix: str) -> None:
        for member in members:
            name = member.name
            own: list[Any] = [holder[name] for holder in holders if name in holder]
            lacking = len(holders) - len(own)
            if member.repeats or list in map(type, own):
                own = [item for items in own for item in (items if isinstance(items, list) else (items,))]
            if member.children:
                self._add(own, member.children, f"{prefix}{name}.")
            else:
                name = prefix + name
                self.values[name], self.holders[name], self.lacking[name] = own, len(holders), lacking
