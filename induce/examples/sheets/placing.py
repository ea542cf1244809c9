"""Choosing each row's page among those that hold its values."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from induce.examples.sheets.columns import Column
from induce.examples.sheets.fits import Fit, Setting, Standing
from induce.examples.sheets.index import Index
from induce.examples.sheets.lookup import Lookup
from induce.examples.sheets.tables import Row

_PAGES_COMPARED = 24
# After this many, a page is opened only if its words let it equal the best so far.
_PAGES_ALWAYS_COMPARED = 3
_PAGES_NAMED = 3
# A shorter value may stand on a page by chance.
_TELLING_LENGTH = 6
_NEARLY_ALL = 0.75
_ROUNDING = 0.01


def fits_of(row: Row, columns: list[Column], index: Index, opened: Callable[[str], Lookup | None]) -> list[Fit]:
    fits: list[Fit] = []
    for name, most in index.candidates([cell for _, cell in row.cells(columns)], _PAGES_COMPARED):
        best = max((fit.score for fit in fits), default=0)
        if most < best - (1 if len(fits) < _PAGES_ALWAYS_COMPARED else 0) - _ROUNDING:
            break
        fits += [Fit(row, page, columns) for page in [opened(name)] if page]
    return fits


def notes_among(columns: list[Column], best: list[Fit]) -> list[Column]:
    """The columns whose values are not from the pages. `best` has each row's best fit."""
    notes = []
    for column in columns:
        own = [(cell.text, share > 0.5) for fit in best for one, cell, share, _ in fit.cells if one is column]
        found = [text for text, is_found in own if is_found]
        # Where few rows have their pages here, every column is mostly missing.
        telling = {text for text in found if len(text) >= _TELLING_LENGTH and any(map(str.isalpha, text))}
        is_count = len(own) > 2 and [text for text, _ in own] == [str(at) for at in range(1, len(own) + 1)]
        if (2 * len(found) < len(own) and len(telling) < 2) or (is_count and len(found) < len(own)):
            notes.append(column)
    return notes


def placed(options: dict[Row, list[Fit]], fault: Callable[[str], object]) -> list[Fit]:
    """A fit for each row that has one. `fault` is told of the others."""
    fullest = {row: _highest([one for one in fits if one.is_fair], _fullness) for row, fits in options.items()}
    tied = {row: _highest(fits, lambda fit: fit.rank) for row, fits in fullest.items()}
    has_own_pages = not all(row.page for row in options) and _have_own_pages(tied)
    if not has_own_pages:
        # Rows that were copied from a list come several from a page.
        rows_on = Counter(fit.page.name for fits in fullest.values() for fit in fits)
        tied = {
            row: _highest(fits, lambda fit: (fit.rank[0] is not Standing.SCATTERED, rows_on[fit.page.name], fit.rank))
            for row, fits in fullest.items()
        }
    support = Counter(setting for fits in tied.values() for setting in set().union(*(fit.settings for fit in fits)))

    def agreement(fit: Fit) -> int:
        """How many other rows have their values where it has its own."""
        most: Counter[tuple[Column, bool]] = Counter()
        for one in fit.settings:
            most[one.column, one.is_caption] = max(most[one.column, one.is_caption], support[one] - 1)
        return most.total()

    chosen = []
    for row, fits in tied.items():
        if not fits:
            fault(unplaced(row, max(options[row], key=_fullness, default=None)))
            continue
        first, *others = sorted(_highest(fits, agreement), key=lambda fit: fit.page.name)
        rivals = [one for one in others if not _is_copy(one, first)]
        is_usable = all(_teach_alike(first, one, support) for one in rivals)
        if rivals:
            names = ", ".join(fit.page.name for fit in (first, *rivals[: _PAGES_NAMED - 1]))
            outcome = "which show it alike, so the first is used" if is_usable else "and is left out"
            fault(f"{row.origin}: fits several pages equally ({names}), {outcome}. Name its page in a column 'page'.")
        chosen += [first] * is_usable
    return list(_without_mentions(chosen, fault)) if has_own_pages else chosen


def unplaced(row: Row, nearest: Fit | None = None) -> str:
    missing = next((cell.text[:60] for _, cell, share, _ in nearest.cells if share < 1), "") if nearest else ""
    if row.page and not nearest:
        return f"{row.origin}: its page {row.page} cannot be read, so it is left out. Save the page again."
    if row.page:
        return f"{row.origin}: its values, such as {missing!r}, are not on {row.page}, so it is left out. Check both."
    near = f" The nearest, {nearest.page.name}, lacks {missing!r}." if nearest and nearest.score and missing else ""
    return f"{row.origin}: fits no page, and is left out.{near} Add its page, or type its values as the page has them."


def _highest(fits: list[Fit], key: Callable[[Fit], Any]) -> list[Fit]:
    if len(fits) < 2:
        return fits
    top = max(map(key, fits))
    return [fit for fit in fits if key(fit) == top]


def _fullness(fit: Fit) -> float:
    return round(fit.score, 2)


def _have_own_pages(tied: dict[Row, list[Fit]]) -> bool:
    """Whether most rows have a page that is about them alone."""
    rows_on = Counter(fit.page.name for fits in tied.values() for fit in fits)
    own = [any(rows_on[one.page.name] == 1 and one.rank[0] is Standing.ALONE for one in fits) for fits in tied.values()]
    return 2 * sum(own) >= sum(map(bool, tied.values()))


def _is_copy(one: Fit, other: Fit) -> bool:
    if one.list_around and other.list_around:
        return one.list_around.own.text == other.list_around.own.text
    return one.page.spellings.text == other.page.spellings.text


def _teach_alike(one: Fit, other: Fit, settings: Iterable[Setting]) -> bool:
    """An empty cell says that its page lacks the field, so neither page may have that field's caption alone."""
    captions = {own.text for own in settings if own.is_caption and own.column not in one.places}
    return one.settings == other.settings and all(
        (caption in one.page.spellings.text) == (caption in other.page.spellings.text) for caption in captions
    )


def _without_mentions(fits: list[Fit], fault: Callable[[str], object]) -> Iterator[Fit]:
    """Where most rows have a page to themselves, one that stands in a list or on another's page has lost its own."""
    owners = {fit.page.name: fit for fit in sorted(fits, key=lambda fit: (fit.score == len(fit.cells), fit.rank))}
    alone = [fit for fit in owners.values() if fit.rank[0] is Standing.ALONE]
    headings = Counter(column for fit in alone for column in fit.headed)
    subjects = {column for column, count in headings.items() if count >= max(2, _NEARLY_ALL * len(alone))}
    settings = Counter(setting for fit in alone for setting in fit.settings)
    for fit in fits:
        shared = {one.column for one in fit.settings if settings[one] > (fit in alone)}
        is_unheaded = bool(subjects & fit.places.keys()) and not subjects & set(fit.headed)
        is_elsewhere = fit.rank[0] is Standing.LISTED and 2 * len(shared) <= len(fit.places)
        owner = owners[fit.page.name]
        is_owner = owner.texts == fit.texts
        if fit.row.page or len(alone) < 2 or (is_owner and not is_unheaded and not is_elsewhere):
            yield fit
        else:
            fault(
                f"{fit.row.origin}: is only mentioned on {fit.page.name}, while the other rows have pages of their"
                " own, so it is left out. Add its page, or name that one in a column 'page'."
            )
