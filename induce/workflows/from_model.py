"""A wrapper for a site that nobody labelled: the classifier's values, kept where the pages agree on them."""

from collections import defaultdict
from dataclasses import replace

from induce.errors import ExampleError
from induce.examples.labels import Example
from induce.examples.picking import most_informative
from induce.examples.training_set import TrainingSet
from induce.files import StrPath
from induce.learning.reader import Reader
from induce.learning.score.traits import Describer
from induce.models.classifier.decoding import Tagged, assemble
from induce.models.classifier.tagger import TEMPLATE_PAGES, Classifier, Tagger, load_model
from induce.pages import Pages, find_pages, read_pages
from induce.pages.document import Document
from induce.pages.kinds import largest_kind
from induce.pages.sources.directory import Directory
from induce.pages.template import Template
from induce.patml import Wrapper
from induce.reporting import ProblemsOnly, Reporter
from induce.schema import FieldPath, load_schema
from induce.workflows.blending import Blender
from induce.workflows.drafting import Draft, try_draft
from induce.workflows.edits import HEADING

# Long pages take seconds each, and a few of them show as much of a template as many short ones.
FEWEST_PAGES = 10
ENOUGH_TEXT = 600_000
TRIES = 4
EXAMPLES = 4


def draft_from_model(pages: Pages, model: StrPath, schema: StrPath | None, reporter: Reporter) -> Draft:
    directory = Directory(find_pages(pages))
    return draft_from_classifier(
        directory, load_model(model, None if schema is None else load_schema(schema)), reporter
    )


def draft_from_classifier(directory: Directory, model: Classifier, reporter: Reporter) -> Draft:
    pages = {page.name: page for page in read_pages(directory.sample(TEMPLATE_PAGES), reporter.problem)}
    documents = largest_kind(list(map(Document, pages.values())))
    tagger = Tagger(model, Template(documents))
    found: dict[Document, list[Tagged]] = {}
    for document in documents:
        reporter.progress("Tagging", len(found), len(documents))
        found[document] = tagger.mentions(document)
        if len(found) >= FEWEST_PAGES and sum(len(token.text) for one in found for token in one.texts) > ENOUGH_TEXT:
            break
    schema = model.domain.schema
    believed = {name: assemble(own, model.domain) for name, own in _consistent(found, tagger.template).items()}

    def training_set(names: list[str]) -> TrainingSet:
        labelled = [(pages[name], Example(name, believed[name], origin="the model")) for name in names]
        return TrainingSet(labelled, [page for name, page in pages.items() if name not in names], schema)

    blender = Blender([(pages[name], records) for name, records in believed.items()], schema.record)
    best: Wrapper | None = None
    unused = dict(believed)
    for done in range(TRIES):
        reporter.progress("Learning", done, TRIES)
        names = most_informative(unused, EXAMPLES if done % 2 == 0 else 2)
        unused = {name: records for name, records in unused.items() if name not in names}
        # The model's labels may contradict each other, which is why there are several tries.
        if names and (draft := try_draft(training_set(names), ProblemsOnly(reporter))):
            best = blender.blend(best, draft.wrapper) if best else draft.wrapper
    if best is None:
        raise ExampleError("The model finds nothing that these pages have in common. Label a few with `induce label`.")
    heading = f"{HEADING}a model's reading of {len(found)} pages. Check its values."
    return Draft(replace(best, comments=(heading,)), training_set(list(believed)), is_from_model=True)


def _consistent(found: dict[Document, list[Tagged]], template: Template) -> dict[str, list[Tagged]]:
    """Each page's values, without those in a place where their field seldom stands. The surest pages come first."""
    describer = Describer(template, Reader())

    def place(document: Document, one: Tagged) -> object:
        where = describer.place(document, one.value.span[0])
        return where.tags[:4], where.near_classes, where.column

    support: dict[FieldPath, dict[object, float]] = defaultdict(lambda: defaultdict(float))
    for document, own in found.items():
        surest = {
            (one.path, place(document, one)): one.confidence for one in sorted(own, key=lambda one: one.confidence)
        }
        for (path, where), confidence in surest.items():
            support[path][where] += confidence
    steady = {
        document: [one for one in own if 2 * support[one.path][place(document, one)] >= max(support[one.path].values())]
        for document, own in found.items()
    }
    trust = {
        document: sum(one.confidence for one in own) / max(1, len(found[document])) for document, own in steady.items()
    }
    return {document.name: steady[document] for document in sorted(steady, key=trust.__getitem__, reverse=True)}
