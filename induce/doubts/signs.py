"""The signs that a field is wrong on a page. Each has a reason in words, and features by which it is weighed."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from string import punctuation
from typing import NamedTuple

from induce.doubts import cues
from induce.doubts.columns import Columns
from induce.doubts.forms import BAR, END, NUMBERS, START, forms_of, kind_of, with_form
from induce.pages.text import squeeze, visible_text
from induce.patml.profile import Dissent, FieldProfile, Standard, Trust

_QUOTED = 40
_VALUES_COMPARED = 20
_STRAY = frozenset({*(START + mark for mark in ",;:.)]" + BAR), *(mark + END for mark in ",;:([" + BAR)})
_EDGES = frozenset(
    form for mark in punctuation + BAR + "–—" if mark not in NUMBERS for form in (START + mark, mark + END)
)


class Sign(NamedTuple):
    kind: str
    """Names the weights of its features."""
    detail: str
    """Signs of one kind and detail are taken to have one cause."""
    reason: str
    features: dict[str, float]
    extent: int = 1
    """How many values it concerns."""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.detail}" if self.detail else self.kind


def quoted(value: str) -> str:
    half = _QUOTED // 2
    return f'"{value}"' if len(value) <= _QUOTED else f'"{value[:half]}…{value[-half:]}"'


def log_odds(some: float, others: float) -> float:
    return math.log((some + 0.5) / (max(0, others) + 0.5))


@dataclass
class Witness:
    """Looks for the signs of one field, as far as what is known of it allows."""

    name: str
    profile: FieldProfile | None
    standard: Standard | None
    pages_with_records: int
    others: dict[str, frozenset[str]]
    """The forms of the other fields."""

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(self.standard.forms if self.standard else ())

    def signs(self, columns: Columns, source: str) -> list[Sign]:
        values = columns.values[self.name]
        found = [*self._absence(columns), *self._cued(values, source, columns)]
        return [*found, *self._oddness(values), *self._sizes(values), *self._sharing(columns)] if values else found

    def _surprises(self, forms: set[str]) -> dict[str, float]:
        """For each form that no known value has, from near 0 if most of the site's pages show it to 1 if none does."""
        met = self.standard.met if self.standard else {}
        # A page that the profile saw must not vouch for itself.
        return {form: max(1, met.get(form, 0)) ** -0.5 for form in sorted(forms - self.forms)}

    def _oddness(self, values: list[str]) -> Iterator[Sign]:
        if self.profile and self.profile.kinds:
            kinds = set(self.profile.kinds)
            kinds |= {"number", "mixed"} if kinds < {"number", "mixed"} else set()
            if odd := [value for value in values if kind_of(value) not in kinds]:
                yield Sign("kind", "", f"{quoted(odd[0])} is unlike the field's known values", {}, len(odd))
        forms = forms_of(values)
        if forms <= self.forms:
            return
        surprises = self._surprises(forms)
        if stray := _STRAY.intersection(surprises):
            odd = with_form(values, min(stray))
            features: dict[str, float] = {
                "separator": any(set(form) & {",", ";", BAR} for form in stray),
                "known": bool(self.forms),
            }
            yield Sign("stray", "", f"{quoted(odd[0])} has a stray mark at its edge", features, len(odd))
        elif self.forms:
            form = max(surprises, key=lambda form: (form in _EDGES, surprises[form]))
            odd = with_form(values, form)
            own = forms_of(odd[:1])
            alike = next((name for name, known in self.others.items() if own <= known), None)
            reason = f"{quoted(odd[0])} is unlike the field's known values" + f", and like those of {alike}" * bool(
                alike
            )
            features = {
                "surprise": surprises[form],
                "mark_first": form in _EDGES and form[0] == START,
                "mark_last": form in _EDGES and form[1] == END,
                "like_another": bool(alike),
                "alien": len(own - self.forms) / len(own),
            }
            yield Sign("form", "", reason, features, len(odd))

    def _sizes(self, values: list[str]) -> Iterator[Sign]:
        known = self.standard if self.forms else self.profile
        if not (known and known.values):
            return
        if len(longest := max(values, key=len)) > 1.5 * known.longest + 5:
            features = {"ratio": math.log(len(longest) / (known.longest + 1))}
            yield Sign("long", "", f"{quoted(longest)} is much longer than the field's known values", features)
        if self.standard and 2 * len(shortest := min(values, key=len)) <= self.standard.shortest:
            features = {"ratio": math.log(self.standard.shortest / len(shortest)), "tiny": len(shortest) < 3}
            yield Sign("short", "", f"{quoted(shortest)} is much shorter than the field's known values", features)
        if self.profile and 3 * len(values) < (usual := self.profile.values / max(1, self.profile.pages)):
            reason = f"the list has {len(values)}, where a page usually has {usual:.0f}"
            yield Sign("few", "", reason, {"ratio": math.log(usual / len(values))}, round(usual) - len(values))

    def _sharing(self, columns: Columns) -> Iterator[Sign]:
        for other, value in columns.shared.get(self.name, {}).items():
            if not (self.standard and other in self.standard.equals):
                is_sibling = other.rpartition(".")[0] == self.name.rpartition(".")[0]
                features: dict[str, float] = {
                    "sibling": is_sibling,
                    "namesake": other.split(".")[-1] == self.name.split(".")[-1],
                }
                yield Sign("shared", other, f"{quoted(value)} was also read as {other}", features)

    def _absence(self, columns: Columns) -> Iterator[Sign]:
        lacking, holders = columns.lacking[self.name], columns.holders[self.name]
        group = self.name.rpartition(".")[0]
        if self.standard and self.standard.values:
            usual, unusual = self.standard.holders - self.standard.lacking, self.standard.lacking
        elif self.profile and not group:
            usual, unusual = self.profile.pages, self.pages_with_records - self.profile.pages
        else:
            return
        if lacking and usual > unusual:
            reason = f"it is missing from {lacking} of {holders}" if holders > 1 else "it is missing"
            features = {"usual": log_odds(usual, unusual), "in_group": bool(group), "share": lacking / holders}
            yield Sign("missing", "", f"{reason}, though it is usually there", features, lacking)

    def _cued(self, values: list[str], source: str, columns: Columns) -> Iterator[Sign]:
        if not self.standard:
            captions = self.profile.after if self.profile and not values else ()
            if caption := next((one for one in captions if one in source.lower()), None):
                yield Sign("caption", "", f"it is missing, though {quoted(caption)} is on the page", {})
        elif cue := self.standard.cue:
            cued, read = cues.words_after(cue, source), cues.first_words(values)
            if cued == read:
                return
            unread, astray = Counter(cued) - Counter(read), Counter(read) - Counter(cued)
            place = "in the field's usual place" if cue[0] == "<" else f"after {quoted(visible_text(cue))}"
            features: dict[str, float] = {"caption": cue[0] != "<"}
            if unread:
                word = next(iter(unread))
                features |= {"instead": bool(astray), "free": word not in cues.first_words(columns.owners)}
                features |= {"opens_alike": any(form[0] == START for form in forms_of([word]) & self.forms)}
                yield Sign(
                    "unread", "", f"{quoted(word + '…')} stands {place}, and was not read", features, len(unread)
                )
            elif astray:
                value = next(one for one in values if astray.keys() & cues.first_words([one]))
                yield Sign("astray", "", f"{quoted(value)} does not stand {place}", features, len(astray))

    def dissent(self, columns: Columns, theirs: list[str], trust: Trust, number: int) -> Sign | None:
        """Where a second rule reads otherwise. It is the more credible, the more its reading is like the field's."""
        ours = columns.values[self.name]
        own, its = Counter(ours), Counter(theirs)
        lost, gained = list((own - its).elements()), list((its - own).elements())
        if sorted(map(squeeze, lost)) == sorted(map(squeeze, gained)):
            return None
        kind = Dissent.of(bool(lost), bool(gained))
        extent = max(len(lost), len(gained))
        lost, gained = lost[:_VALUES_COMPARED], gained[:_VALUES_COMPARED]
        our_forms, their_forms = forms_of(lost), forms_of(gained)
        ours_odd, theirs_odd = self._surprises(our_forms - their_forms), self._surprises(their_forms - our_forms)
        features = {
            "trust": math.log((trust[kind] + 0.02) / (1.02 - trust[kind])),
            "ours_odd": max(ours_odd.values(), default=0.0),
            "ours_unlabelled": bool(ours_odd),
            "ours_marked": not _EDGES.isdisjoint(ours_odd),
            "ours_taken": any(len(columns.owners[one]) > 1 for one in lost),
            "list": len(ours) > 1,
        }
        if gained:
            known, first = self.standard, gained[0]
            rest = (value for value, names in columns.owners.items() if len(value) > 3 and value not in lost)
            features |= {
                "theirs_usual": -max(theirs_odd.values(), default=0.0),
                "theirs_labelled": -bool(theirs_odd),
                "theirs_unmarked": -(not _EDGES.isdisjoint(theirs_odd)),
                "theirs_brief": -bool(known and len(first) > max(known.longest, *map(len, lost), 0) + 10),
                "theirs_free": -any(first in value or value in first for value in rest),
                "ours_empty": not ours,
            }
        if lost and gained:
            features["shorter"] = any(one in lost[0] for one in gained)
            features["longer"] = any(lost[0] in one for one in gained)
            reason = f"a second rule reads {quoted(gained[0])}, not {quoted(lost[0])}"
        elif gained:
            reason = f"a second rule {'also ' * bool(ours)}reads {quoted(gained[0])}"
        else:
            reason = f"a second rule does not read {quoted(lost[0])}"
        return Sign(kind.name.lower(), str(number), reason, features, extent)
