"""The tree of learned rules, which `induce.patml_export` turns into PatML."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from induce.learning.rankings import Ranking
from induce.learning.steps import Chain, Chains, Step
from induce.learning.tasks import NOTHING_KNOWN, Known
from induce.patml.profile import Trust


class Rival(NamedTuple):
    """A rule that could stand in another's place."""

    rule: "Rule"
    trust: Trust
    worth: float
    """How often it can be expected to expose a wrong value."""


@dataclass(frozen=True)
class Chosen:
    rivals: tuple[Rival, ...] = field(default=(), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Narrow(Chosen):
    """Hands the step's first match, or every match, to the children."""

    step: Step
    children: tuple["Rule", ...]
    every: bool = False


@dataclass(frozen=True)
class Emit(Chosen):
    """A field: a group if it has children, else the value that it receives."""

    name: str
    children: tuple["Rule", ...] = ()
    repeats: bool = False
    attribute: bool = False
    key: str | None = None


@dataclass(frozen=True)
class Either(Chosen):
    """The first child that finds anything."""

    children: tuple["Rule", ...]


Rule = Narrow | Emit | Either


@dataclass(frozen=True)
class Learned:
    rules: tuple[Rule, ...] = ()
    misses: int = 0
    """How many labelled values the rules miss, add or get wrong."""
    known: Known = NOTHING_KNOWN
    rankings: tuple[Ranking, ...] = ()
    is_irregular: bool = False
    """For a list, whether its items are unlike each other."""

    def without_claims(self) -> "Learned":
        """Only the items of a list of groups keep their siblings' rules out."""
        return replace(self, known=self.known.inside())

    def __add__(self, other: "Learned") -> "Learned":
        return Learned(
            self.rules + other.rules,
            self.misses + other.misses,
            self.known + other.known,
            self.rankings + other.rankings,
        )


def narrowed(chain: Chain, children: tuple[Rule, ...]) -> tuple[Rule, ...]:
    for step in reversed(chain):
        children = (Narrow(step, children),)
    return children


def first_of(chains: Chains, children: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Rules that try chains in order. The steps that they all start with stand once."""
    if len(chains) == 1:
        return narrowed(chains[0], children)
    if all(chain[:1] == chains[0][:1] != () for chain in chains):
        return (Narrow(chains[0][0], first_of(tuple(chain[1:] for chain in chains), children)),)
    return (Either(tuple(rule for chain in chains for rule in narrowed(chain, children))),)


def walk(rules: tuple[Rule, ...]) -> Iterator[Rule]:
    for rule in rules:
        yield rule
        yield from walk(rule.children)


def as_attributes(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(
        replace(rule, children=as_attributes(rule.children))
        if rule.children or not isinstance(rule, Emit)
        else replace(rule, attribute=True)
        for rule in rules
    )


def value_rules(name: str, chains: Chains, repeats: bool = False) -> tuple[Rule, ...]:
    def leaf(chain: Chain) -> Emit:
        return Emit(name, repeats=repeats, attribute=any(step.attribute for step in chain))

    if len(set(map(leaf, chains))) == 1:
        return first_of(chains, (leaf(chains[0]),))
    return (Either(tuple(rule for chain in chains for rule in narrowed(chain, (leaf(chain),)))),)
