"""How right a wrapper can be expected to be on a site, and which pages' labels would settle most doubt."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from induce.doubts.doubter import WHOLE_PAGE, Doubter, Verdict
from induce.doubts.panel import RULE
from induce.pages import Page

HIGH = 0.95
"""The expected share of a field's pages, or of a site's records, that is right enough to need no more labels."""
# A field that is surely wrong throughout is worth as much as the surest sign of one that has no label.
_QUESTION = 4


class Cause(NamedTuple):
    """Labelling one page that shows a sign is taken to settle it on all that do."""

    field: str
    sign: str


class Question(NamedTuple):
    weight: float
    reason: str
    """Empty if it is too slight to be doubted."""


@dataclass
class Forecast:
    doubter: Doubter
    verdicts: dict[str, Verdict]
    """By page, for those of the wrapper's kind."""

    @classmethod
    def on(cls, doubter: Doubter, pages: Iterable[Page]) -> "Forecast":
        verdicts = ((page.name, doubter.verdict(page, doubter.wrapper.program.run(page).records)) for page in pages)
        return cls(doubter, {name: verdict for name, verdict in verdicts if verdict.findings})

    def field(self, name: str) -> float | None:
        """The share of pages on which it can be expected to be right."""
        chances = [one.findings[name].chance for one in self.verdicts.values() if name in one.findings]
        return 1 - fmean(chances) if chances else None

    @cached_property
    def records(self) -> float | None:
        """The share of records that can be expected to be right in every field."""
        verdicts = list(self.verdicts.values())
        usual = fmean([one.records for one in verdicts if one.records] or [1])
        sizes = [one.records or usual for one in verdicts]
        return 1 - fmean(map(self.doubter.wrong_records, verdicts), sizes) if verdicts else None

    @property
    def is_low(self) -> bool:
        shares = map(self.field, self.doubter.panel.witnesses)
        return any(share is not None and share < HIGH for share in shares)

    @cached_property
    def questions(self) -> dict[str, dict[Cause, Question]]:
        """For each page, what its label would answer. That weighs more, the more of the field the cause may spoil."""
        asked = {page: dict(self._asked(verdict)) for page, verdict in self.verdicts.items()}
        wrong: dict[Cause, float] = defaultdict(float)
        for cause, one in (entry for own in asked.values() for entry in own.items()):
            wrong[cause] += one.weight
        # A rare field counts as much as a common one.
        having = Counter(name for verdict in self.verdicts.values() for name in verdict.found)

        def weighed(cause: Cause, one: Question) -> Question:
            share = wrong[cause] / (len(asked) if cause.field == WHOLE_PAGE else having[cause.field] + wrong[cause])
            return one._replace(weight=_QUESTION * one.weight * share**0.5)

        return {page: {cause: weighed(cause, one) for cause, one in own.items()} for page, own in asked.items()}

    def _asked(self, verdict: Verdict) -> Iterable[tuple[Cause, Question]]:
        if verdict.no_record:
            chances = sum(one.chance for one in verdict.findings.values())
            return [(Cause(WHOLE_PAGE, ""), Question(chances, verdict.no_record.reason))]
        return [
            (Cause(name, one.sign.key), Question(one.chance, f"{name}: {one.sign.reason}" * one.is_doubted))
            for name, one in verdict.findings.items()
            if one.sign.kind != RULE and name not in self.doubter.panel.unlearned
        ]

    def settled_by(self, page: str) -> float:
        return sum(one.weight for one in self.questions[page].values())

    def pages_missing(self, name: str) -> set[str]:
        """Those on which a field is empty, and that is doubted."""
        return {page for page, one in self.verdicts.items() if name in one.doubts and name not in one.found}

    def most_doubted(self) -> tuple[str, str] | None:
        """The page whose label would settle most doubt, and the chief reason."""
        pages = [page for page, own in self.questions.items() if any(one.reason for one in own.values())]
        best = max(pages, key=self.settled_by, default=None)
        return (best, max(one for one in self.questions[best].values() if one.reason).reason) if best else None
