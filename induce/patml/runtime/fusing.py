"""Fusing a pattern and the patterns below it into one PCRE2 expression, so that one call finds all their parts.

A child becomes a `(*scan_substring:…)` assertion on its parent's group, and a substitution writes out the groups that
are wanted. Such an assertion ends where its group does, but sees past its start, so what looks there is respelled.
"""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from induce.patml.dialect import tokens_of
from induce.patml.nodes import Expression, Pattern, Unit
from induce.patml.runtime import pcre, spelling
from induce.patml.runtime.cleaning import SEPARATOR
from induce.patml.runtime.engines import Searcher, searcher
from induce.patml.units.elements import LAST, Stage, defining, parse_selector

_MATCH_LIMIT = "(*LIMIT_MATCH=3000000)"
# The limit does not count a possessive scan, so a search that may start one anywhere is left to `regex` in a long part.
_UNLESS_LONG = f"(?(?=.{{3000}}){pcre.GIVE_UP})"
_NOT_FUSED = re.compile(r"\\[1-9]|\(\?[a-z-]*m")
_LOOKS_BEHIND = ("(?<=", "(?<!")
_CAPTURING = re.compile(r"\((?:\?P?<\w+>)?")
_ENDS_EACH_PART = re.compile(r"\(\.\+\?\)\(\?:[^()]*\|\$\)")


def can_fuse(pattern: Pattern) -> bool:
    """Whether a pattern can stand at the top of a fusion and, if it takes the first match, inside one."""
    own = pattern.alternatives
    if pattern.carry or (pattern.first and pattern.exceptions) or (len(own) > 1 and not pattern.first):
        return False
    if not all(map(_can_embed, (*own, *pattern.exceptions))):
        return False
    if own[0].unit is Unit.REGEX and not pattern.first:
        return bool(searcher(own[0].text).bounded or _ENDS_EACH_PART.fullmatch(own[0].text))
    words = max(len(parse_selector(one.text)) if one.unit is Unit.ELEMENT else 1 for one in own)
    return words == 1 or (pattern.first and len(own) == 1)


def _can_embed(expression: Expression) -> bool:
    if expression.unit is not Unit.REGEX:
        return expression.unit is Unit.ELEMENT
    own = searcher(expression.text)
    tokens = tokens_of(own.text)
    behind = (tokens[at + 1 : at + 3] for at, token in enumerate(tokens) if token in _LOOKS_BEHIND)
    looks_at_one = all(rest == [")"] and one not in ("^", "$", r"\A", r"\b", r"\B") for one, *rest in behind)
    return own.tree is not None and looks_at_one and not any(map(_NOT_FUSED.match, tokens))


@dataclass(eq=False)
class Found:
    """What a pattern hands on, and the first-match patterns that search that."""

    pattern: Pattern
    inside: list["Found"] = field(default_factory=list)
    group: int = 0


def compiled(top: Found, wanted: list[Found]) -> tuple[Any, bytes]:
    """The code that finds a tree's parts, and the replacement that writes out some of them."""
    writer = _Writer()
    text = writer.found(top, None) + defining(writer.definitions)
    # PCRE2 reads bytes more than twice as fast as characters, and a selector in ASCII cannot tell them apart.
    code = pcre.Compiled(_MATCH_LIMIT + text, utf8=writer.has_regex or not text.isascii()).code
    return code, b"".join(b"${%d}%s" % (one.group, SEPARATOR) for one in wanted)


