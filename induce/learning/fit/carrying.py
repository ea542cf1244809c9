"""Fields that stand once above several items and belong to each of them, as a day's heading does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from induce.examples.locating import occurrences
from induce.learning.context import Context
from induce.learning.fit.excerpts import ITEMS_READ, ListTarget
from induce.learning.fit.items import Pair
from induce.learning.propose.edges import Placed
from induce.learning.propose.elements import naming
from induce.learning.propose.regions import Regions
from induce.learning.sampling import spread
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.records import leaves
from induce.schema import Field

_VALUES_COUNTED = 10
_ELEMENTS_TRIED = 2
_COPIES_TRIED = 3


def carried_fields(group: Field, targets: list[ListTarget]) -> list[Field]:
    """The fields whose values mostly stand less often on their page than the items that have them."""

    def is_carried(member: Field) -> bool:
        scarce = []
        for fragment, items, _ in targets[:_VALUES_COUNTED]:
            counts = Counter(value for item in items[:ITEMS_READ] for _, value in leaves(item.fields.get(member.name)))
            repeated = [(value, count) for value, count in counts.most_common(_VALUES_COUNTED) if count > 1]
            scarce += [0 < len(occurrences(fragment, str(value), count)) < count for value, count in repeated]
        return 2 * sum(scarce) > len(scarce)

    carried = [member for member in group.children if not member.repeats and is_carried(member)]
    return carried if len(carried) < len(group.children) else []


def fit_carry(context: Context, name: str, pairs: list[Pair]) -> Step | None:
    """The step that leads most items to a part above them that holds their value."""
    reader = context.reader
    wanted = [(item, [value for _, value in leaves(one.carried.get(name))]) for item, one in spread(pairs, ITEMS_READ)]
    first, values = next(((item, values) for item, values in wanted if values), (None, []))

    def merit(step: Step) -> tuple[int, float]:
        texts = (reader.squeezed(reader.of(step)[item]) for item, _ in wanted)
        found = list(zip(texts, (values for _, values in wanted), strict=True))
        right = sum(all(squeeze(one) in text for one in values) if values else not text for text, values in found)
        return right, -step.cost - sum(bool(values) and text != squeeze(values[0]) for text, values in found) / len(
            found
        )

    places = occurrences(first.at(0, first.start), values[0])[-_COPIES_TRIED:] if first else []
    steps = [step for place in reversed(places) if first for step in _steps(context, place, first)]
    best = max((replace(step, move=Move.CARRY, carries=True) for step in steps), key=merit, default=None)
    return best if best and 2 * merit(best)[0] > len(wanted) else None


def _steps(context: Context, place: Fragment, item: Fragment) -> Iterator[Step]:
    page, holder = place.document.whole, place.element
    for element in islice(holder.lineage() if holder else (), _ELEMENTS_TRIED):
        if element.end <= item.start:
            yield from naming(page, element, Move.CARRY, whole=place.is_in_tag)
    steps = Regions(context, [Placed(page, place)]).within(page, with_limits=False)
    yield from (step for step in steps if step.closing and step.anchors[0].is_worded)
