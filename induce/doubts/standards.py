"""Setting the standard that later pages are held to, from pages whose right records are known."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from induce.doubts.columns import Columns
from induce.doubts.cues import best_cue
from induce.doubts.forms import forms_of
from induce.doubts.panel import Panel
from induce.pages import Page
from induce.pages.text import squeeze
from induce.patml import Wrapper
from induce.patml.profile import Profile, SecondOpinion, Standard
from induce.records import Located, Record, by_field, map_values
from induce.schema import Field


class Known(NamedTuple):
    """A page with its right records, or with some of them."""

    page: Page
    records: list[Record]
    partial: bool = False


class Beliefs(NamedTuple):
    """What the learner thought of its rules."""

    chances: Mapping[str, float]
    """By dotted field."""
    opinions: tuple[SecondOpinion, ...]


def with_standards(
    wrapper: Wrapper,
    profile: Profile,
    read: list[tuple[Page, list[Record]]],
    known: Sequence[Known],
    beliefs: Beliefs,
    record: Field,
) -> Profile:
    """`read` is the profile's pages, with the wrapper's located records. `record` has the fields without a rule too."""
    right = [Columns.of(map_values(one.records, str), record) for one in known]
    ours = [by_field(wrapper.run(one.page).records) for one in known]
    located = [(page.source, by_field(records)) for page, records in read if records]
    ruled = {field.name for field in profile.fields}
    standards = []
    for name in right[0].values if right else ():
        standard = _standard(name, right)
        if standard.values or name in ruled:
            cases = zip(known, right, ours, strict=True)
            missed = sum(_differ(own.get(name, []), its.values[name], one.partial) for one, its, own in cases)
            places = [(source, [v for v in fields.get(name, ()) if isinstance(v, Located)]) for source, fields in located]
            chance = round(beliefs.chances.get(name, 0.0), 3)
            forms = Counter(form for _, values in places for form in forms_of(values) - {*standard.forms})
            met = {form: pages for form, pages in sorted(forms.items()) if pages > 1}
            standards.append(replace(standard, met=met, cue=best_cue(places), missed=missed, chance=chance))
    opinions = (_where_it_agrees(opinion, known, ours) for opinion in beliefs.opinions)
    profile = replace(profile, standards=tuple(standards), opinions=tuple(one for one in opinions if one.trust))

    panel = Panel(replace(wrapper, profile=profile))
    shown = [panel.signs(page, map_values(records, str))[1] for page, records in read if records]

    def counted(standard: Standard) -> Standard:
        keys = Counter(sign.key for signs in shown for sign in signs.get(standard.name, ()))
        return replace(standard, signs=dict(sorted(keys.items())))

    return replace(profile, standards=tuple(map(counted, standards)))


def _standard(name: str, right: list[Columns]) -> Standard:
    values = [value for page in right for value in page.values[name]]
    return Standard(
        name,
        pages=sum(bool(page.values[name]) for page in right),
        values=len(values),
        holders=sum(page.holders[name] for page in right),
        lacking=sum(page.lacking[name] for page in right),
        shortest=min(map(len, values), default=0),
        longest=max(map(len, values), default=0),
        forms=tuple(sorted(forms_of(values))),
        equals=tuple(sorted({other for page in right for other in page.shared.get(name, ())})),
    )


def _differ(found: list[str], wanted: list[str], partial: bool = False) -> bool:
    got, right = Counter(map(squeeze, found)), Counter(map(squeeze, wanted))
    return bool(right - got) if partial else got != right


def _where_it_agrees(opinion: SecondOpinion, known: Sequence[Known], ours: list[dict[str, list[str]]]) -> SecondOpinion:
    """A rival was tried on its own. In a tree with other rivals it may fail the labels, and then says nothing."""
    wrapper = Wrapper(opinion.nodes)
    pairs = [(by_field(wrapper.run(one.page).records), own) for one, own in zip(known, ours, strict=True)]
    failing = {name for name in opinion.trust for a, b in pairs if _differ(a.get(name, []), b.get(name, []))}
    return replace(opinion, trust={name: trust for name, trust in opinion.trust.items() if name not in failing})
