"""A folder of wrappers, of which each page gets the one that fits it."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from induce.doubts.panel import marks_lost
from induce.errors import WrapperError
from induce.files import StrPath
from induce.pages import Page
from induce.pages.marks import marks_in
from induce.patml import Extraction, Wrapper
from induce.patml.profile import Profile
from induce.patml.runtime.program import stopped_in
from induce.records import by_field
from induce.schema import Field

_FITS = 0.5
_WITHOUT_A_PROFILE = 0.75


def load_wrappers(path: StrPath) -> list[Wrapper]:
    if not Path(path).is_dir():
        return [Wrapper.load(path)]
    paths = sorted(one for one in Path(path).rglob("*") if one.suffix.lower() == ".patml" and one.name[0] != ".")
    if not paths:
        raise WrapperError(f"{path}: holds no .patml file. Give a wrapper, or a folder of them, before the pages.")
    return list(map(Wrapper.load, paths))


class Fitting(NamedTuple):
    wrapper: Wrapper
    extraction: Extraction
    share: float
    """How much of the wrapper's template the page has."""


def best_fit(wrappers: list[Wrapper], page: Page) -> Fitting | None:
    """Of the wrappers that find records, the one whose template the page has most of.

    A wrapper that was stopped may have found nothing for that reason alone, so it counts too.
    """
    found = [(wrapper, own) for wrapper in wrappers if (own := wrapper.program.run(page)).records or stopped_in(own)]
    marks = marks_in(page.source) if found else set()

    def share(profile: Profile | None) -> float:
        return 1 - marks_lost(marks, profile) if profile and profile.marks else _WITHOUT_A_PROFILE

    fittings = [Fitting(wrapper, extraction, share(wrapper.profile)) for wrapper, extraction in found]
    best = max(fittings, key=lambda one: (one.share, len(by_field(one.extraction.records))), default=None)
    return best if best and best.share >= _FITS else None


def united(fields: list[Field]) -> Field:
    """One field with all that several fields of its name hold."""
    members: dict[str, list[Field]] = {}
    for field in fields:
        for child in field.children:
            members.setdefault(child.name, []).append(child)
    if len({bool(field.children) for field in fields}) > 1:
        raise WrapperError(f"'{fields[0].name}' is a group in one wrapper and a value in another. Rename one.")
    children = tuple(map(united, members.values()))
    kind = fields[0].type if len({field.type for field in fields}) == 1 else None
    return replace(fields[0], children=children, repeats=any(field.repeats for field in fields), type=kind)
