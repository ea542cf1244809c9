"""PCRE2 on bytes, through its binding's lower layer: the upper one costs several times a short search.

pyproject.toml holds the binding to one minor release for that reason.
"""

from collections.abc import Iterator
from typing import Any

import pcre2
from pcre2 import _cy

Error = pcre2.LibraryError
group_bytes = _cy.match_substring_bynumber
group_span = _cy.match_substring_span_bynumber

_CONTEXT = _cy.create_match_context()
_NO_UTF_CHECK = 0x40000000
_NOT_EMPTY_AT_START = 0x00000008


class Compiled:
    """An expression for subjects that are valid UTF-8, which is not checked, or else for Latin-1."""

    def __init__(self, expression: str, utf8: bool) -> None:
        text = f"(*UTF)(*UCP){expression}".encode() if utf8 else f"(*UCP){expression}".encode("latin-1")
        self.code = _cy.compile(text, pcre2.IGNORECASE | pcre2.DOTALL)
        _cy.jit_compile(self.code)

    def first(self, subject: bytes) -> Any:
        return _cy.match(self.code, subject, len(subject), 0, _CONTEXT, _NO_UTF_CHECK)[0]

    def every(self, subject: bytes) -> Iterator[Any]:
        at, options, length = 0, _NO_UTF_CHECK, len(subject)
        while match := _cy.match(self.code, subject, length, at, _CONTEXT, options)[0]:
            yield match
            start, at = group_span(match, subject, 0)
            options = _NO_UTF_CHECK if start < at else _NO_UTF_CHECK | _NOT_EMPTY_AT_START
