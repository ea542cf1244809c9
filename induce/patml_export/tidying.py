"""Reshaping a tree of rules for reading, without changing what it finds."""

from dataclasses import replace

from induce.learning.rules import Either, Emit, Narrow, Rule
from induce.learning.steps import REST, UP_TO, Step

_LONGEST_FUSED = 60


def tidy(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(map(_fused, _factored(rules)))


def _lifted(rule: Rule) -> Rule:
    """A group whose only rule narrows can stand inside that rule, where it may share it with its neighbours."""
    if isinstance(rule, Emit) and not rule.repeats and len(inner := _factored(rule.children)) == 1:
        only = inner[0]
        if isinstance(only, Narrow) and not only.every:
            return replace(only, children=(replace(rule, children=only.children),))
    return rule


def _factored(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    """Let siblings that start with the same step share it."""
    merged: dict[object, Rule] = {}
    lists = [rule for rule in rules if _repeated_names(rule)]
    for index, rule in enumerate(map(_lifted, rules) if len(rules) > 1 else rules):
        # Moving one of several rules for a list would change the order of its items.
        is_pinned = any(other is not rules[index] and _repeated_names(other) & _repeated_names(rule) for other in lists)
        key = rule.step if isinstance(rule, Narrow) and not rule.every and not is_pinned else index
        merged[key] = replace(rule, children=merged[key].children + rule.children) if key in merged else rule
    return tuple(
        replace(rule, children=tuple(one for child in rule.children for one in _factored((child,))))
        if isinstance(rule, Either)
        else replace(rule, children=_factored(rule.children))
        for rule in merged.values()
    )


def _repeated_names(rule: Rule) -> set[str]:
    if isinstance(rule, Emit):
        return {rule.name} if rule.repeats else set()
    return {name for child in rule.children for name in _repeated_names(child)}


def _fused(rule: Rule) -> Rule:
    while isinstance(rule, Narrow) and len(rule.children) == 1 and isinstance(inner := rule.children[0], Narrow):
        step = None if rule.every or inner.every else _joined(rule.step, inner.step)
        if step is None:
            break
        rule = Narrow(step, inner.children)
    return replace(rule, children=tuple(map(_fused, rule.children)))


def _joined(outer: Step, inner: Step) -> Step | None:
    """One step for "after this" and "up to that". It cannot fail after its opening, so it never backtracks."""
    if outer.is_closed or (outer.body, inner.opening, inner.body) != (REST, "^", UP_TO):
        return None
    step = replace(outer, body=UP_TO, closing=inner.closing, stops=inner.stops)
    is_safe = inner.closing.endswith("|$)") and "(?<" not in inner.closing
    return step if is_safe and len(step.expression) <= _LONGEST_FUSED else None
