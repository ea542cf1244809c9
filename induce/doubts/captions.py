"""Captions and headers, known by the tags that hold them, so that one which no labelled page had can be seen."""

import re
from collections import Counter
from functools import lru_cache

from induce.pages.captions import SHORT_CAPTION

_HEADERS = ("<th>", "<dt>")
_TAG_BEFORE = re.compile(r"<\w[^<>|]{0,80}>(?=\s*\Z)")
_MOST_CAPTIONS = 60
_RECURRING = 0.9


@lru_cache(maxsize=256)
def _finder(slots: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(map(re.escape, slots))})\s*+([^\W\d_][^<>|\d]{{2,{SHORT_CAPTION}}}+)<")


def captions_in(source: str, slots: tuple[str, ...]) -> list[str]:
    """
    >>> captions_in("<dt>Born: <dd>Kent <dt>1821<dd>Rye <dt>Died</dt>", ("<dt>",))
    ['Born:', 'Died']
    """
    return [" ".join(caption.split()) for caption in dict.fromkeys(_finder(slots).findall(source))] if slots else []


def caption_slots(cues: list[str], sources: list[str]) -> tuple[str, ...]:
    """Of header tags and those that hold some field's caption, the ones that hold the same few texts throughout."""
    tags = set(_HEADERS)
    for cue in (cue for cue in cues if cue and cue[0] != "<"):
        source = next((source for source in sources if cue in source), "")
        tags.update(_TAG_BEFORE.findall(source, max(0, source.find(cue) - 100), source.find(cue)))

    def holds_captions(tag: str) -> bool:
        pages_with = Counter(caption for source in sources for caption in captions_in(source, (tag,)))
        recurring = sum(count for count in pages_with.values() if count > 1)
        return len(pages_with) <= _MOST_CAPTIONS and recurring > _RECURRING * pages_with.total()

    return tuple(sorted(filter(holds_captions, tags)))
