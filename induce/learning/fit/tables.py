"""Fitting a list whose items are a table's rows or columns. Each field is found by its header, wherever that stands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from induce.examples.locating import occurrences, rarest
from induce.learning.anchors import Anchor, Kind
from induce.learning.context import Context
from induce.learning.fit.excerpts import ListTarget
from induce.learning.fit.items import Item, Pair, Pairing, pair_items
from induce.learning.matching import Readings
from induce.learning.sampling import spread
from induce.learning.score.names import is_spelling_of, is_wording_of, resemblance
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.pages.tables import CELLS, MAX_HEADER
from induce.pages.text import squeeze, visible_text
from induce.patml import Unit
from induce.patml.dialect import escape
from induce.records import leaves
from induce.schema import Field, FieldPath

_HEADERS_TRIED = 4
_MOST_HEADERS = 3
_LINES_VOTING = 200
_LINES_OF_AN_UNLABELLED_TABLE = 300

Headers = dict[FieldPath, list[str]]


@dataclass
class Lines:
    """A step to a table's lines, and the headers over each field."""

    step: Step
    pairings: list[Pairing]
    """For each labelled list."""
    headers: Headers = field(default_factory=dict)
    """The fields are single values, or lists and groups that have a cell to themselves."""

    @property
    def pairs(self) -> list[Pair]:
        return [pair for pairing in self.pairings for pair in pairing.pairs]


class _Cell(NamedTuple):
    header: str
    content: Fragment


def header_step(unit: Unit, headers: list[str]) -> Step:
    return Step(
        move=Move.CELL if unit is Unit.CELL else Move.EACH_LINE,
        unit=unit,
        opening="|".join(map(escape, headers)),
        cost=1,
        anchors=tuple(Anchor(Kind.COLUMN, header) for header in headers),
    )


def fit_lines(context: Context, group: Field, targets: list[ListTarget], unlabelled: Readings) -> Lines | None:
    """None unless every labelled item is a line of a table, under headers that tell its fields apart."""
    filled = [target for target in targets if target.items]
    tried = [_paired(context, header_step(unit, [text]), targets) for unit, text in _telling_headers(context, filled)]
    total = sum(len(target.items) for target in filled)
    if not (whole := [lines for lines in tried if len(lines.pairs) == total]):
        return None
    reader = context.reader

    def found(lines: Lines) -> list[Fragment]:
        split = reader.of(lines.step).split
        return [line for fragment in unlabelled for line in split(fragment, _LINES_OF_AN_UNLABELLED_TABLE)]

    def merit(lines: Lines) -> tuple[int, int]:
        extra = sum(
            len(one.unpaired) for one, target in zip(lines.pairings, targets, strict=True) if not target.partial
        )
        return -extra, len({line.document for line in found(lines)})

    best = max(whole, key=merit)
    layouts = dict.fromkeys(reader.shared.lines[pair.fragment][1].headers for pair in best.pairs)
    common = [header for header in next(iter(layouts)) if header and all(header in layout for layout in layouts)]
    # A layout that lacks the header may have one of the others.
    while len(best.step.anchors) < _MOST_HEADERS and merit(best)[1] < len({one.document for one in unlabelled if one}):
        known = [one.text for one in best.step.anchors]
        wider = (_paired(context, header_step(best.step.unit, [*known, more]), targets) for more in common[:20])
        if (widest := max([best, *(one for one in wider if len(one.pairs) == total)], key=merit)) is best:
            break
        best = widest
    best.headers = headers_of_fields(context, group, best.pairs)
    if len({header for own in best.headers.values() for header in own}) < 2:
        return None
    add_unlabelled_headers(context, best.headers, best.pairs, found(best))
    return best


def _cells(context: Context, line: Fragment) -> list[_Cell]:
    table, found = context.reader.shared.lines[line]
    pairs = zip(found.headers, found.cells, strict=False)
    return [_Cell(text, line.at(table.start + at[0], table.start + at[1])) for text, at in pairs if text and at]


def _paired(context: Context, step: Step, targets: list[ListTarget]) -> Lines:
    def parts(line: Fragment) -> list[Fragment]:
        return [cell.content for cell in _cells(context, line)]

    split = context.reader.of(step).split
    return Lines(step, [pair_items(context.reader, one.items, split(one.fragment), parts) for one in targets])


