"""The order of a record's fields on its page. A value that stands too far down is often a relative's."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import permutations

from induce.doubts.signs import Sign

LATE = "late"
_STEADY = 0.85
_KEPT = 4

Starts = Mapping[str, int]
"""Where each field's first value seems to stand, on a page with one record."""


def followers(known: list[Starts], site: list[Starts]) -> dict[str, tuple[str, ...]]:
    """For each field, the commonest of those that come after it on every known page and on nearly all others."""

    def pairs(pages: list[Starts]) -> Counter[tuple[str, str]]:
        return Counter((a, b) for starts in pages for a, b in permutations(starts, 2) if starts[a] < starts[b])

    sure, usual = pairs(known), pairs(site)
    found: dict[str, tuple[str, ...]] = {}
    for (first, second), count in sorted(usual.items(), key=lambda entry: (-entry[1], entry[0])):
        if sure[first, second] and not sure[second, first] and count >= _STEADY * (count + usual[second, first]):
            found[first] = (*found.get(first, ()), second)[:_KEPT]
    return found


def late(starts: Starts, before: Mapping[str, tuple[str, ...]]) -> Iterator[tuple[str, Sign]]:
    for name, start in starts.items():
        if passed := [other for other in before[name] if starts.get(other, start) < start]:
            reason = f"it stands after {passed[0]}, and usually stands before it"
            yield name, Sign(LATE, reason, {"passed": min(2, len(passed) - 1)})
