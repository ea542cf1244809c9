"""PatML's value rules: what a reader sees of a piece of HTML source.

A piece may start and end anywhere, so it is scanned rather than parsed.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import turbohtml

from induce.pages.page import Span

BREAKS = frozenset(
    "address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset figcaption"
    " figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li main menu nav ol optgroup option p"
    " pre section summary table tbody td tfoot th thead title tr ul".split()
)

_ATTRIBUTES = r"""(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+(?:>|\Z)"""
MARKUP = re.compile(
    r"<(?:"
    r"(?:script(?=[\s/>]).*?(?:</script(?=[\s/>])[^>]*+>|\Z)|style(?=[\s/>]).*?(?:</style(?=[\s/>])[^>]*+>|\Z))"
    rf"|/?([a-z][^\s/>]*+){_ATTRIBUTES}"
    r"|!--(?:-?>|.*?(?:--!?>|\Z))"
    r"|[!?/][^>]*+>"
    r")",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
"""Matches a comment, a declaration, a whole script or style, or a tag, whose name is the group."""

ENTITY = re.compile(r"&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]{0,31});?")


COMMENT = "!"
UNSPACED = "\\u0e01-\\u0eff\\u3041-\\u30ff\\u3400-\\u9fff"
"""For a class of characters: the scripts that put no space between words, in which each letter counts as one."""


class Token(NamedTuple):
    """A tag, other markup, or a run of text."""

    start: int
    end: int
    tag: str
    """Such as "td" or "/td", COMMENT for other markup, or empty for text."""
    text: str = ""


def scan(source: str) -> Iterator[Token]:
    """Tags, other markup and the runs of text that are not blank.

    >>> [token.tag or token.text for token in scan("<B>Born </B> <!-- x -->1821")]
    ['b', 'Born', '/b', '!', '1821']
    """
    at = 0
    for markup in MARKUP.finditer(source):
        start, end = markup.span()
        # Where tags adjoin, one number serves as the end of one and the start of the next, which saves memory.
        start = at if start == at else start
        if at < start and (text := " ".join(turbohtml.unescape(source[at:start]).split())):
            yield Token(at, start, "", text)
        name = markup[1]
        # Interned, since a long page has the same few names a hundred thousand times.
        tag = sys.intern(f"/{name.lower()}" if source[start + 1] == "/" else name.lower()) if name else COMMENT
        yield Token(start, end, tag)
        at = end
    if text := " ".join(turbohtml.unescape(source[at:]).split()):
        yield Token(at, len(source), "", text)


def squeeze(text: str) -> str:
    """The form in which values are compared: people do not type white space or accents as pages do."""
    return unicodedata.normalize("NFD", "".join(text.split()))


def visible_text(source: str) -> str:
    """Drop markup, decode entities and collapse white space. A line or block break reads as a space."""
    if "<" in source:
        pieces = MARKUP.split(source)
        if "&" in source:
            pieces[::2] = map(turbohtml.unescape, pieces[::2])
        pieces[1::2] = [" " if tag and tag.lower() in BREAKS else "" for tag in pieces[1::2]]
        source = "".join(pieces)
    elif "&" in source:
        source = turbohtml.unescape(source)
    return " ".join(source.split())


def attribute_text(source: str) -> str:
    """Decode by HTML's rules for attribute values, under which `?id=1&copy=2` holds no entity."""
    if "&" in source:
        quoted = source.replace('"', "&quot;")
        source = next(turbohtml.tokenize(f'<a v="{quoted}">')).attr("v") or ""
    return " ".join(source.split())


def characters(source: str, run: Span) -> list[tuple[str, int, int]]:
    """Each decoded character of a text run, with the source span that it comes from."""
    at, end = run
    found: list[tuple[str, int, int]] = []
    for entity in ENTITY.finditer(source, at, end):
        written, decoded = entity[0], turbohtml.unescape(entity[0])
        if decoded == written:
            continue
        # In "&copy1901" the entity ends before the match does.
        rest = 0 if written.endswith(";") and not decoded[1:].endswith(";") else len(decoded) - 1
        found += zip(source[at : entity.start()], range(at, end), range(at + 1, end + 1), strict=False)
        at = entity.end() - rest
        found += [(character, entity.start(), at) for character in decoded[: len(decoded) - rest]]
    found += zip(source[at:end], range(at, end), range(at + 1, end + 1), strict=True)
    return found


def visible_span(source: str) -> Span:
    """From the first character that a reader sees to the last. Empty if there is none."""
    if "<" not in source and "&" not in source and (end := len(source.rstrip())):
        return len(source) - len(source.lstrip()), end
    runs = [(token.start, token.end) for token in scan(source) if token.text]
    if not runs:
        return 0, 0
    start = next(start for character, start, _ in characters(source, runs[0]) if not character.isspace())
    end = next(end for character, _, end in reversed(characters(source, runs[-1])) if not character.isspace())
    return start, end
