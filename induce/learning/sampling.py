"""Small samples that leave out no kind of thing."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from induce.learning.score.shapes import shape
from induce.pages.document import Fragment

Item = TypeVar("Item")


def skeleton(fragment: Fragment | None) -> tuple[str, ...]:
    """A fragment's first tags and the shape of a short one's text, which tell unlike fragments apart."""
    if fragment is None:
        return ()
    tokens = fragment.document.tokens_in(fragment.start, fragment.end, 60)
    text = fragment.source if len(tokens) < 8 else ""
    return (*(token.tag for token in tokens), *shape(re.sub(r"<[^>]*>", "", text))[:10])


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` items, evenly apart.

    >>> spread("abcdefg", 3)
    'adg'
    """
    return items[:: math.ceil(len(items) / count) or 1]


def varied(items: Sequence[Item], kind: Callable[[Item], Hashable], count: int) -> list[Item]:
    """At most `count` items, in their order, with as many kinds among them as possible.

    >>> varied("aaaaaaaBaa", str.isupper, 4)
    ['a', 'a', 'B']
    """
    if len(items) <= count:
        return list(items)
    kinds: dict[Hashable, list[int]] = {}
    for index, item in enumerate(items):
        kinds.setdefault(kind(item), []).append(index)
    # A stride spreads each kind's picks over the pages. Common kinds come first, so they are never crowded out.
    strides = [found[:: max(1, len(found) // count)] for found in sorted(kinds.values(), key=len, reverse=True)]
    diverse = [index for index in chain.from_iterable(zip_longest(*strides)) if index is not None][: count * 3 // 4]
    typical = range(0, len(items), max(1, len(items) // (count - len(diverse))))
    return [items[index] for index in sorted(list(dict.fromkeys([*diverse, *typical]))[:count])]


def covering(items: Sequence[Item], signs: Callable[[Item], Iterable[Hashable]], count: int) -> list[Item]:
    """At most `count` items, in their order: each that is the first to show some sign, and a spread of the others.

    >>> covering(["a", "a", "a", "a", "a", "ab", "a"], set, 4)
    ['a', 'a', 'ab']
    """
    if len(items) <= count:
        return list(items)
    seen: set[Hashable] = set()
    firsts = []
    for index, item in enumerate(items):
        if not seen.issuperset(own := set(signs(item))):
            seen |= own
            firsts.append(index)
    kept = {*spread(firsts, count // 2), *spread(range(len(items)), count // 2)}
    return [items[index] for index in sorted(kept)]
