"""Which field a column's title names: `birth.date`, `tags[]`, `Child 2`, or with a schema `Birth date`."""

import re
from collections import Counter
from dataclasses import dataclass, field

from induce.errors import ExampleError, SchemaError
from induce.schema import Field, FieldPath, Schema, dotted, plain_name
from induce.schema.listed import LIST, steps_of, with_field
from induce.schema.model import RECORD

_NUMBER = re.compile(r"\[(\d{1,3})\]|(?<![\d\s._#(-])[\s._#(-]*(\d{1,3})\)?(?![^\W_])")


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    title: str
    path: FieldPath
    items: dict[FieldPath, int] = field(default_factory=dict)
    """For each list of which it holds one item, which."""


def levels(path: FieldPath) -> list[FieldPath]:
    return [path[:depth] for depth in range(1, len(path) + 1)]


class Columns:
    """Without `numbering`, a number in a title is only a part of its name."""

    def __init__(self, titles: dict[int, str], schema: Schema | None, origin: str, numbering: bool) -> None:
        self.schema = schema
        self.origin = origin
        self._record = schema.record if schema else Field(RECORD)
        self.lists = {path for path, member in self._record.walk() if member.repeats}
        self._named: dict[str, Field] = {}
        self.unknown: list[str] = []
        """The titles that name no field of the schema."""
        self.known: list[Column] = []
        numbered = _numbered(titles) if numbering else set()
        for at, title in titles.items():
            try:
                if column := self._column(at, title, title in numbered):
                    self.known.append(column)
                else:
                    self.unknown.append(title)
            except SchemaError as error:
                raise ExampleError(f"{origin}: {error}") from None
        self._number_repeated()

    def _column(self, at: int, title: str, is_numbered: bool) -> Column | None:
        path = self._path(title) if self.schema or not is_numbered else ()
        if path or not _NUMBER.search(title):
            return Column(at, title, path) if path else None
        if not (path := self._path(_listed(title))):
            return None
        items = {}
        for number in _NUMBER.finditer(title):
            # The number counts the nearest list that is named before it.
            named = self._path(_listed(title[: number.start()]), True) if self.schema else ()
            depth = len(named) if self.schema else len(steps_of(_listed(title[: number.start()])))
            lists = [level for level in levels(path[: depth or None]) if level in self.lists]
            if not lists:
                return None
            items[lists[-1]] = int(number[1] or number[2])
        return Column(at, title, path, items)

    def _path(self, title: str, may_be_group: bool = False) -> FieldPath:
        if not self.schema:
            # Only the fields that start alike can clash, and trying all would take cubic time.
            start = plain_name(steps_of(title)[0][0])
            self._named[start], path = with_field(self._named.get(start, self._record), title)
            self.lists |= {level for level, (_, repeats) in zip(levels(path), steps_of(title), strict=False) if repeats}
            return path
        paths = [path for path in self._record.find(title) if may_be_group or not self._record.at(path).children]
        if not paths and len(known := self._by_keyword(title)) == 1:
            return known[0]
        if len(paths) > 1 and not may_be_group:
            raise SchemaError(f"the column '{title}' may mean {' or '.join(map(dotted, paths))}. Give it one of these.")
        return paths[0] if paths else ()

    def _by_keyword(self, title: str) -> list[FieldPath]:
        """A frame knows other names for its field, such as "sex" for `gender`."""
        members = (one for one in self._record.children if not one.children)
        return [(one.name,) for one in members if plain_name(title) in map(plain_name, one.frame.keywords)]

    def _number_repeated(self) -> None:
        """Several columns of one field hold a list's items."""
        fields: dict[object, list[Column]] = {}
        for column in self.known:
            fields.setdefault((column.path, *column.items.items()), []).append(column)
        for first, *others in (own for own in fields.values() if len(own) > 1):
            free = [level for level in levels(first.path) if level in self.lists and level not in first.items]
            if not free and (self.schema or first.items):
                raise ExampleError(
                    f"{self.origin}: the columns '{first.title}' and '{others[0].title}' are both"
                    f" '{dotted(first.path)}', which has one value. Rename or remove one."
                )
            if not free:
                # Where a whole group's columns are repeated, each run of them is one item.
                group = [own for own in fields.values() if len(own) > 1 and own[0].path[:-1] == first.path[:-1]]
                free = [first.path[:-1] if len(first.path) > 1 and len(group) > 1 else first.path]
                self.lists.add(free[0])
            for number, column in enumerate((first, *others)):
                column.items[free[-1]] = number
        # In "tag, tag 2" the first has no number.
        for column in self.known:
            for other in self.known if column.items else ():
                if other.path == column.path and not other.items:
                    other.items.update(dict.fromkeys(column.items, -1))


def _listed(title: str) -> str:
    """
    >>> [_listed(title) for title in ("Child 2", "Marriage 1 date", "marriages[0].children[1]", "tag.1")]
    ['Child[]', 'Marriage[].date', 'marriages[].children[]', 'tag[]']
    """
    return re.sub(r"\[\][\s._:-]+", f"{LIST}.", _NUMBER.sub(LIST, title)).replace(LIST * 2, LIST).rstrip(".")


def _numbered(titles: dict[int, str]) -> set[str]:
    """The titles whose numbers count from the start, as those of `isbn 10` and `isbn 13` do not."""
    stems = {title: plain_name(_listed(title)) for title in titles.values()}
    numbers = {title: int(found[1] or found[2]) for title in stems if (found := _NUMBER.search(title))}
    sizes = Counter(stems.values())
    starting = {stem for title, stem in stems.items() if numbers.get(title, 1) <= 1 and sizes[stem] > 1}
    counting = starting & {stems[title] for title, number in numbers.items() if number <= 2}
    groups = {_listed(title).partition(LIST)[0] for title in numbers if stems[title] in counting}
    return {
        title
        for title in numbers
        if _listed(title).partition(LIST)[0] in groups or re.search(r"\[\d+\]|\.\d+\.", title)
    }
