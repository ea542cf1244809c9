"""Telling a site's kinds of page apart, such as its index among its person pages."""

import re
from collections import Counter

from induce.pages.document import Document
from induce.pages.dom import Element

_DIGITS = re.compile(r"\d+")
# The share of two pages' kinds of element that differ, above which they are taken for different kinds of page.
_APART = 0.5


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
