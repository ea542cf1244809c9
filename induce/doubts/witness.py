"""The signs that one field's values show, against what is known of the field."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mode

from induce.doubts import cues
from induce.doubts.columns import Columns, unmatched
from induce.doubts.forms import (
    CLIPPED,
    EDGES,
    END,
    SEPARATORS,
    START,
    STRAY,
    WORDS,
    forms_in,
    kind_of,
    opening,
    outline,
)
from induce.doubts.neighbours import AFTER, Stranger, strangers
from induce.doubts.signs import Features, Sign, log_odds, quoted
from induce.pages.text import visible_text
from induce.patml.profile import FieldProfile, Standard

_OUTLINES_KEPT = 20_000
_UNLIKE = "is unlike the field's known values"
# A neighbour that so many of the profile's pages had is the site's way, though no labelled page showed it.
_OFTEN_MET = 8


@dataclass
class Witness:
    name: str
    profile: FieldProfile | None
    standard: Standard | None
    pages_with_records: int
    is_single: bool
    """Whether it is in no list."""
    others: dict[str, frozenset[str]]
    """The forms of the other fields."""
    _oddities: dict[str, list[Sign]] = field(default_factory=dict)
    """By outline, with reasons that lack the value. Most values share their outline with an earlier one."""

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(self.standard.forms if self.standard else ())

    @cached_property
    def _neighbours(self) -> frozenset[str]:
        known = self.standard.beside if self.standard else ()
        met = self.standard.met if self.standard and known else {}
        return frozenset([*known, *(one for one, pages in met.items() if pages >= _OFTEN_MET)])

    @cached_property
    def _openings(self) -> frozenset[str]:
        """The kinds of word that open its values, or follow a mark that does, as in a price."""
        first = {form[1] for form in self.forms if form[0] == START}
        return frozenset(first | {form[1] for form in self.forms if form[0] in first - WORDS})

    @cached_property
    def _usual_count(self) -> float:
        return self.profile.values / max(1, self.profile.pages) if self.profile else 0

    @cached_property
    def _longest(self) -> float:
        known = self.standard if self.forms else self.profile
        return known.longest if known and known.values else math.inf

    @cached_property
    def presence(self) -> float:
        """The log odds that a record, or the field's group, has it."""
        if self.standard and self.standard.values:
            return log_odds(self.standard.holders - self.standard.lacking, self.standard.lacking)
        if self.profile and "." not in self.name:
            return log_odds(self.profile.pages, self.pages_with_records - self.profile.pages)
        return 0.0

    def surprise(self, forms: Iterable[str]) -> float:
        """Of the rarest: from near 0 if most of the site's pages show it, to 1 if at most one does."""
        met = self.standard.met if self.standard else {}
        return float(max([max(1, met.get(form, 0)) ** -0.5 for form in forms], default=0.0))

    def signs(self, columns: Columns, source: str, places: dict[str, int]) -> list[Sign]:
        """Also notes in `places` where the field seems to stand."""
        name = self.name
        values = columns.of(name)
        found = self._cued(values, source, columns)
        if self.presence > 0 and (lacking := columns.lacking(name)):
            found.append(self._absence(lacking, columns.holders(name)))
        if not values:
            return found
        found += self._looks(values, source)
        if self._neighbours:
            odd, place = strangers(source, values, self._neighbours)
            found += self._surroundings(odd) if odd else ()
            # A text that two fields have is found where the first of them stands.
            if place and name not in columns.shared:
                places[name] = place
        if 3 * len(values) < (usual := self._usual_count):
            reason = f"the list has {len(values)}, where a page usually has {usual:.0f}"
            found.append(Sign("few", reason, {"ratio": math.log(usual / len(values))}, round(usual) - len(values)))
        if (
            len(values) > 1
            and self.standard
            and self.standard.distinct > 2
            and (again := len(values) - len(set(values)))
        ):
            features = {"share": again / len(values)}
            found.append(Sign("repeated", f"{quoted(mode(values))} was read more than once", features, again))
        if name in columns.shared:
            found += self._sharing(columns.shared[name], source)
        return found

    def _looks(self, values: list[str], source: str) -> list[Sign]:
        oddities = self._oddities
        found: dict[str, tuple[Sign, str, int]] = {}
        for value in values:
            if (signs := oddities.get(own := outline(value))) is None:
                if len(oddities) > _OUTLINES_KEPT:
                    oddities.clear()
                signs = oddities[own] = list(self._oddness(own))
            for sign in signs:
                worst, its, count = found.get(sign.kind) or (sign, value, 0)
                is_worse = sign is not worst and sum(sign.features.values()) > sum(worst.features.values())
                found[sign.kind] = (sign, value, count + 1) if is_worse else (worst, its, count + 1)
        signs = []
        for one, its, count in found.values():
            # A short last word says something only before a dot, which a rule may have taken for the sentence's end.
            if one.kind != "cut" or f"{its}." in source:
                signs.append(Sign(one.kind, f"{quoted(its)} {one.reason}", one.features, count, one.detail))
        if len(longest := max(values, key=len)) > 1.5 * self._longest + 5:
            features = {"ratio": math.log(len(longest) / (self._longest + 1))}
            signs.append(Sign("long", f"{quoted(longest)} is much longer than the field's known values", features))
        return signs

    def _oddness(self, own: str) -> Iterator[Sign]:
        if self.profile and self.profile.kinds:
            kinds = set(self.profile.kinds)
            if kind_of(own) not in kinds | ({"number", "mixed"} if kinds < {"number", "mixed"} else set()):
                yield Sign("kind", _UNLIKE, {})
        if self.standard and 2 * len(own) <= self.standard.shortest and "…" not in own:
            features: Features = {"ratio": math.log(self.standard.shortest / len(own)), "tiny": len(own) < 3}
            yield Sign("short", "is much shorter than the field's known values", features)
        forms = forms_in(own)
        new = forms - self.forms
        if stray := STRAY & new:
            features = {"separator": not SEPARATORS.isdisjoint("".join(stray)), "known": bool(self.forms)}
            features["surprise"] = self.surprise(stray)
            yield Sign("stray", "has a stray mark", features)
        if self.forms and CLIPPED in new:
            features = {"surprise": self.surprise([CLIPPED]), "runs_on": True}
            yield Sign("cut", "may be cut short at an abbreviation's dot", features, detail="dot")
        if self.forms and not stray and (new := new - {CLIPPED}):
            alike = next((name for name, known in self.others.items() if forms <= known), None)
            features = {
                "surprise": self.surprise(new),
                "mark_first": any(form[0] == START for form in new & EDGES),
                "mark_last": any(form[1] == END for form in new & EDGES),
                "like_another": bool(alike),
                "alien": len(new) / len(forms),
            }
            yield Sign("form", _UNLIKE + f", and like those of {alike}" * bool(alike), features)

    def _surroundings(self, found: list[Stranger]) -> Iterator[Sign]:
        for value, neighbour, following in sorted(found, key=lambda one: -self.surprise([one.neighbour]))[:1]:
            features = {"surprise": self.surprise([neighbour])}
            if neighbour[0] != AFTER:
                yield Sign(
                    "housed", f"{quoted(value)} stands in another kind of element than usual", features, len(found)
                )
            elif rest := visible_text(following):
                features["runs_on"] = neighbour[-1] != "<"
                yield Sign(
                    "cut", f"{quoted(value)} may be cut short: {quoted(rest + '…')} follows", features, len(found)
                )

    def _sharing(self, shared: dict[str, str], source: str) -> Iterator[Sign]:
        for other, value in shared.items():
            if not (self.standard and other in self.standard.equals):
                features: Features = {"sibling": other.rpartition(".")[0] == self.name.rpartition(".")[0]}
                features["one_span"] = source.count(value) == 1
                yield Sign("shared", f"{quoted(value)} was also read as {other}", features, detail=other)

    def _absence(self, lacking: int, holders: int) -> Sign:
        reason = f"it is missing from {lacking} of {holders}" if holders > 1 else "it is missing"
        # In a long list, some item lacks even a usual field by chance.
        by_chance = 1 - (1 + math.exp(-self.presence)) ** -holders
        features = {"usual": min(3, -math.log(by_chance)), "share": lacking / holders}
        return Sign(
            "gap" if holders > 1 or "." in self.name else "missing",
            f"{reason}, though it is usually there",
            features,
            lacking,
        )

    def _cued(self, values: list[str], source: str, columns: Columns) -> list[Sign]:
        if not self.standard:
            captions = self.profile.after if self.profile and not values else ()
            seen = [one for one in captions if one in source.lower()]
            return [Sign("caption", f"it is missing, though {quoted(one)} is on the page", {}) for one in seen[:1]]
        if not (cue := self.standard.cue):
            return []
        read = cues.first_words(values)
        if self.is_single and read and cues.words_after(cue, source, 1) == read:
            return []
        if (cued := cues.words_after(cue, source)) == read:
            return []
        unread, astray = unmatched(cued, read)
        place = "in the field's usual place" if cue[0] == "<" else f"after {quoted(visible_text(cue))}"
        features: Features = {"caption": cue[0] != "<"}
        if unread:
            word = unread[0]
            features |= {"instead": bool(astray), "free": not columns.is_taken(word, self.name)}
            features["opens_alike"] = opening(word) in self._openings
            features["usual"] = 0 if values else min(3, max(0, self.presence))
            return [
                Sign(
                    "unread" if values else "uncollected",
                    f"{quoted(word + '…')} stands {place}, and was not read",
                    features,
                    len(unread),
                )
            ]
        if astray:
            value = next(one for one in values if cues.first_words([one]) == astray[:1])
            return [Sign("astray", f"{quoted(value)} does not stand {place}", features, len(astray))]
        return []
