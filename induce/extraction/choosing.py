"""A folder of wrappers, of which each page gets the one that fits it."""

from dataclasses import replace
from pathlib import Path

from induce.drift.observing import marks_in, marks_lost
from induce.errors import WrapperError
from induce.files import StrPath
from induce.pages import Page
from induce.patml import Wrapper
from induce.records import by_field
from induce.schema import Field

_FITS = 0.5


def load_wrappers(path: StrPath) -> list[Wrapper]:
    if not Path(path).is_dir():
        return [Wrapper.load(path)]
    paths = sorted(one for one in Path(path).rglob("*") if one.suffix.lower() == ".patml" and one.name[0] != ".")
    if not paths:
        raise WrapperError(f"{path}: holds no .patml file. Give a wrapper, or a folder of them, before the pages.")
    return list(map(Wrapper.load, paths))


def best_fit(wrappers: list[Wrapper], page: Page) -> tuple[Wrapper | None, float]:
    """Of the wrappers that find records, the one whose template the page has most of, and that share."""
    found = [(wrapper, len(by_field(wrapper.run(page).records))) for wrapper in wrappers]
    marks = marks_in(page.source) if any(count for _, count in found) else set()

    def fit(wrapper: Wrapper) -> float:
        return 1 - marks_lost(marks, wrapper.profile) if wrapper.profile and wrapper.profile.marks else 0.75

    fitting = [
        (fit(wrapper), count, at) for at, (wrapper, count) in enumerate(found) if count and fit(wrapper) >= _FITS
    ]
    share, _, at = max(fitting, key=lambda entry: entry[:2], default=(0.0, 0, -1))
    return wrappers[at] if fitting else None, share


def united(fields: list[Field]) -> Field:
    """One field with all that several fields of its name hold."""
    members: dict[str, list[Field]] = {}
    for field in fields:
        for child in field.children:
            members.setdefault(child.name, []).append(child)
    if len({bool(field.children) for field in fields}) > 1:
        raise WrapperError(f"'{fields[0].name}' is a group in one wrapper and a value in another. Rename one.")
    children = tuple(map(united, members.values()))
    return replace(fields[0], children=children, repeats=any(field.repeats for field in fields))
