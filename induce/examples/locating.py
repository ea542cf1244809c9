"""Finding where labelled values stand on their pages, choosing among a value's copies by its neighbours."""

from typing import Any

from induce.pages.document import MAX_OCCURRENCES, Fragment
from induce.records import Located, leaves

# A group's extent shows from its first and its last few values.
_FIRST_VALUES, _LAST_VALUES = 9, 3
_OVERLAPPING = 10**6


def marked_place(fragment: Fragment, value: str) -> Fragment | None:
    """The place that a value was marked at, if that lies in a fragment."""
    marked = fragment.at(*value.span) if isinstance(value, Located) else None
    return marked if marked and fragment.holds(marked) else None


def occurrences(fragment: Fragment, value: str, limit: int = MAX_OCCURRENCES) -> list[Fragment]:
    """Where a value stands in a fragment: the place that was marked first, then the others in order."""
    document, start, end = fragment
    marked = marked_place(fragment, value)
    if marked and (limit == 1 or marked.is_in_tag):
        return [marked]
    found = (
        document.find(value, start, end, limit, whole=True)
        or document.find_attribute(value, start, end)
        or document.find_in_scripts(value, start, end, limit)
        or document.find_in_attribute(value, start, end, limit)
        or document.find(value, start, end, limit)
    )
    return [marked, *(other for other in found if not other.overlaps(marked))] if marked else found


def unseen_copies(fragment: Fragment, value: str) -> list[Fragment]:
    """Where a value stands that a reader does not see: as an attribute, or in a script's JSON."""
    document, start, end = fragment
    return document.find_attribute(value, start, end) + document.find_in_scripts(value, start, end)


def distance(lead: Fragment, other: Fragment) -> int:
    """A value follows the one that leads its record more often than it precedes it, so going back costs double."""
    if other.overlaps(lead):
        return _OVERLAPPING
    return other.start - lead.end if other.start >= lead.end else 2 * (lead.start - other.end)


def nearest_occurrence(fragment: Fragment, value: str, lead: Fragment) -> Fragment | None:
    return marked_place(fragment, value) or min(
        occurrences(fragment, value), key=lambda other: distance(lead, other), default=None
    )


def extent(fragment: Fragment, lead: Fragment, others: list[str]) -> Fragment:
    """The span of a leading value together with the nearest occurrence of each other value."""
    some = others[:_FIRST_VALUES] + others[_FIRST_VALUES:][-_LAST_VALUES:]
    places = [lead, *filter(None, (nearest_occurrence(fragment, value, lead) for value in some))]
    return fragment.at(min(place.start for place in places), max(place.end for place in places))


def rarest(fragment: Fragment, values: list[str]) -> str:
    """The value that stands least often in a fragment, and so says best where its group is."""
    return min(values, key=lambda value: len(occurrences(fragment, value)) or MAX_OCCURRENCES + 2)


def group_extents(fragment: Fragment, group: Any) -> tuple[list[Fragment], bool]:
    """Each place where all of a group's values may stand, and whether the first is where they were marked."""
    others = [value for _, value in leaves(group)]
    lead = rarest(fragment, others)
    others.remove(lead)
    extents = dict.fromkeys(extent(fragment, place, others) for place in occurrences(fragment, lead))
    return list(extents), isinstance(lead, Located)
