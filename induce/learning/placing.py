"""Finding where labelled values stand on their pages, choosing among a value's occurrences by its neighbours."""

from collections import Counter
from itertools import product
from typing import Any, NamedTuple

from induce.learning.cases import Case, Label, Lesson, Neighbour, likeness
from induce.learning.document import Part, holds, squeeze
from induce.learning.study import Study
from induce.pages import Span
from induce.records import leaves
from induce.schema import FieldPath

_VALUES_PLACED = 12


def occurrences(part: Part, value: str, limit: int = 60) -> list[Span]:
    """Where a value stands in a part: the place that was marked first, then the others in order."""
    document, start, end = part
    marked = [value.span] if isinstance(value, Label) and holds(part, value.span) else []
    if marked and document.in_tag(*marked[0]):
        return marked
    found = document.find(value, start, end, limit, whole=True)
    found = found or document.find_attribute(value, start, end) or document.find(value, start, end, limit, whole=False)
    return marked + [span for span in found if not marked or span[1] <= marked[0][0] or marked[0][1] <= span[0]]


def value_case(part: Part, values: list[str]) -> Case | None:
    """The case for a rule that may yield any of some values. None if the part does not hold them."""
    places = tuple(span for value in values for span in occurrences(part, value))
    if values and not places:
        return None
    marked = next((value.span for value in values if isinstance(value, Label) and value.span in places), None)
    return Case(part, places, frozenset(map(squeeze, values)), marked)


def neighbours(study: Study, lessons: list[Lesson], name: str) -> tuple[Neighbour, ...]:
    """The values that stand next to a field's values with no more than a mark or a short word between."""
    found = []
    for lesson in [lesson for lesson in lessons if isinstance(lesson.fields.get(name), str)][:20]:
        document = lesson.part[0]
        own = occurrences(lesson.part, lesson.fields[name], 4)
        for other, value in lesson.fields.items():
            spans = occurrences(lesson.part, value, 4) if other != name and isinstance(value, str) else []
            for one, two in product(own, spans):
                start, end = min(one[1], two[1]), max(one[0], two[0])
                if 0 <= end - start < 300 and len(study.site.squeezed((document, start, end))) <= 3:
                    found.append(Neighbour(other, (document, *two), two < one))
    return tuple(found)


def _distance(one: Span, other: Span) -> int:
    # A value follows the one that leads its record more often than it precedes it.
    return other[0] - one[1] if other[0] >= one[1] else 2 * (one[0] - other[1]) if other[1] <= one[0] else 10**6


def extent(part: Part, lead: Span, others: list[str]) -> Span:
    """The span of a leading value together with the nearest occurrence of each other value."""
    start, end = lead
    for value in others if len(others) <= _VALUES_PLACED else others[: _VALUES_PLACED - 3] + others[-3:]:
        if found := occurrences(part, value):
            marked = isinstance(value, Label) and found[0] == value.span
            nearest = found[0] if marked else min(found, key=lambda span: _distance(lead, span))
            start, end = min(start, nearest[0]), max(end, nearest[1])
    return start, end


def group_case(part: Part, group: dict[str, Any] | None) -> Case | None:
    """The case for a region that holds all of a group's values."""
    values = [value for _, value in leaves(group)]
    if not values:
        return Case(part)
    lead = min(values, key=lambda value: len(occurrences(part, value)) or 10**6)
    others = list(values)
    others.remove(lead)
    extents = dict.fromkeys(extent(part, span, others) for span in occurrences(part, lead))
    marked = next(iter(extents), None) if isinstance(lead, Label) else None
    return Case(part, tuple(extents), marked=marked) if extents else None


class Item(NamedTuple):
    """Where one item of a list stands."""

    lead: Span
    extent: Span


def lead_path(items: list[Any]) -> FieldPath:
    """The field by which items are found: one that most of them have once, with values that tell them apart."""
    single: dict[FieldPath, list[str]] = {}
    for item in items:
        counts = Counter(path for path, _ in leaves(item))
        for path, value in leaves(item):
            single.setdefault(path, []).extend([value] if counts[path] == 1 else [])
    return max(single, key=lambda path: (len(single[path]), -len(path), round(3 * len(set(single[path])) / len(items))))


def lead_value(item: Any, path: FieldPath) -> str:
    values = list(leaves(item))
    return next((value for its_path, value in values if its_path == path), values[0][1])


def place_items(study: Study, part: Part, items: list[Any], path: FieldPath, model: Part) -> list[Item]:
    """Place a list's items in order, each at the occurrence of its leading value that is most like a model."""
    document, start, end = part
    traits = study.traits.of(model)
    leads: list[tuple[Span, Any]] = []
    for item in items:
        value = lead_value(item, path)
        at = leads[-1][0][1] if leads else start
        found = occurrences((document, at, end), value, 6 if leads else 30) or occurrences(part, value)
        if not leads and model[0] is document and model[1:] in found:
            found = [model[1:]]
        if len(found) > 1:
            found = [max(found, key=lambda span: likeness(traits, study.traits.of((document, span[0], span[1]))))]
        leads += [(span, item) for span in found]
    leads.sort(key=lambda entry: entry[0])
    placed: list[Item] = []
    for index, (lead, item) in enumerate(leads):
        floor = min(placed[-1].extent[1], lead[0]) if placed else start
        ceiling = max(leads[index + 1][0][0], lead[1]) if index + 1 < len(leads) else end
        others = [value for _, value in leaves(item)]
        others.remove(lead_value(item, path))
        placed.append(Item(lead, extent((document, floor, ceiling), lead, others)))
    return placed
