"""Running a classifier over the pages of one site."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Protocol

from induce.drift.observing import marks_in
from induce.errors import ModelError
from induce.extras import needing
from induce.files import StrPath
from induce.models.classifier.decoding import Chances, Mention, assemble, mentions
from induce.models.classifier.domain import Domain
from induce.models.classifier.reading import Template, Word, read_words
from induce.pages import Page
from induce.pages.dom import check_nesting
from induce.patml import Extraction, Record
from induce.records import map_values
from induce.schema import Schema, dotted

TEMPLATE_PAGES = 40


class Classifier(Protocol):
    domain: Domain

    def predict(self, words: list[Word]) -> Chances: ...


def load_model(folder: StrPath, schema: Schema | None = None) -> Classifier:
    """Raises ModelError if the model was trained for other fields than the schema's."""
    with needing("model"):
        from induce.models.classifier.storage import Model

    model = Model.load(folder)
    own = model.domain.schema
    if schema:
        wanted = schema.record.leaves()
        shared = set(wanted) & set(model.domain.fields)
        if 2 * len(shared) < min(len(wanted), len(model.domain.fields)) or not shared:
            raise ModelError(
                f"{folder}: was trained for {own.name or own.field_list()}, not for"
                f" {schema.name or ', '.join(map(dotted, wanted))}. Train a model on sites with those fields."
            )
    return model


@dataclass(frozen=True)
class Tagger:
    model: Classifier
    template: Template
    marks: frozenset[str] = frozenset()
    """The marks that most of the site's pages have now."""

    @classmethod
    def for_site(cls, model: Classifier, pages: list[Page]) -> "Tagger":
        pages_with = Counter(mark for page in pages for mark in marks_in(page.source))
        return cls(model, Template.of(pages), frozenset(mark for mark, n in pages_with.items() if 2 * n > len(pages)))

    def mentions(self, page: Page) -> list[Mention]:
        words = read_words(check_nesting(page), self.template)
        return mentions(page, words, self.model.predict(words), self.model.domain)

    def records(self, page: Page, schema: Schema | None = None) -> list[Record]:
        """With a schema, the records have its fields and its nesting."""
        domain = replace(self.model.domain, schema=schema) if schema else self.model.domain
        fields = set(domain.fields)
        return assemble([one for one in self.mentions(page) if one.path in fields], domain)


def extraction_of(page: Page, records: list[Record], spans: bool) -> Extraction:
    """From records whose values know their spans, and their confidence if the model found them."""
    places = map_values(records, lambda value: list(value.span)) if spans else None
    sure = map_values(records, lambda value: round(value.confidence, 3) if hasattr(value, "confidence") else None)
    return Extraction(page.name, map_values(records, str), places, model=sure)
