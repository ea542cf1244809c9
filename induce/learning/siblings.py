"""Letting what is learned for one field help its siblings."""

import re
from dataclasses import replace

from induce.learning import polish
from induce.learning.cases import Lesson
from induce.learning.document import Part, squeeze
from induce.learning.rules import Emit, Narrow, Rule
from induce.learning.steps import REST, UP_TO, Chain, Parts, Step
from induce.learning.study import Study
from induce.learning.values import run_chains

Chains = tuple[Chain, ...]

_PLACE = r"[^<\d]*,\s*(?-i:[A-Z])[^<\d]*(?:<|$)"
_LIKE_A_PLACE = Step(f"^(?={_PLACE})", "([^<]*)", "", 0.6, "if it is names and commas with no digit")
_UNLIKE_A_PLACE = Step(f"^(?!{_PLACE})", REST, "", 0.6, "unless it is names and commas with no digit")


def share_a_cell(
    study: Study, lessons: list[Lesson], unlabelled: Parts, numbered: Chains, worded: Chains, name: str
) -> tuple[Chains, Chains] | None:
    """New rules for a pair such as a date and a place, if the second, `name`, stands alone in the first's cell."""
    if len(numbered) > 1:
        return None
    cell = tuple(step for step in numbered[0] if step not in polish.GUARDS)
    lone = (*cell, _LIKE_A_PLACE)

    def is_lone(part: Part | None) -> bool:
        return bool(part and run_chains(study, (lone,), part) and not run_chains(study, worded, part))

    labelled = [(run_chains(study, (lone,), lesson.part), lesson.fields.get(name, "")) for lesson in lessons]
    if any(part and study.site.squeezed(part) != squeeze(value) for part, value in labelled):
        return None
    if not any(map(is_lone, (*unlabelled, *(lesson.part for lesson in lessons)))):
        return None
    first = numbered[0] if polish.DIGIT in numbered[0] else (*cell, _UNLIKE_A_PLACE)
    return (first,), (*worded, lone)


def share_cleaning(study: Study, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Give each field the steps that strip stray marks and footnotes from fields of its kind.

    The pages at hand may show a footnote only after a birth date, but other pages will have one after a wedding's.
    """
    cleaning: dict[str, dict[Step, None]] = {}
    _collect(rules, (), cleaning)

    def lacking(name: str, above: Chain) -> list[Step]:
        offered = dict.fromkeys(step for kin in sorted(study.kin(name)) for step in cleaning.get(kin, ()))
        own = {_side(step) for step in above}
        fitting = [step for step in offered if _side(step) not in own and _spares(step, study.values[name])]
        return list({_side(step): step for step in fitting}.values())

    def cleaned(rule: Rule, above: Chain) -> Rule:
        if isinstance(rule, Emit) and not rule.children:
            for step in () if rule.attribute else lacking(rule.name, above):
                rule = Narrow(step, (rule,))
            return rule
        inner = () if isinstance(rule, Emit) else (*above, rule.step) if isinstance(rule, Narrow) else above
        return replace(rule, children=tuple(cleaned(child, inner) for child in rule.children))

    return tuple(cleaned(rule, ()) for rule in rules)


def _collect(rules: tuple[Rule, ...], above: Chain, cleaning: dict[str, dict[Step, None]]) -> None:
    for rule in rules:
        if isinstance(rule, Emit) and not rule.children:
            cleaning.setdefault(rule.name, {}).update(dict.fromkeys(filter(_side, above)))
        inner = () if isinstance(rule, Emit) else (*above, rule.step) if isinstance(rule, Narrow) else above
        _collect(rule.children, inner, cleaning)


def _side(step: Step) -> str:
    """What a step cleans, or nothing if it does more than clean."""
    if step.words.startswith("without a "):
        return step.words.split()[2]
    is_footnote = (step.opening, step.body) == ("^", UP_TO) and step.closing.endswith(r"\[|$)")
    return "footnote" if is_footnote and not re.search(r"[<,.:]\|", step.closing.replace("(?:", "")) else ""


def _spares(step: Step, values: list[str]) -> bool:
    matches = (re.search(step.expression, value, re.DOTALL | re.IGNORECASE) for value in values)
    return all(match and match[1] == value for match, value in zip(matches, values, strict=True))
