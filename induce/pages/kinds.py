"""Telling a site's kinds of page apart, such as its index among its person pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from induce.pages.document import Document
from induce.pages.dom import Element

_DIGITS = re.compile(r"\d+")
# The share of two pages' kinds of element that differ, above which they are taken for different kinds of page.
_APART = 0.5
# What this share of a kind's pages have belongs to its template.
_USUAL = 0.8
# Two kinds are one if no more of their templates than this is missing from the other's pages.
_STRAY = 0.03
# Pages of one kind differ in their optional parts, by up to this share of what they have in common.
_INSTEAD = 0.2
_INSTEAD_AT_LEAST = 2
# Each page is compared with this many kinds at most, so time grows only with the number of pages.
_KINDS_OF_A_SHAPE = 12
_SHAPES = 200
_DEEPEST = 6
_STEM = re.compile(r"(?![\da-f]{8})[^\W\d]*(?:-[^\W\d]+)?(?=[-_]?\d)")


def build_of(document: Document) -> frozenset[str]:
    """The kinds of element in a page, each with its class and its parent's name and class."""

    def name(element: Element | None) -> str:
        return f"{element.tag}.{element.classes}" if element else ""

    return frozenset(_DIGITS.sub("", pair) for pair in {f"{name(e.parent)}>{name(e)}" for e in document.dom.elements})


def of_the_kind(examples: list[Document], others: list[Document]) -> list[Document]:
    """The pages that are built like the examples.

    What every page has, such as a menu, says nothing about kinds, so the rest decides where there is enough of it.
    """
    builds = {document: build_of(document) for document in examples + others}
    shared = frozenset.intersection(*(builds[document] for document in examples))
    known = frozenset.union(*(builds[document] for document in examples))
    pages_with = Counter(feature for build in builds.values() for feature in build)
    telling = {feature for feature in shared if pages_with[feature] < len(builds)}

    def belongs(build: frozenset[str]) -> bool:
        lacks_the_core = len(telling) >= 5 and len(build & telling) < 0.25 * len(telling)
        lacks_the_core &= len(shared - build) > 0.2 * len(shared)
        is_strange = len(build - known) > max(3, 0.1 * len(build))
        return not (is_strange and lacks_the_core) and len(build & shared) >= 0.3 * min(len(shared), len(build))

    return [document for document in others if belongs(builds[document])]


def largest_kind(documents: list[Document]) -> list[Document]:
    if len(documents) < 3:
        return documents
    # scikit-learn takes a second to import, which nothing else in the learner needs.
    from sklearn.cluster import AgglomerativeClustering

    builds = [build_of(document) for document in documents]
    distances = [[len(one ^ other) / max(1, len(one | other)) for other in builds] for one in builds]
    clustering = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=_APART)
    labels = list(clustering.fit_predict(distances))
    largest = Counter(labels).most_common(1)[0][0]
    members = [document for document, label in zip(documents, labels, strict=True) if label == largest]
    # A very full page can be far from the bare ones and still be of their kind.
    return of_the_kind(members, documents)


def shape_of(address: str) -> str:
    """What the addresses of one kind of page tend to share: the first folder, the depth, and a word before a number.

    >>> [shape_of(f"http://a.test/{path}") for path in ("people/ada", "people/7/", "list?page=2", "ind12.html", "ada")]
    ['/people/*', '/people/#', '/list', '/ind#', '/*']
    """
    parts = urlsplit(address)
    steps = [step for step in unquote(f"{parts.path}/{parts.fragment}").lower().split("/")[:_DEEPEST] if step]
    if not steps:
        return "/"
    last = f"{stem[0]}#" if (stem := _STEM.match(steps[-1])) else "*"
    if len(steps) == 1:
        return f"/{steps[0] if parts.query and not stem else last}"
    return f"/{'#' if _DIGITS.search(steps[0]) else steps[0]}{'/*' * (len(steps) - 2)}/{last}"


def section_of(name: str) -> str:
    """The first folder of a page's address, or its script. Saved files have none, since people name them freely.

    >>> [section_of(f"http://a.test/{path}") for path in ("people/ada", "people/7/", "list?page=2", "ada", "ind7.html")]
    ['people', 'people', 'list', '*', '*']
    """
    if "://" not in name:
        return ""
    first, *rest = shape_of(name).removeprefix("/").split("/")
    return first if rest or urlsplit(name).query or not first else "*"


@dataclass
class _Kind:
    names: list[str] = field(default_factory=list)
    pages_with: Counter[str] = field(default_factory=Counter)
    _template: tuple[int, frozenset[str]] = (0, frozenset())

    def template(self) -> frozenset[str]:
        """It is worked out again when the kind has grown by a tenth."""
        if (size := len(self.names)) > 1.1 * self._template[0]:
            self._template = size, frozenset(one for one, count in self.pages_with.items() if count >= _USUAL * size)
        return self._template[1]

    def takes(self, build: frozenset[str]) -> bool:
        """A fuller page has more than the template, and a bare one less. Another kind has something else instead."""
        lacking, strange = len(self.template() - build), len(build - self.pages_with.keys())
        shared = len(build) - strange
        return min(lacking, strange) <= max(_INSTEAD_AT_LEAST, _INSTEAD * shared) and shared >= _APART * min(
            len(build), len(self.template())
        )

    def add(self, names: list[str], features: Iterable[str] | Counter[str]) -> None:
        self.names += names
        self.pages_with.update(features)

    def is_like(self, other: "_Kind") -> bool:
        missing = len(self.template() - other.pages_with.keys()) + len(other.template() - self.pages_with.keys())
        return missing <= _STRAY * len(self.template())


def kinds_among(documents: Iterable[Document]) -> list[list[str]]:
    """The names of a site's pages by kind, the largest kind first. No page is kept, so they may be any number.

    Pages whose addresses have one shape are of one kind unless they are built very differently. Pages of different
    shapes are of one kind only if they are built very much alike.
    """
    by_shape: dict[str, list[_Kind]] = defaultdict(list)
    for document in documents:
        shape, build = shape_of(name := document.page.name), build_of(document)
        own = by_shape[shape if shape in by_shape or len(by_shape) < _SHAPES else ""]
        nearest = min(own, key=lambda kind: len(kind.template() ^ build), default=None)
        if not nearest or (not nearest.takes(build) and len(own) < _KINDS_OF_A_SHAPE):
            own.append(nearest := _Kind())
        nearest.add([name], build)
    kinds: list[_Kind] = []
    for kind in sorted((kind for own in by_shape.values() for kind in own), key=lambda kind: -len(kind.names)):
        if like := next((one for one in kinds[:_SHAPES] if one.is_like(kind)), None):
            like.add(kind.names, kind.pages_with)
        else:
            kinds.append(kind)
    return sorted((kind.names for kind in kinds), key=len, reverse=True)
