"""Following paths without keeping places, and so without decoding the scripts that cannot hold their keys."""

import re
from collections.abc import Iterator

from induce.pages.scripts import Json, json_in
from induce.patml.runtime import pcre
from induce.patml.units.paths import Turn, Way, parse_path, reached, spread

# Searches for a literal, which PCRE2 makes many bytes at a time. It reads a script's content one byte at a time.
_OPENING = pcre.Compiled(r"<(?:!--|script(?=[\s>])[^>]*+>?)", utf8=False)
_CLOSING = pcre.Compiled("</script", utf8=False)
_MAY_BE_JSON = re.compile(rb"\s*[\[{]")


class Path:
    def __init__(self, text: str) -> None:
        self.turns = parse_path(text)
        words = (one.value or one.keys[0] for one in self.turns if one.way is not Way.INDEX and len(one.keys) == 1)
        # Encoders escape other characters as they please.
        self.word = next((f'"{word}"'.encode() for word in words if word.isalnum() and word.isascii()), b"")


class Scripts:
    """One page's. Its fields mostly start from one object in one script, so each of these is found once."""

    def __init__(self) -> None:
        self._holding: dict[tuple[int, bytes], tuple[bytes, list[bytes]]] = {}
        """By a text's identity, since hashing a page is slow. The text is kept so that its identity stays its own."""
        self._reached: dict[tuple[bytes, tuple[Turn, ...]], list[Json]] = {}

    def texts(self, path: Path, source: bytes) -> Iterator[str]:
        if (key := (id(source), path.word)) not in self._holding:
            is_json = _MAY_BE_JSON.match(source)
            self._holding[key] = source, [source] if is_json else list(_scripts_with(path.word, source))
        return (one.text for script in self._holding[key][1] for one in spread(self._after(script, path.turns)))

    def _after(self, script: bytes, turns: tuple[Turn, ...]) -> list[Json]:
        if (script, turns) not in self._reached:
            found = reached(turns[-1], self._after(script, turns[:-1])) if turns else json_in(script.decode())
            self._reached[script, turns] = found
        return self._reached[script, turns]


def _scripts_with(word: bytes, source: bytes) -> Iterator[bytes]:
    at = 0
    while (next_word := source.find(word, at)) >= 0:
        while at <= next_word:
            if not (opening := _OPENING.first(source, at)):
                return
            start, inner = pcre.group_span(opening, source, 0)
            if source.startswith(b"<!", start):
                at = end if (end := source.find(b"-->", inner)) >= 0 else len(source)
            else:
                closing = _CLOSING.first(source, inner)
                at = pcre.group_span(closing, source, 0)[0] if closing else len(source)
                if source.find(word, max(inner, next_word), at) >= 0:
                    yield source[start:at]
