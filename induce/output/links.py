"""Links as JSON Lines keeps them: by field and text, so that they outlast corrections made by hand.

{"father": {"Hugh Gale": "/03.html"}, "marriages.children": {"John": ["/07.html", null]}}

Namesakes in one field have a list, in their order.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from typing import Any

from induce.records import Record, by_field, map_leaves
from induce.schema import FieldPath, dotted

Links = dict[str, dict[str, Any]]

# A corrected spelling changes about a letter in five at most, and another person's name changes more.
_RESPELLED = 0.8
_MOST_COMPARED = 200


def by_text(records: list[Record], links: list[Record]) -> Links:
    """From a copy of the records that has a link, or None, in place of each value."""
    found: dict[str, dict[str, list[str | None]]] = {}
    for name, text, link in _paired(records, links, ()):
        found.setdefault(name, {}).setdefault(text, []).append(link)
    return {
        name: {text: own if len(set(own)) > 1 else own[0] for text, own in texts.items()}
        for name, texts in found.items()
        if any(map(any, texts.values()))
    }


def _paired(node: Any, links: Any, path: FieldPath) -> Iterator[tuple[str, str, str | None]]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _paired(child, links[name], (*path, name))
    elif isinstance(node, list):
        for child, link in zip(node, links, strict=True):
            yield from _paired(child, link, path)
    else:
        yield dotted(path), str(node), links


def in_place(records: list[Record], links: Links, tell: Callable[[str], None]) -> list[Record]:
    """The records again with a link or None in place of each value. `tell` hears what corrections did to links."""
    values = by_field(records)
    waiting = {
        (name, text): iter(own)
        for name, stated in links.items()
        for text, own in _of_field(name, Counter(map(str, values.get(name, []))), stated, tell).items()
    }
    return list(map_leaves(records, lambda path, value: next(waiting.get((dotted(path), str(value)), iter(())), None)))


def _of_field(name: str, counts: Counter[str], stated: dict[str, Any], tell: Callable[[str], None]) -> dict[str, Any]:
    gone = {text.casefold(): text for text in stated if text not in counts}
    found = {}
    for text, count in counts.items():
        own = stated.get(text)
        if text not in stated and gone:
            near = get_close_matches(text.casefold(), gone, 2, _RESPELLED) if len(gone) <= _MOST_COMPARED else []
            if len(near) != 1:
                tell(f"'{name}' {text!r} has no link, so it joins no other page. Add it under \"links\" if it should.")
            elif own := stated[old := gone.pop(near[0])]:
                tell(f"'{name}' {text!r} keeps the link of {old!r}. Delete that under \"links\" if it is another.")
        if isinstance(own, list) and len(own) != count:
            tell(f"'{name}' has {count} of {text!r} and {len(own)} links for them, so none is used. Mend \"links\".")
        elif own:
            found[text] = own if isinstance(own, list) else [own] * count
    return found
