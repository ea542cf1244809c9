"""Which pages are of the labelled kind where their build misleads, by whether the rules work there."""

from collections import Counter
from collections.abc import Hashable

from induce.learning.context import Context
from induce.learning.rules import Rule
from induce.pages.document import Document, Fragment
from induce.pages.kinds import build_of, section_of
from induce.schema import FieldPath

_ITEMS_READ = 3
# One field proves nothing: an index has a heading too.
_FEWEST_FIELDS = 2
_ELEMENTS_COMPARED = 2


def where_rules_work(context: Context, rules: tuple[Rule, ...], pages: list[Document]) -> list[Document]:
    """The pages on which most of the usual fields are found, each standing as it does on a labelled page."""

    def places(document: Document) -> set[tuple[FieldPath, Hashable]]:
        values = context.reader.values(rules, document.whole, _ITEMS_READ)
        return {(path, _place(context, found)) for path, found in values}

    labelled = [places(document) for document in context.labelled] if pages else []
    known = set().union(*labelled)
    pages_with = Counter(path for own in labelled for path in {path for path, _ in own})
    usual = sum(count == len(labelled) for count in pages_with.values())
    needed = max(_FEWEST_FIELDS, usual / 2)
    return [page for page in pages if len({path for path, _ in places(page) & known}) >= needed]


def without_other_sections(context: Context, rules: tuple[Rule, ...], pages: list[Document]) -> list[Document]:
    """A bare page of the kind and a calendar both have little but a heading. Only their addresses tell them apart."""
    own = {section_of(document.name) for document in context.labelled}
    # Where each page has a folder of its own, folders are no sections.
    if 1 < len(own) == len(context.labelled):
        return pages
    elsewhere = [page for page in pages if section_of(page.name) not in own]
    own |= {section_of(page.name) for page in where_rules_work(context, rules, elsewhere)}
    # Pages that are built just like the labelled ones are of their kind under any address.
    core = frozenset.intersection(*map(build_of, context.labelled)) if elsewhere else frozenset()
    return [page for page in pages if section_of(page.name) in own or core <= build_of(page)]


def _place(context: Context, value: Fragment) -> Hashable:
    if value.json:
        return None
    place = context.describer.place(value.document, value.start)
    # Where no class names the elements around a value, only its caption or its column tells it from any other text.
    named = place.near_classes if any(place.near_classes) else (place.caption, place.column)
    return place.tags[:_ELEMENTS_COMPARED], named
