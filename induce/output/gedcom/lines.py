"""GEDCOM's lines. Nothing in a text can start a line or be read as a pointer."""

import re
from collections.abc import Iterator

# A line may have 255 bytes, with its level, its tag and its end.
_LINE_BYTES = 230
_SHORTEST_CUT = 20


def plain(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def escaped(text: str) -> str:
    return text.replace("@", "@@")


def _fitting(text: str, size: int) -> int:
    """How many characters of a text fit in some bytes."""
    if len(escaped(start := text[:size]).encode(errors="replace")) <= size:
        return len(start)
    for at, letter in enumerate(start):
        if (size := size - len(escaped(letter).encode(errors="replace"))) < 0:
            return at
    return len(start)


def shortened(text: str, size: int = _LINE_BYTES) -> str:
    """As much of a text as one line holds."""
    text = plain(text)
    return text if _fitting(text, size) == len(text) else f"{text[: _fitting(text, size - len('…'.encode()))]}…"


def line(level: int, tag: str, text: str) -> str:
    """For a tag that 5.5.1 does not allow to be continued."""
    return f"{level} {tag} {escaped(shortened(text))}".rstrip()


def continued(level: int, tag: str, text: str) -> Iterator[str]:
    """For a note or a title, of any length."""
    start = f"{level} {tag}"
    for paragraph in map(plain, text.splitlines() or [""]):
        at = 0
        while True:
            cut = at + _fitting(paragraph[at : at + _LINE_BYTES], _LINE_BYTES)
            # Many programs trim a line, so it must not end or start at a space.
            while " " in paragraph[cut - 1 : cut + 1] and at + _SHORTEST_CUT < cut < len(paragraph):
                cut -= 1
            yield f"{start} {escaped(paragraph[at:cut])}" if paragraph else start
            at, start = cut, f"{level + 1} CONC"
            if at >= len(paragraph):
                break
        start = f"{level + 1} CONT"