def _telling_headers(context: Context, targets: list[ListTarget]) -> list[tuple[Unit, str]]:
    """The headers above and before the first items' values, from those that most lists have."""
    counts = Counter(found for one in targets[:20] for found in dict.fromkeys(_headers_of(one.fragment, one.items[0])))
    values = {value for some in context.values.values() for value in some}
    telling = [found for found, _ in counts.most_common() if found[1] not in values]
    return [
        found
        for unit in (Unit.ROW, Unit.COLUMN)
        for found in [one for one in telling if one[0] is unit][:_HEADERS_TRIED]
    ]


def _headers_of(fragment: Fragment, item: Item) -> Iterator[tuple[Unit, str]]:
    document = fragment.document
    for value in dict.fromkeys([rarest(fragment, item.values[:6]), *item.values[:6]]):
        for holder in (place.element for place in occurrences(fragment, value, 4)):
            for cell in islice((one for one in (holder.lineage() if holder else ()) if one.tag in CELLS), 2):
                above, before = document.cell_above(cell), document.cell_before(cell)
                for unit, header in ((Unit.ROW, above), (Unit.COLUMN, before)):
                    is_near = header and header.start >= fragment.start and header.end - header.start < 20 * MAX_HEADER
                    text = visible_text(document.content(header).source) if header and is_near else ""
                    if 0 < len(text) <= MAX_HEADER and any(map(str.isalpha, text)):
                        yield unit, text


def value_at(fields: Any, path: FieldPath) -> Any:
    for name in path:
        fields = (fields or {}).get(name)
    return fields


def _units(group: Field, path: FieldPath = ()) -> Iterator[FieldPath]:
    for member in group.children:
        own = (*path, member.name)
        yield from _units(member, own) if member.children and not member.repeats else (own,)


def headers_of_fields(context: Context, group: Field, pairs: list[Pair]) -> Headers:
    """In each layout a field has one header. A cell that is just the value counts twice."""
    layouts: dict[tuple[str, ...], list[Pair]] = {}
    for pair in pairs:
        layouts.setdefault(context.reader.shared.lines[pair.fragment][1].headers, []).append(pair)
    headers: Headers = {}
    for path in _units(group):
        for layout in layouts.values():
            votes: Counter[str] = Counter()
            for line, item in spread([pair for pair in layout if value_at(pair.item.fields, path)], _LINES_VOTING):
                values = [value for _, value in leaves(value_at(item.fields, path))]
                for header, content in _cells(context, line):
                    if all(occurrences(content, value, 1) for value in values):
                        votes[header] += 1 + (context.reader.squeezed(content) == squeeze(values[0]))
            if votes:
                own = headers.setdefault(path, [])
                best = max(votes, key=lambda header: (votes[header], header in own, _likeness(context, path, header)))
                own += [best] * (best not in own)
    return headers


def _is_named(context: Context, path: FieldPath, header: str) -> bool:
    return any(is_spelling_of(header, name) for name in (" ".join(path), *context.keywords.get(path[-1], ())))


def _likeness(context: Context, path: FieldPath, header: str) -> tuple[bool, float]:
    names = " ".join(word for name in path for word in (name, *context.keywords.get(name, ())))
    return _is_named(context, path, header), resemblance(header, names)


def add_unlabelled_headers(context: Context, headers: Headers, pairs: list[Pair], unlabelled: list[Fragment]) -> None:
    """Where a layout lacks a field's headers, take one that no label shows, if it is the only one to say the same."""
    shared = context.reader.shared
    labelled = {header for pair in pairs for header in shared.lines[pair.fragment][1].headers}
    for layout in dict.fromkeys(shared.lines[line][1].headers for line in unlabelled):
        for path, own in headers.items():
            taken = labelled.union(*headers.values())
            new = [header for header in layout if header and header not in taken] if set(own).isdisjoint(layout) else []
            named = [header for header in new if _is_named(context, path, header)]
            alike = named or [header for header in new if any(is_wording_of(header, known) for known in own)]
            own += alike if len(alike) == 1 else []
