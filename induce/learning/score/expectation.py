"""The F1 that rules can be expected to have, from the chance that each thing which they read is right."""

from collections.abc import Hashable, Sequence

# Rules that read one copy of the examples are hardly independent, so n of them have n to this power of a vote together.
INDEPENDENCE = 0.2
# The examples count as so many pages that every rule gets right, so that a few odd pages cannot buy a complicated rule.
_PRIOR_PAGES = 6


def of_values(odds: list[list[float]], answers: Sequence[Sequence[Hashable]]) -> list[float]:
    """Each rule has a row, with odds of zero where it reads nothing. At most one answer in a column is right."""
    right = [0.0] * len(odds)
    true = 0.0
    for column, given in zip(zip(*odds, strict=True), zip(*answers, strict=True), strict=True):
        best = max(column)
        favourite = given[column.index(best)]
        second = max((own for own, answer in zip(column, given, strict=True) if answer != favourite), default=0)
        true += best / (1 + best)
        for row, (own, answer) in enumerate(zip(column, given, strict=True)):
            right[row] += own / (1 + own + (second if answer == favourite else best))
    counts = (len(row) - row.count(0) for row in odds)
    return [(2 * hits + _PRIOR_PAGES) / (n + true + _PRIOR_PAGES) for hits, n in zip(right, counts, strict=True)]


def of_splits(likely: list[list[float]], counts: list[int], witnesses: list[bool]) -> list[float]:
    """Each split has a row, with how many of its parts are likely items in each list, and a count of all its parts."""
    true = sum(
        map(max, zip(*(row for row, testifies in zip(likely, witnesses, strict=True) if testifies), strict=True))
    )
    return [(2 * min(sum(row), true) + 1) / (count + true + 1) for row, count in zip(likely, counts, strict=True)]
