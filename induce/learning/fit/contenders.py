"""Where the other rules that fit the labels read an unlabelled fragment otherwise than the chosen one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from induce.learning.context import Context
from induce.learning.fit.splits import Split
from induce.learning.matching import Readings
from induce.learning.reader import Reader
from induce.learning.rivals import Contender, Objection
from induce.learning.rules import Rule
from induce.learning.score.scorer import Candidate
from induce.learning.steps import Chains
from induce.pages.document import Fragment
from induce.patml.profile import Dissent

_VALUE_RULES_HEARD = 40
_OUTER_RULES_HEARD = 6
_ITEMS_READ = 40
_LABELLED_READ = 12

Rules = tuple[Rule, ...]
Ranked = TypeVar("Ranked", Candidate, Split)


def _varied(ranked: list[Ranked], counts: Callable[[Ranked], object]) -> list[Ranked]:
    """The best few often differ only in where they end, so the best that find more or fewer are heard too."""
    first_with: dict[object, int] = {counts(one): at for at, one in reversed(list(enumerate(ranked)))}
    heard = {*range(len(ranked))[:_OUTER_RULES_HEARD], *sorted(first_with.values())[: 2 * _OUTER_RULES_HEARD]}
    return [ranked[at] for at in sorted(heard)]


def _chance(own: float, rivals: float) -> float:
    """That the chosen rule is wrong, from the odds of its reading and of another. Reading nothing has none."""
    return 1 - own / (1 + own + rivals) if own else rivals / (1 + rivals)


def of_a_value(
    reader: Reader, chosen: Candidate, ranked: list[Candidate], rules: Callable[[Chains], Rules]
) -> Iterator[Contender]:
    labelled, own = (list(map(reader.squeezed, some)) for some in (chosen.labelled, chosen.unlabelled))
    if chosen.twin:
        yield Contender(rules(chosen.twin)[0], [])
    for other in ranked[:_VALUE_RULES_HEARD]:
        if other is not chosen and list(map(reader.squeezed, other.labelled)) == labelled:
            texts = enumerate(zip(own, map(reader.squeezed, other.unlabelled), strict=True))
            objections = [
                Objection(at, Dissent.of(bool(one), bool(its)), _chance(chosen.odds[at], other.odds[at]))
                for at, (one, its) in texts
                if one != its
            ]
            yield Contender(rules(other.chains)[0], objections)


class _Comparison:
    """Holds whole trees of rules against the chosen one, by the values that they read."""

    def __init__(self, reader: Reader, chosen: Rules, labelled: Sequence[Fragment]) -> None:
        self.reader = reader
        self.chosen = chosen
        self.labelled = {one: self._read(chosen, one) for one in labelled[:_LABELLED_READ]}

    def _read(self, rules: Rules, fragment: Fragment) -> Counter[object]:
        found = self.reader.values(rules, fragment, _ITEMS_READ)
        return Counter((path, self.reader.squeezed(value)) for path, value in found)

    def fits(self, rules: Rules) -> bool:
        return all(self._read(rules, one) == own for one, own in self.labelled.items())

    def dissent(self, rules: Rules, fragment: Fragment) -> Dissent | None:
        own, its = self._read(self.chosen, fragment), self._read(rules, fragment)
        return None if own == its else Dissent.of(bool(own - its), bool(its - own))


def of_a_region(
    reader: Reader,
    chosen: Candidate,
    ranked: list[Candidate],
    rules: Callable[[Chains], Rules],
    labelled: Sequence[Fragment],
    unlabelled: Readings,
) -> Iterator[Contender]:
    comparison = _Comparison(reader, rules(chosen.chains), labelled)
    if chosen.twin:
        yield Contender(rules(chosen.twin)[0], [])
    for other in _varied(ranked, lambda one: tuple(map(bool, one.unlabelled))):
        if other is not chosen and comparison.fits(tree := rules(other.chains)):
            objections = [
                Objection(at, dissent, _chance(chosen.odds[at], other.odds[at]))
                for at, (fragment, own, its) in enumerate(
                    zip(unlabelled, chosen.unlabelled, other.unlabelled, strict=True)
                )
                if fragment and own != its and (dissent := comparison.dissent(tree, fragment)) is not None
            ]
            yield Contender(tree[0], objections)


def of_a_list(
    context: Context,
    chosen: Split,
    ranked: list[Split],
    rules: Callable[[Split], Rules],
    labelled: Sequence[Fragment],
) -> Iterator[Contender]:
    comparison = _Comparison(context.reader, rules(chosen), labelled)
    for other in _varied(ranked, lambda one: tuple(map(len, one.chances.values()))):
        if other is not chosen and comparison.fits(tree := rules(other)):
            objections = []
            for at, (fragment, own) in enumerate(chosen.chances.items()):
                its = other.chances[fragment]
                if own.keys() != its.keys() and (dissent := comparison.dissent(tree, fragment)) is not None:
                    disputed = (1 - own[item] if item in own else its[item] for item in own.keys() ^ its.keys())
                    objections.append(Objection(at, dissent, max(disputed)))
            yield Contender(tree[0], objections)
