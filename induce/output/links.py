"""Links as JSON Lines keeps them: by field and text, so that they outlast corrections made by hand.

    {"father": {"Hugh Gale": "/03.html"}, "marriages.children": {"John": [["Eve", "/07.html"], ["Ida", null]]}}

Namesakes in one field each have the first other values of their group, by which they are told apart.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from induce.records import Record, leaves, map_leaves
from induce.schema import FieldPath, dotted

Links = dict[str, dict[str, Any]]
Tell = Callable[[str], None]

# A corrected spelling changes about a letter in five at most, and another person's name changes more.
_RESPELLED = 0.8
_MOST_COMPARED = 200
_VALUES_BESIDE = 4


def by_text(records: list[Record], links: list[Record]) -> Links:
    """From a copy of the records that has a link, or None, in place of each value."""
    targets = (link or None for _, link in leaves(map_leaves(links, lambda _, link: link or "")))
    found: Links = defaultdict(lambda: defaultdict(list))
    for (name, text, beside), link in zip(_values(records), targets, strict=True):
        found[name][text].append([beside, link])
    return {
        name: {text: own if len({link for _, link in own}) > 1 else own[0][1] for text, own in texts.items()}
        for name, texts in found.items()
        if any(link for own in texts.values() for _, link in own)
    }


def _values(node: Any, path: FieldPath = (), beside: str = "") -> Iterator[tuple[str, str, str]]:
    """Each value with its field, and the first single values of the record or the list's item that holds it."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _values(child, (*path, name), beside)
    elif isinstance(node, list):
        for item in node:
            own = ", ".join(islice(_singles(item), _VALUES_BESIDE)) if isinstance(item, dict) else beside
            yield from _values(item, path, own)
    else:
        yield dotted(path), str(node), beside


def _singles(group: Record) -> Iterator[str]:
    for value in group.values():
        if isinstance(value, dict):
            yield from _singles(value)
        elif not isinstance(value, list):
            yield str(value)


def is_sound(links: Any) -> bool:
    def is_link(own: Any) -> bool:
        return isinstance(own, str | None)

    def is_pair(own: Any) -> bool:
        return isinstance(own, list) and len(own) == 2 and isinstance(own[0], str) and is_link(own[1])

    return isinstance(links, dict) and all(
        isinstance(texts, dict)
        and all(all(map(is_pair, own)) if isinstance(own, list) else is_link(own) for own in texts.values())
        for texts in links.values()
    )


def in_place(records: list[Record], links: Links, tell: Tell) -> list[Record]:
    """The records again with a link or None in place of each value. `tell` hears what corrections did to links."""
    places: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, text, beside in _values(records):
        places[name, text].append(beside)
    gone = {
        (name, text): own for name, texts in links.items() for text, own in texts.items() if (name, text) not in places
    }
    waiting = {}
    for (name, text), besides in places.items():
        own = links[name][text] if text in links.get(name, ()) else _inherited(name, text, gone, tell)
        own = _of_namesakes(f"'{name}' {text!r}", besides, own, tell) if isinstance(own, list) else [own] * len(besides)
        waiting[name, text] = iter(own)
    return list(map_leaves(records, lambda path, value: next(waiting[dotted(path), str(value)])))


def _inherited(name: str, text: str, gone: dict[tuple[str, str], Any], tell: Tell) -> Any:
    """The link of a value that was moved from another field, or respelled."""
    compared = list(islice(gone, _MOST_COMPARED))
    if len(moved := [one for one in compared if one[1] == text]) == 1:
        return gone.pop(moved[0])
    if not (rivals := {old.casefold(): old for field, old in compared if field == name}):
        return None
    if len(near := get_close_matches(text.casefold(), rivals, 2, _RESPELLED)) != 1:
        tell(f"'{name}' {text!r} has no link, so it joins no other page. Add it under \"links\" if it should.")
        return None
    if own := gone.pop((name, old := rivals[near[0]])):
        tell(f"'{name}' {text!r} keeps the link of {old!r}. Delete that under \"links\" if it is another.")
    return own


def _of_namesakes(what: str, besides: list[str], pairs: list[Any], tell: Tell) -> list[str | None]:
    stated: dict[str, deque[str | None]] = defaultdict(deque)
    for beside, link in pairs:
        stated[beside].append(link)
    counts = Counter(besides)
    changed = [beside for beside in besides if counts[beside] != len(stated[beside])]
    spare = [beside for beside, own in stated.items() if own and beside not in counts]
    if len(set(changed)) == len(spare) == 1 and len(changed) == len(stated[spare[0]]):
        # A value beside them was corrected.
        stated[changed[0]], changed = stated[spare[0]], []
    if changed:
        tell(f'{what} has namesakes, and some cannot be told apart now, so those have no link. Mend "links".')
    unsure = set(changed)
    return [None if beside in unsure else stated[beside].popleft() for beside in besides]
