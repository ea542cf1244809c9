"""What can be known of an expression's running time before it runs."""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_SINGLE = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.ANY, _parser.IN)
_EXPONENTIAL = 99.0
# A fixed number of ways to go on, counted as a small power of the text's length.
_FORK = 0.12


def parse(expression: str) -> Any:
    """The expression's tree, or None if the standard library does not read it as the other engines do."""
    # It lacks Unicode's properties, and any class takes the same steps.
    expression = re.sub(r"\\[pP]\{\w+\}|(\\.)", lambda escape: escape[1] or r"\w", expression)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            re.compile(expression)
            return _parser.parse(expression, re.DOTALL)
    except (re.error, Warning, OverflowError, RecursionError):
        return None


def is_anchored(tree: Any) -> bool:
    return bool(tree) and tree[0] in ((_parser.AT, _parser.AT_BEGINNING), (_parser.AT, _parser.AT_BEGINNING_STRING))


def starts_on_literal(tree: Any) -> bool:
    for operation, argument in tree:
        if operation is _parser.BRANCH:
            return all(map(starts_on_literal, argument[1]))
        if operation is _parser.SUBPATTERN:
            return starts_on_literal(argument[3])
        if operation not in (_parser.AT, _parser.ASSERT):
            return operation is _parser.LITERAL
    return False


def degree(tree: Any) -> float:
    """A power of the text's length that bounds the steps of a backtracking search."""
    return _bounds(tree)[0] + (not is_anchored(tree))


def _bounds(sequence: Any) -> tuple[float, float]:
    """The powers of the steps that a sequence takes from one place, and of the ways in which it can match there."""
    steps = ways = 0.0
    for index, (operation, argument) in enumerate(sequence):
        following = sequence[index + 1] if index + 1 < len(sequence) else None
        own_steps, own_ways = _item_bounds(operation, argument, following)
        steps, ways = max(steps, ways + own_steps), ways + own_ways
    return steps, ways


def _item_bounds(operation: Any, argument: Any, following: Any) -> tuple[float, float]:
    if operation in _SINGLE or operation is _parser.AT:
        return 0, 0
    if operation is _parser.SUBPATTERN:
        return _bounds(argument[3])
    if operation is _parser.ATOMIC_GROUP:
        return _bounds(argument)[0], 0
    if operation in (_parser.ASSERT, _parser.ASSERT_NOT):
        return _bounds(argument[1])[0], 0
    if operation is _parser.BRANCH:
        steps, ways = map(max, zip(*map(_bounds, argument[1]), strict=True))
        firsts = [branch[0] if branch else (None, None) for branch in argument[1]]
        is_decided = len({_first_letter(*first) for first in firsts} - {None}) == len(firsts)
        return steps, ways + (0 if is_decided else _FORK * (len(firsts) - 1))
    if operation in _REPEATS:
        return _repeat_bounds(operation, argument, following)
    return _EXPONENTIAL, _EXPONENTIAL


def _first_letter(operation: Any, argument: Any) -> str | None:
    if operation is _parser.LITERAL:
        return chr(argument).upper().lower() if argument < 128 and not chr(argument).isspace() else None
    return " " if (operation, argument) == (_parser.IN, [(_parser.CATEGORY, _parser.CATEGORY_SPACE)]) else None


def _repeat_bounds(operation: Any, argument: Any, following: Any) -> tuple[float, float]:
    least, most, body = argument
    steps, ways = _bounds(body)
    if most == 1:
        return steps, 0 if operation is _parser.POSSESSIVE_REPEAT else ways + _FORK
    rounds = _FORK * 2 if most < 30 else 1
    if operation is _parser.POSSESSIVE_REPEAT:
        # `re` mishandles groups and backtracking inside a possessive repeat, so only a body with one way counts.
        return (steps + rounds, 0) if not ways else (_EXPONENTIAL, _EXPONENTIAL)
    if ways:
        return _EXPONENTIAL, _EXPONENTIAL
    is_stopped = len(body) == 1 and body[0][0] is _parser.NOT_LITERAL and following == (_parser.LITERAL, body[0][1])
    return steps + rounds, 0 if is_stopped or least == most else rounds
