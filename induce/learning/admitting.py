"""Pages that are built unlike the labelled ones, and are of their kind all the same, since the rules work there."""

from collections import Counter
from collections.abc import Hashable, Iterator

from induce.learning.context import Context
from induce.learning.reader import Reader
from induce.learning.rules import Either, Emit, Rule
from induce.pages.document import Document, Fragment
from induce.schema import FieldPath

_ITEMS_READ = 3
# One field proves nothing: an index has a heading too.
_FEWEST_FIELDS = 2
_ELEMENTS_COMPARED = 2


def where_rules_work(context: Context, rules: tuple[Rule, ...], pages: list[Document]) -> list[Document]:
    """The pages on which most of the usual fields are found, each standing as it does on a labelled page."""

    def places(document: Document) -> set[tuple[FieldPath, Hashable]]:
        return {(path, _place(context, found)) for path, found in _values(context.reader, rules, document.whole, ())}

    labelled = [places(document) for document in context.labelled] if pages else []
    known = set().union(*labelled)
    pages_with = Counter(path for own in labelled for path in {path for path, _ in own})
    usual = sum(count == len(labelled) for count in pages_with.values())
    needed = max(_FEWEST_FIELDS, usual / 2)
    return [page for page in pages if len({path for path, _ in places(page) & known}) >= needed]


def _place(context: Context, value: Fragment) -> Hashable:
    if value.json:
        return None
    place = context.describer.place(value.document, value.start)
    # Where no class names the elements around a value, only its caption or its column tells it from any other text.
    named = place.near_classes if any(place.near_classes) else (place.caption, place.column)
    return place.tags[:_ELEMENTS_COMPARED], named


def _values(
    reader: Reader, rules: tuple[Rule, ...], fragment: Fragment, path: FieldPath
) -> Iterator[tuple[FieldPath, Fragment]]:
    for rule in rules:
        if isinstance(rule, Either):
            yield from next(filter(None, (list(_values(reader, (one,), fragment, path)) for one in rule.children)), ())
        elif not isinstance(rule, Emit):
            for part in reader.of(rule.step).split(fragment, _ITEMS_READ if rule.every else 1):
                yield from _values(reader, rule.children, part, path)
        elif rule.children:
            yield from _values(reader, rule.children, fragment, (*path, rule.name))
        elif not reader.is_blank(fragment):
            yield (*path, rule.name), fragment
