"""From values that were found one by one, in page order, to nested records that obey a schema."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from induce.records import Located, Record
from induce.schema import Field, FieldPath

# A value is looked for among so many earlier items, or rivals, which keeps the time for a long list linear.
_ITEMS_LOOKED_BACK = 8
_RIVALS_WEIGHED = 50


class Mention(NamedTuple):
    """A value of a field."""

    path: FieldPath
    value: str


class Found(Protocol):
    @property
    def path(self) -> FieldPath: ...

    @property
    def value(self) -> str: ...


Entry = TypeVar("Entry", bound=Found)


class Assembly(Generic[Entry]):
    """Nests values as a schema says. A subclass that knows more than their order overrides the last four methods.

    >>> person = Field("person", (Field("name"), Field("born")))
    >>> found = [Mention(("name",), "Ada"), Mention(("born",), "1815"), Mention(("name",), "Bea")]
    >>> Assembly(person).items(found)
    [{'name': 'Ada', 'born': '1815'}, {'name': 'Bea'}]
    """

    keeps_incomplete = False
    """Whether a group that lacks a required field is kept."""

    def __init__(self, record: Field) -> None:
        self.record = record

    def group(self, found: Sequence[Entry], path: FieldPath = ()) -> Record:
        """One record, or one group of it, from all the values at or below its path."""
        group = self.record.at(path)
        content: Record = {}
        for member in group.children:
            inner = (*path, member.name)
            if own := [one for one in found if one.path[: len(inner)] == inner]:
                value: Any
                if member.repeats:
                    value = (self.items(own, inner) if member.children else self.listed(own))[: member.frame.maximum]
                else:
                    value = self.group(own, inner) if member.children else self.chosen(own)
                if value:
                    content[member.name] = value
        is_complete = all(member.name in content for member in group.children if member.required)
        return content if is_complete or self.keeps_incomplete else {}

    def items(self, found: Sequence[Entry], path: FieldPath = ()) -> list[Record]:
        """The records, or the items of a list of groups."""
        return [item for own in self.divided(found, path) if (item := self.group(own, path))]

    def is_single(self, group: FieldPath, path: FieldPath) -> bool:
        """Whether one item of a group has room for only one value of a field."""
        fields = [self.record.at(path[:end]) for end in range(len(group) + 1, len(path) + 1)]
        return not fields[-1].children and not any(field.repeats for field in fields)

    def lead(self, found: Sequence[Entry], path: FieldPath) -> str:
        """The field that names an item of a group."""
        return self.record.at(path).children[0].name

    def divided(self, found: Sequence[Entry], path: FieldPath) -> list[list[Entry]]:
        """Each item's values. An item ends where its lead comes again, and one that is named again goes on."""
        lead = self.lead(found, path)
        items: list[list[Entry]] = []
        by_lead: dict[str, list[Entry]] = {}
        current: list[Entry] = []
        for one in found:
            is_lead = one.path[len(path)] == lead
            same = [other.value for other in current if other.path == one.path]
            if is_lead and one.value in by_lead:
                current = by_lead[one.value]
            elif not items or (same and one.value not in same and self.is_single(path, one.path)):
                if items and not is_lead and any(other.path[len(path)] == lead for other in current):
                    recent = items[-_ITEMS_LOOKED_BACK:]
                    lacking = (item for item in recent if all(other.path != one.path for other in item))
                    next(lacking, current).append(one)
                    continue
                current = []
                items.append(current)
            if is_lead:
                by_lead[one.value] = current
            current.append(one)
        return items

    def listed(self, found: Sequence[Entry]) -> list[str]:
        """The values of a list."""
        return list(dict.fromkeys(one.value for one in found))

    def chosen(self, found: Sequence[Entry]) -> str | None:
        """A single field's value. A page speaks of its own subject first, and only a model's doubt outranks that."""
        values = [one.value for one in found]

        def merit(index: int) -> float:
            value = values[index]
            if not isinstance(value, Located) or value.confidence is None:
                return 0.0
            # Each earlier rival counts against a value as much as each further copy counts for it.
            return value.confidence - 0.1 * min(index, 3) + 0.1 * min(values.count(value) - 1, 2)

        return values[max(range(min(len(values), _RIVALS_WEIGHED)), key=merit)]
