"""Choosing among a value's copies on its page. A search starts from one of them, the seed."""

from induce.learning.score.names import resemblance
from induce.learning.score.traits import Describer, likeness
from induce.learning.targets import Target
from induce.pages.document import Fragment
from induce.pages.dom import attributes

_TARGETS_COMPARED = 5


def counterpart(describer: Describer, seed: Fragment, is_marked: bool, target: Target) -> Fragment | None:
    """The place in a target that is most like the seed."""
    if len(target.places) < 2:
        return next(iter(target.places), None)
    if is_marked and target.marked:
        return target.marked
    return max(target.places, key=lambda place: likeness(describer.traits(seed), describer.traits(place)))


def seeds(describer: Describer, targets: list[Target], name: str, count: int) -> list[Fragment]:
    """The first target's places: the marked one, then the most prominent with the best counterparts in the others.

    An attribute is searched from only if a reader sees no copy, and JSON never is.
    """
    first, *others = targets[: 1 + _TARGETS_COMPARED]
    places = [one for one in first.places if one == first.marked or not one.is_in_tag] or list(first.places)
    if len(places := [one for one in places if not one.json]) < 2:
        return places

    def support(seed: Fragment) -> float:
        traits = describer.traits(seed)
        alike = [
            max(likeness(traits, describer.traits(one)) for one in other.places) for other in others if other.places
        ]
        holder = seed.element
        found = attributes(seed.document.source, holder.start, holder.inner_start) if holder else []
        named = max((resemblance(one.value, name) for one in found if one.name in ("class", "id")), default=0.0)
        prominence = 2 * ("h1" in describer.path(holder).tags[:3]) + 2 * bool(named) + 3 * named
        return sum(alike) / max(1, len(alike)) + traits.whole_start + traits.whole_end + prominence

    return sorted(places, key=lambda seed: (seed == first.marked, support(seed)), reverse=True)[:count]
