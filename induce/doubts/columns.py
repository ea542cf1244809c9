"""A page's records, field by field."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Any

from induce.pages.text import squeeze
from induce.records import Record
from induce.schema import Field


def differences(found: list[str], wanted: list[str], partial: bool = False) -> tuple[list[str], list[str]]:
    """The wanted values that were missed, and the found ones that were not wanted. White space does not count."""

    def lacking(values: list[str], among: list[str]) -> list[str]:
        spellings = {squeeze(value): str(value) for value in values}
        return [spellings[key] for key in (Counter(map(squeeze, values)) - Counter(map(squeeze, among))).elements()]

    return lacking(wanted, found), [] if partial else lacking(found, wanted)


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
            own = dict.fromkeys(values, (name,))
            owners |= own | {value: (*owners[value], name) for value in owners.keys() & own.keys()}
        return owners

    @cached_property
    def shared(self) -> dict[str, dict[str, str]]:
        """For a field, the others that have one of its values, with that value."""
        shared: dict[str, dict[str, str]] = {}
        for value, names in self.owners.items():
            for name, other in permutations(names, 2) if len(names) > 1 else ():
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
