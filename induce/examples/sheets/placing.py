"""Choosing each row's page among those that hold its values."""

from collections import Counter
from collections.abc import Callable, Iterator

from induce.examples.sheets.columns import Column
from induce.examples.sheets.fits import Fit, Standing
from induce.examples.sheets.index import Index
from induce.examples.sheets.lookup import Lookup
from induce.examples.sheets.tables import Row

_PAGES_COMPARED = 24
# After this many, a page is opened only if its words let it equal the best so far.
_PAGES_ALWAYS_COMPARED = 3
_PAGES_NAMED = 3
# A shorter value may stand on a page by chance.
_TELLING_LENGTH = 6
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


def placed(options: dict[Row, list[Fit]], columns: list[Column], fault: Callable[[str], object]) -> list[Fit]:
    """A fit for each row that has one. `fault` is told of the others."""
    tied = {row: fits if row.page else _best(fits) for row, fits in options.items()}
    support = Counter(setting for fits in tied.values() for setting in set().union(*(fit.settings for fit in fits)))
    rows_on = Counter(fit.page.name for fits in tied.values() for fit in fits)

    def agreement(fit: Fit) -> int:
        """How many other rows have their values where it has its own."""
        most: dict[tuple[Column, bool], int] = {}
        for column, setting in fit.settings:
            key = column, setting.endswith(">")
            most[key] = max(most.get(key, 0), support[column, setting] - 1)
        return sum(most.values())

    chosen = []
    for row, fits in tied.items():
        if len(fits) > 1:
            fits = _highest(fits, lambda fit: (agreement(fit), rows_on[fit.page.name] if fit.list_around else 0))
        if not fits or not fits[0].is_fair:
            fault(unplaced(row, max(options[row], key=lambda fit: fit.score, default=None)))
        elif all(_teach_alike(fits[0], other, columns) for other in fits[1:]):
            chosen.append(fits[0])
        else:
            names = ", ".join(sorted(fit.page.name for fit in fits)[:_PAGES_NAMED])
            fault(
                f"{row.origin}: fits several pages equally ({names}), and is left out."
                " Name its page in a column called 'page'."
            )
    return list(_without_mentions(chosen, fault))


def unplaced(row: Row, nearest: Fit | None = None) -> str:
    missing = next((cell.text[:60] for _, cell, share, _ in nearest.cells if share < 1), "") if nearest else ""
    if row.page:
        return f"{row.origin}: its values, such as {missing!r}, are not on {row.page}, so it is left out. Check both."
    near = f" The nearest, {nearest.page.name}, lacks {missing!r}." if nearest and nearest.score and missing else ""
    return f"{row.origin}: fits no page, and is left out.{near} Add its page, or type its values as the page has them."


def _highest(fits: list[Fit], key: Callable[[Fit], tuple[object, ...]]) -> list[Fit]:
    top = max(map(key, fits), default=None)  # type: ignore[type-var]
    return [fit for fit in fits if key(fit) == top]


def _best(fits: list[Fit]) -> list[Fit]:
    fullest = _highest([fit for fit in fits if fit.is_fair], lambda fit: (round(fit.score, 2),))
    return _highest(fullest, lambda fit: fit.rank) if len(fullest) > 1 else fullest


def _teach_alike(one: Fit, other: Fit, columns: list[Column]) -> bool:
    """Whether either will do. An empty cell says that its page lacks the field, which the other page may have."""
    if one.list_around and other.list_around:
        return one.list_around.own.text == other.list_around.own.text
    is_full = {column for column, _, share, _ in one.cells if share == 1} == set(columns)
    return (is_full and one.settings == other.settings) or one.page.spellings.text == other.page.spellings.text


def _without_mentions(fits: list[Fit], fault: Callable[[str], object]) -> Iterator[Fit]:
    """Where most rows have a page to themselves, one that stands in a list or on another's page has lost its own."""
    if all(fit.row.page for fit in fits):
        yield from fits
        return
    rows_on = Counter(fit.page.name for fit in fits)
    alone = [fit for fit in fits if rows_on[fit.page.name] == 1 and fit.rank[0] is Standing.ALONE]
    if 2 * len({fit.page.name for fit in alone}) <= len(rows_on) or len(alone) < 2:
        yield from fits
        return
    owners = {fit.page.name: fit for fit in sorted(fits, key=lambda fit: (fit.score == len(fit.cells), fit.rank))}
    headings = Counter(column for fit in alone for column in fit.headed)
    subjects = [column for column, count in headings.items() if count >= max(2, 0.75 * len(alone))]
    settings = Counter(setting for fit in alone for setting in fit.settings)
    for fit in fits:
        shared = {column for column, setting in fit.settings if settings[column, setting] > (fit in alone)}
        sought = [column for column in subjects if column in fit.places]
        is_unheaded = bool(sought) and not set(sought) & set(fit.headed)
        is_elsewhere = fit.rank[0] is Standing.LISTED and 2 * len(shared) <= len(fit.places)
        if fit.row.page or (owners[fit.page.name] is fit and not is_unheaded and not is_elsewhere):
            yield fit
        else:
            fault(
                f"{fit.row.origin}: is only mentioned on {fit.page.name}, while the other rows have pages of their"
                " own, so it is left out. Add its page, or name that one in a column called 'page'."
            )