class _Writer:
    """Writes from left to right, which is how groups are numbered. `within` is the group searched, if not all."""

    def __init__(self) -> None:
        self.groups = count(1)
        self.definitions = dict(pcre.DEFINES_GIVE_UP)
        self.has_regex = False

    def found(self, found: Found, within: int | None) -> str:
        pattern = found.pattern
        self.has_regex |= any(one.unit is Unit.REGEX for one in (*pattern.alternatives, *pattern.exceptions))
        if len(pattern.alternatives) > 1:
            found.group = next(self.groups)
            ways = "|".join(self._onward(one, within) for one in pattern.alternatives)
            text = f"(?|{ways})" if within else rf"\A(?|{ways})"
        elif (only := pattern.alternatives[0]).unit is Unit.ELEMENT:
            text, found.group = self._selector(parse_selector(only.text), within)
        else:
            found.group = next(self.groups)
            text = self._onward(only, within) if within else self._top(searcher(only.text), pattern.first)
        group = found.group
        dropped = "".join(
            f"(*scs:({group}){self._search(searcher(one.text), group, False)})|" for one in pattern.exceptions
        )
        children = "".join(f"(?>(*scs:({group}){self.found(one, group)})|)" for one in found.inside)
        if dropped:
            # A part that is dropped ends the match in failure, and the search goes on after it.
            return rf"(?>{text})(?(?={dropped[:-1]})(*SKIP)(*FAIL)){children}"
        return f"(?>{text}){children}" if within else f"(?:{text}){children}"

    def _onward(self, expression: Expression, within: int | None) -> str:
        if expression.unit is Unit.ELEMENT:
            return self._counted(parse_selector(expression.text)[0])
        return self._search(searcher(expression.text), within, True)

    def _search(self, own: Searcher, within: int | None, captures: bool) -> str:
        skip = "" if own.is_anchored else ".*?" if own.bounded else f"{_UNLESS_LONG}.*?"
        return skip + _embedded(own, within, captures)

    def _top(self, own: Searcher, first: bool) -> str:
        """Left unanchored, so that PCRE2 can skip to its first letters many bytes at a time."""
        if own.bounded or not first:
            return _embedded(own, None, True)
        return rf"\A{self._search(own, None, True)}"

    def _counted(self, stage: Stage) -> str:
        self.definitions |= stage.definitions
        repeat = "++" if stage.position == LAST else f"{{{stage.position}}}+" if stage.position else ""
        return f"(?:{stage.next}){repeat}"

    def _selector(self, stages: tuple[Stage, ...], within: int | None) -> tuple[str, int]:
        """An expression for the first match of a selector, and the group that it hands on."""
        stage, group = stages[0], next(self.groups)
        self.definitions |= stage.definitions
        is_open = not (within or stage.position)
        text = stage.search if is_open else ("" if within else r"\A") + self._counted(stage)
        if len(stages) == 1:
            return text, group
        inner, last = self._selector(stages[1:], group)
        if is_open:
            return f"{text}(?>(*scs:({group}){inner})|(*SKIP)(*FAIL))", last
        return f"{text}{'' if stage.position else '+?'}(?>(*scs:({group}){inner}))", last


def _embedded(expression: Searcher, within: int | None, captures: bool) -> str:
    """An expression with one group, for what it hands on, or with none."""
    tokens, is_anchored = tokens_of(expression.bounded or expression.text), expression.is_anchored
    # Only at a group's start is all that remains of it the whole of it.
    at_start = rf"(?=(?-i:\g{{{within}}})\z)"
    spelled = []
    is_wanted = captures
    for at, token in enumerate(tokens):
        own = spelling.token_for_pcre2(tokens, at)
        if _CAPTURING.fullmatch(token):
            own, is_wanted = "(" if is_wanted else "(?:", False
        elif within and token in ("^", r"\A"):
            own = "" if at == 0 and is_anchored else at_start
        elif within and at > 1 and tokens[at - 2] in _LOOKS_BEHIND:
            own = f"(?!{at_start}))"
        elif within and token in (r"\b", r"\B") and not spelling.is_letter(tokens, at - 1):
            word = spelling.for_pcre2(r"\w")
            own = f"(?{at_start}(?{'=' if token.islower() else '!'}{word})|{own})"
        spelled.append(own)
    return f"({''.join(spelled)})" if captures and not expression.group else f"(?:{''.join(spelled)})"
