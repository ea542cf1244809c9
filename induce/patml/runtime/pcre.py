"""PCRE2 on bytes, through its binding's lower layer: the upper one costs several times a short search.

pyproject.toml holds the binding to one minor release for that reason.
"""

from collections.abc import Iterator
from typing import Any

import pcre2
from pcre2 import _cy

Error = pcre2.LibraryError
group_span = _cy.match_substring_span_bynumber
substitute = _cy.substitute

GIVE_UP = "(?&give_up)"
"""Ends a search with an error, since nothing else tells "cannot say" from "no match". It calls itself for ever."""
DEFINES_GIVE_UP = {"give_up": GIVE_UP}

_CONTEXT = _cy.create_match_context()
_NO_UTF_CHECK = 0x40000000
_NOT_EMPTY_AT_START = 0x00000008

REPLACE_ALL = int(_cy.SubstituteOption.GLOBAL) | _NO_UTF_CHECK
COLLECT_FIRST = int(_cy.SubstituteOption.REPLACEMENT_ONLY | _cy.SubstituteOption.UNSET_EMPTY) | _NO_UTF_CHECK
"""Makes `substitute` return only the replacement, and so any number of groups in one call."""
COLLECT_ALL = COLLECT_FIRST | REPLACE_ALL


def code_of(expression: bytes) -> Any:
    code = _cy.compile(expression, pcre2.IGNORECASE | pcre2.DOTALL)
    _cy.jit_compile(code)
    return code


class Compiled:
    """An expression for subjects that are valid UTF-8, which is not checked, or else for Latin-1."""

    def __init__(self, expression: str, utf8: bool) -> None:
        self.code = code_of(f"(*UTF)(*UCP){expression}".encode() if utf8 else f"(*UCP){expression}".encode("latin-1"))

    def first(self, subject: bytes, at: int = 0) -> Any:
        return _cy.match(self.code, subject, len(subject), at, _CONTEXT, _NO_UTF_CHECK)[0]

    def every(self, subject: bytes) -> Iterator[Any]:
        at, options, length = 0, _NO_UTF_CHECK, len(subject)
        while match := _cy.match(self.code, subject, length, at, _CONTEXT, options)[0]:
            yield match
            start, at = group_span(match, subject, 0)
            options = _NO_UTF_CHECK if start < at else _NO_UTF_CHECK | _NOT_EMPTY_AT_START

    def spans(self, text: str, subject: bytes, group: int) -> Iterator[tuple[int, int]]:
        """A group's place in each match, in the characters of a text, given its UTF-8."""
        found = (group_span(match, subject, group) for match in self.every(subject))
        if len(text) == len(subject):
            yield from found
            return
        at = characters = 0
        for start, end in found:
            if start >= 0:
                between = len(subject[min(at, start) : max(at, start)].decode())
                at, characters = start, characters + (between if start > at else -between)
            yield (characters, characters + len(subject[start:end].decode())) if start >= 0 else (start, end)
