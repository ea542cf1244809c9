"""The rules that nearly won. A wrapper keeps a few as second opinions, and doubts a value that they read otherwise."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from induce.learning.rules import Emit, Rival, Rule
from induce.patml.profile import Dissent, Trust
from induce.schema import FieldPath

OPINIONS = 3

# What the learner believes of a dissent that it has not met, and the least belief that makes one worth hearing.
_UNMET = 0.25
_NEGLIGIBLE = 0.05


class Objection(NamedTuple):
    """An unlabelled fragment that a rule reads otherwise than the chosen one."""

    fragment: int
    dissent: Dissent
    chance: float
    """That the chosen rule is wrong there."""


class Contender(NamedTuple):
    rule: Rule
    objections: list[Objection]


def contested(chosen: tuple[Rule, ...], contenders: Iterable[Contender], fragments: int) -> tuple[Rule, ...]:
    """The chosen rule, with the few contenders that between them object wherever it is most likely wrong.

    A contender that never objects comes last, and speaks for the pages that were not seen.
    """
    waiting = {one.rule: (one.objections, _trust(one.objections)) for one in contenders}
    heard: dict[int, float] = {}
    rivals: list[Rival] = []

    def worth(rule: Rule) -> float:
        objections, trust = waiting[rule]
        gains = (trust[one.dissent] * (one.chance - heard.get(one.fragment, _NEGLIGIBLE)) for one in objections)
        return sum(gain for gain in gains if gain > 0) / max(1, fragments)

    while waiting and len(rivals) < OPINIONS and worth(best := max(waiting, key=worth)):
        rivals.append(Rival(best, waiting[best][1], worth(best)))
        for one in waiting.pop(best)[0]:
            heard[one.fragment] = max(heard.get(one.fragment, 0.0), one.chance)
    silent = [Rival(rule, trust, 0.0) for rule, (objections, trust) in waiting.items() if not objections]
    (rule,) = chosen
    return (replace(rule, rivals=(*rivals, *silent[: max(0, 2 - len(rivals))])),)


def _trust(objections: Sequence[Objection]) -> Trust:
    chances = ([one.chance for one in objections if one.dissent is dissent] for dissent in Dissent)
    return tuple(round((sum(own) + _UNMET) / (len(own) + 1), 2) for own in chances)


@dataclass
class Opinion:
    """A tree in which rivals stand in for some rules."""

    rules: tuple[Rule, ...] = ()
    trust: dict[FieldPath, Trust] = field(default_factory=dict)
    """For each field that a rival reads, by its path within the record."""

    def pruned(self) -> tuple[Rule, ...]:
        """Without the fields that no rival reads."""

        def kept(rules: tuple[Rule, ...], path: FieldPath, key: str | None) -> Iterator[Rule]:
            for rule in rules:
                inner, own_key = ((*path, rule.name), rule.key) if isinstance(rule, Emit) else (path, key)
                if isinstance(rule, Emit) and (inner[1:] in self.trust or rule.name == key):
                    yield rule
                elif children := tuple(kept(rule.children, inner, own_key)):
                    yield replace(rule, children=children)

        return tuple(kept(self.rules, (), None))


def opinions(rules: tuple[Rule, ...]) -> Iterator[Opinion]:
    """Rivals share a tree where they can, since each tree is one more run over every page."""
    used: Counter[int] = Counter()

    def next_rival(rule: Rule) -> Rival | None:
        return next(iter(rule.rivals[used[id(rule.rivals)] :]), None)

    def worth(rule: Rule) -> float:
        own = next_rival(rule)
        return max(own.worth if own else 0.0, sum(map(worth, rule.children)))

    def has_rivals(rule: Rule) -> bool:
        return bool(next_rival(rule)) or any(map(has_rivals, rule.children))

    def swapped(rule: Rule, path: FieldPath, opinion: Opinion, taken: set[int]) -> Rule:
        rival = next_rival(rule)
        if rival and (rival.worth > sum(map(worth, rule.children)) or not any(map(has_rivals, rule.children))):
            taken.add(id(rule.rivals))
            opinion.trust |= {leaf[1:]: rival.trust for leaf in _leaves(rival.rule, path)}
            return rival.rule
        inner = (*path, rule.name) if isinstance(rule, Emit) else path
        return replace(rule, children=tuple(swapped(child, inner, opinion, taken) for child in rule.children))

    for _ in range(OPINIONS):
        opinion, taken = Opinion(), set[int]()
        opinion.rules = tuple(swapped(rule, (), opinion, taken) for rule in rules)
        used.update(taken)
        if taken:
            yield opinion


def _leaves(rule: Rule, path: FieldPath) -> Iterator[FieldPath]:
    inner = (*path, rule.name) if isinstance(rule, Emit) else path
    if not rule.children:
        yield inner
    for child in rule.children:
        yield from _leaves(child, inner)
