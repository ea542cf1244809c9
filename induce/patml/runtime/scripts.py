"""Following paths without keeping places, and so without decoding the scripts that cannot hold their keys."""

import re
from collections.abc import Iterator

from induce.pages.scripts import Json, json_in
from induce.patml.runtime import pcre
from induce.patml.runtime.cleaning import SEPARATOR
from induce.patml.units.paths import Turn, Way, parse_path, reached, spread

_SCRIPT = pcre.code_of(rb"<(?:!--.*?(?:-->|\z)(*SKIP)(*FAIL)|script(?=[\s>])[^>]*+>?((?:[^<]++|<(?!/script))*+))")
_MAY_BE_JSON = re.compile(rb"\s*[\[{]")


class Path:
    def __init__(self, text: str) -> None:
        self.turns = parse_path(text)
        words = (one.value or one.keys[-1] for one in self.turns if one.way is not Way.INDEX and len(one.keys) == 1)
        # Encoders escape other characters as they please.
        self.words = [word.encode() for word in words if word.isalnum() and word.isascii()]


class Scripts:
    """One page's. Its fields mostly start from one object in one script, so each of these is found once."""

    def __init__(self) -> None:
        self._scripts: dict[bytes, list[bytes]] = {}
        self._reached: dict[tuple[bytes, tuple[Turn, ...]], list[Json]] = {}

    def texts(self, path: Path, source: bytes) -> Iterator[str]:
        if source not in self._scripts:
            self._scripts[source] = [source] if _MAY_BE_JSON.match(source) else _scripts_in(source)
        for script in self._scripts[source]:
            if all(map(script.__contains__, path.words)):
                yield from (one.text for one in spread(self._after(script, path.turns)))

    def _after(self, script: bytes, turns: tuple[Turn, ...]) -> list[Json]:
        if (script, turns) not in self._reached:
            found = reached(turns[-1], self._after(script, turns[:-1])) if turns else json_in(script.decode())
            self._reached[script, turns] = found
        return self._reached[script, turns]


def _scripts_in(source: bytes) -> list[bytes]:
    found: bytes = pcre.substitute(_SCRIPT, b"<script>$1" + SEPARATOR, source, 0, pcre.COLLECT_ALL)[0]
    return found.split(SEPARATOR)
