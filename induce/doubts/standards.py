"""Setting the standard that later pages are held to, from pages whose right records are known."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest, nsmallest
from itertools import chain
from typing import NamedTuple

from induce.doubts.captions import caption_slots, captions_in
from induce.doubts.columns import Columns, differences
from induce.doubts.cues import best_cue
from induce.doubts.forms import forms_of
from induce.doubts.neighbours import is_misleading, neighbours_of
from induce.doubts.panel import FEW_PAGES, Panel
from induce.pages import Page
from induce.patml import Wrapper, located_records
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
    wrapper: Wrapper, read: list[tuple[Page, list[Record]]], known: Sequence[Known], beliefs: Beliefs, record: Field
) -> Profile:
    """The wrapper's profile, completed. `read` is its pages with their located records, which stand in for `known`
    if that is empty. `record` also has the fields that have no rule.
    """
    assert wrapper.profile
    filled = [(page, records) for page, records in read if records]
    # Where nobody vouches for the values, one page's oddity must not become the standard.
    witnesses = 1 if known or len(filled) <= FEW_PAGES else 2
    known = known or [Known(page, records) for page, records in filled]
    right = [Columns.of(map_values(one.records, str), record) for one in known]
    spanned = {page.name: records for page, records in read}
    ours = [by_field(spanned.get(one.page.name) or located_records(wrapper.run(one.page, spans=True))) for one in known]
    located = [(page.source, by_field(records)) for page, records in filled]
    standards = []
    for name in right[0].values if right else ():
        standard = _standard(name, right, witnesses)
        if standard.values or wrapper.profile.field(name):
            cases = zip(known, right, ours, strict=True)
            missed = sum(
                max(map(len, differences(own.get(name, []), its.values[name], one.partial))) for one, its, own in cases
            )
            places = [(source, _located(own, name)) for source, own in located]
            chance = round(beliefs.chances.get(name, 0.0), 3)
            near = [neighbours_of(one.page.source, _located(own, name)) for one, own in zip(known, ours, strict=True)]
            beside = _attested(near, witnesses)
            if sum(is_misleading(source, own, frozenset(beside)) for source, own in places) > 1:
                beside = ()
            shown = Counter(one for source, own in places for one in forms_of(own) | neighbours_of(source, own))
            met = {
                one: pages for one, pages in sorted(shown.items()) if pages > 1 and one not in standard.forms + beside
            }
            cue = best_cue(
                places,
                [
                    (one.page.source, own.get(name, []) if one.partial else its.values[name])
                    for one, its, own in zip(known, right, ours, strict=True)
                ],
            )
            standards.append(replace(standard, beside=beside, met=met, cue=cue, missed=missed, chance=chance))
    opinions = (_where_it_agrees(opinion, known, ours, witnesses) for opinion in beliefs.opinions)
    slots = caption_slots([one.cue for one in standards], [source for source, _ in located])
    profile = replace(
        wrapper.profile,
        standards=tuple(standards),
        opinions=tuple(one for one in opinions if one.trust),
        blank=sum(not one.records for one in known),
        slots=slots,
        captions=tuple(sorted({caption for one in known for caption in captions_in(one.page.source, slots)})),
    )

    panel = Panel(replace(wrapper, profile=profile))
    shown = [panel.signs(page, map_values(records, str))[1] for page, records in filled]

    def counted(standard: Standard) -> Standard:
        keys = Counter(sign.key for signs in shown for sign in signs.get(standard.name, ()))
        return replace(standard, signs=dict(sorted(keys.items())))

    return replace(profile, standards=tuple(map(counted, standards)))


def _located(fields: dict[str, list[str]], name: str) -> list[Located]:
    return [value for value in fields.get(name, ()) if isinstance(value, Located)]


def _attested(pages: Iterable[Iterable[str]], witnesses: int) -> tuple[str, ...]:
    return tuple(sorted(one for one, count in Counter(chain.from_iterable(pages)).items() if count >= witnesses))


def _standard(name: str, right: list[Columns], witnesses: int) -> Standard:
    pages = [page.values[name] for page in right if page.values[name]]
    witnesses = min(witnesses, len(pages))
    return Standard(
        name,
        values=sum(map(len, pages)),
        holders=sum(page.holders[name] for page in right),
        lacking=sum(page.lacking[name] for page in right),
        shortest=max(nsmallest(witnesses, (min(map(len, values)) for values in pages)), default=0),
        longest=min(nlargest(witnesses, (max(map(len, values)) for values in pages)), default=0),
        distinct=max(map(len, pages), default=0) if all(len(set(own)) == len(own) for own in pages) else 0,
        forms=_attested(map(forms_of, pages), witnesses),
        equals=tuple(sorted({other for page in right for other in page.shared.get(name, ())})),
    )


def _where_it_agrees(
    opinion: SecondOpinion, known: Sequence[Known], ours: list[dict[str, list[str]]], witnesses: int
) -> SecondOpinion:
    """A rival was tried on its own. Among other rivals, or after a redesign, it may fail, and then says nothing."""
    wrapper = Wrapper(opinion.nodes)
    pairs = [(by_field(wrapper.run(one.page).records), own) for one, own in zip(known, ours, strict=True)]
    failures = Counter(
        name for name in opinion.trust for a, b in pairs if any(differences(a.get(name, []), b.get(name, [])))
    )
    return replace(opinion, trust={name: own for name, own in opinion.trust.items() if failures[name] < witnesses})
