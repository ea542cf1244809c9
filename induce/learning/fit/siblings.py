"""Letting what is learned for one field help its siblings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile

from induce.learning.context import Context
from induce.learning.matching import Readings
from induce.learning.propose.cleaning import STRAY_MARKS, WITH_A_DIGIT
from induce.learning.propose.cuts import after_numbered, sign
from induce.learning.propose.edges import grouped
from induce.learning.rules import Emit, Narrow, Rule
from induce.learning.steps import Chain, Chains, Move, Step
from induce.learning.targets import LabelledFragment
from induce.pages.text import squeeze
from induce.patml import Unit

_WITH_A_DIGIT_AMONG_TAGS = replace(WITH_A_DIGIT, opening=r"^(?=(?:<[^>]*>|[^<\d])*+\d)")


def share_a_cell(
    context: Context, labelled: list[LabelledFragment], unlabelled: Readings, first: Chains, second: Chains, name: str
) -> tuple[Chains, Chains] | None:
    """New rules for a pair such as a date and a place, if the second, `name`, stands alone in the first's cell.

    Only the shape that its frame gives it can tell it from the first.
    """
    shape, read = context.hints[name].shape, context.reader.read
    if shape is None or len(first) > 1:
        return None
    second = _allowing_for_absence(context, labelled, first[0], second)
    if any(step.move is Move.AFTER_NUMBERED for chain in second for step in chain):
        return _with_a_digit(context, labelled, first[0]), second
    whole = f"{grouped(shape.expression)}(?:<|$)"
    if_shaped = Step(move=Move.IF_IS, opening=f"^(?={whole})", body="([^<]*)", cost=0.6, anchors=sign(shape.name))
    unless_shaped = Step(move=Move.UNLESS_IS, opening=f"^(?!{whole})", cost=0.6, anchors=sign(shape.name))
    cell = tuple(step for step in first[0] if not step.is_guard)
    alone = (*cell, if_shaped)
    for fragment, fields, _ in labelled:
        if (found := read((alone,), fragment)) and context.reader.squeezed(found) != squeeze(fields.get(name, "")):
            return None
    fragments = (*unlabelled, *(one.fragment for one in labelled))
    if not any(read((alone,), fragment) and not read(second, fragment) for fragment in fragments):
        return None
    return first if WITH_A_DIGIT in first[0] else ((*cell, unless_shaped),), (*second, alone)


def _allowing_for_absence(context: Context, labelled: list[LabelledFragment], first: Chain, second: Chains) -> Chains:
    """A place that follows a date's comma has commas of its own, so it must be known that the date is there."""
    if not any(step.move is Move.THROUGH or "," in (stop.text for stop in step.stops) for step in first):
        return second

    def loosened(step: Step) -> Step:
        follows_comma = (
            step.is_cut and len(step.anchors) == 1 and step.anchors[0].text.endswith(",") and not step.position
        )
        return after_numbered(",") if follows_comma and step.move in (Move.AFTER, Move.AFTER_UNLESS_DIGIT) else step

    def cell(chain: Chain) -> Chain:
        return tuple(takewhile(lambda step: not (step.is_cut or step.move is Move.THROUGH), chain))

    loose = tuple(tuple(map(loosened, chain)) if cell(chain) == cell(first) else chain for chain in second)
    fragments = tuple(one.fragment for one in labelled)
    before, after = (list(map(context.reader.text, context.reader.read_all(one, fragments))) for one in (second, loose))
    return loose if before == after else second


def _with_a_digit(context: Context, labelled: list[LabelledFragment], chain: Chain) -> Chains:
    """The second field takes all of a cell whose first part has no digit, so the first must leave that alone."""
    if any(step.is_guard or step.move is Move.THROUGH for step in chain):
        return (chain,)
    run, fragments = context.reader.run, tuple(one.fragment for one in labelled)
    guarded = [(*chain, guard) for guard in (WITH_A_DIGIT, _WITH_A_DIGIT_AMONG_TAGS)]
    return (next((one for one in guarded if run(one, fragments) == run(chain, fragments)), chain),)


class _Dirt(Enum):
    LEADING = auto()
    TRAILING = auto()
    FOOTNOTE = auto()


def share_cleaning(context: Context, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Give each field the steps that strip stray marks and footnotes from fields of its kind.

    The pages at hand may show a footnote only after a birth date, but other pages will have one after a wedding's.
    """
    cleaning: dict[str, list[Step]] = {}
    for name, chain in _values(rules, ()):
        cleaning.setdefault(name, []).extend(filter(_dirt, chain))

    def lacking(name: str, above: Chain) -> list[Step]:
        offered = dict.fromkeys(step for kin in sorted(context.kin(name)) for step in cleaning.get(kin, ()))
        own = set(map(_dirt, above))
        fitting = [step for step in offered if _dirt(step) not in own and _spares(step, context.values[name])]
        return list({_dirt(step): step for step in fitting}.values())

    def cleaned(rule: Rule, above: Chain) -> Rule:
        if isinstance(rule, Emit) and not rule.children:
            for step in (
                () if rule.attribute or any(one.unit is Unit.JSON for one in above) else lacking(rule.name, above)
            ):
                rule = Narrow(step, (rule,))
            return rule
        return replace(rule, children=tuple(cleaned(child, _below(rule, above)) for child in rule.children))

    return tuple(cleaned(rule, ()) for rule in rules)


def _below(rule: Rule, above: Chain) -> Chain:
    """The steps since the last field, for a rule's children."""
    return () if isinstance(rule, Emit) else (*above, rule.step) if isinstance(rule, Narrow) else above


def _values(rules: tuple[Rule, ...], above: Chain) -> Iterator[tuple[str, Chain]]:
    for rule in rules:
        if isinstance(rule, Emit) and not rule.children:
            yield rule.name, above
        yield from _values(rule.children, _below(rule, above))


def _dirt(step: Step) -> _Dirt | None:
    """What a step cleans, or None if it does more than clean."""
    if step.move is Move.UP_TO and step.is_cut:
        stops = [stop.text for stop in step.stops]
        ends_clauses = any(stop.endswith(("<", ",", ".", ":")) for stop in stops)
        return _Dirt.FOOTNOTE if stops[-1].endswith("[") and not ends_clauses else None
    if not any(STRAY_MARKS.issuperset(one.text) for one in step.anchors or step.stops):
        return None
    return {Move.TRIM_START: _Dirt.LEADING, Move.TRIM_END: _Dirt.TRAILING}.get(step.move)


def _spares(step: Step, values: list[str]) -> bool:
    matches = (re.search(step.expression, value, re.DOTALL | re.IGNORECASE) for value in values)
    return all(match and match[1] == value for match, value in zip(matches, values, strict=True))
