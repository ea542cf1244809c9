"""Clustering pages by template, to find a site's main kind of page before anything is labelled."""

from collections import Counter

from induce.learning.document import Document
from induce.learning.kinds import of_the_kind, template_of

# The share of two pages' kinds of element that differ, above which they are taken for different templates.
_APART = 0.5


def largest_kind(documents: list[Document]) -> list[Document]:
    if len(documents) < 3:
        return documents
    # scikit-learn takes a second to import, which nothing else in the learner needs.
    from sklearn.cluster import AgglomerativeClustering

    templates = [template_of(document) for document in documents]
    distances = [[len(one ^ other) / max(1, len(one | other)) for other in templates] for one in templates]
    clustering = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=_APART)
    labels = list(clustering.fit_predict(distances))
    largest = Counter(labels).most_common(1)[0][0]
    members = [document for document, label in zip(documents, labels, strict=True) if label == largest]
    # A very full page can be far from the bare ones and still be of their kind.
    return of_the_kind(members, documents)
