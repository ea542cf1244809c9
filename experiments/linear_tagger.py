"""The baseline: a linear tagger with the classifier's pages, cues and decoding, and no pretrained encoder."""

from collections.abc import Iterator
from random import Random

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import SGDClassifier

from induce.models.classifier.decoding import Chances
from induce.models.classifier.domain import Domain
from induce.models.classifier.marking import IGNORED, MarkedSite, targets
from induce.models.classifier.reading import CONTEXTS, Word
from induce.models.classifier.restyling import Stock, made_up_page
from induce.schema import Schema

PAGES_OF_A_SITE = 20
MADE_UP_PAGES = 400
_HASHER = FeatureHasher(2**17, input_type="string")


def features(words: list[Word]) -> Iterator[list[str]]:
    for index, word in enumerate(words):
        near = [f"{at - index}={words[at].text.lower()}" for at in range(max(0, index - 2), min(len(words), index + 3))]
        pairs = zip(CONTEXTS, word.contexts, strict=True)
        contexts = [f"{kind}={one}" for kind, text in pairs for one in text.lower().strip(": ").split()]
        yield [*near, *word.cues, *contexts, *(f"{word.cues[0]} {context}" for context in contexts)]


class LinearTagger:
    def __init__(self, sites: list[MarkedSite], schema: Schema) -> None:
        self.domain = Domain.of(schema, sites)
        stock, draw = Stock(self.domain, sites), Random(0)
        pages = [page for site in sites for page in site.pages[:PAGES_OF_A_SITE]]
        rows: list[list[str]] = []
        tags, begins = [], []
        for page in pages + [made_up_page(stock, draw) for _ in range(MADE_UP_PAGES)]:
            words, own_tags, own_begins = targets(page, self.domain.fields)
            rows += features(words)
            tags += own_tags
            begins += own_begins
        inputs = _HASHER.transform(rows)
        self.tagging, self.beginning = (
            SGDClassifier("log_loss", alpha=1e-5, max_iter=8, tol=None, random_state=0).fit(
                inputs[labels != IGNORED], labels[labels != IGNORED]
            )
            for labels in map(np.array, (tags, begins))
        )

    def predict(self, words: list[Word]) -> Chances:
        if not words:
            return [], []
        inputs = _HASHER.transform(features(words))
        chances = np.zeros((len(words), len(self.domain.fields) + 1))
        chances[:, self.tagging.classes_] = self.tagging.predict_proba(inputs)
        return chances.tolist(), self.beginning.predict_proba(inputs)[:, 1].tolist()
