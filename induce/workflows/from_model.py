"""A wrapper for a site that nobody labelled: the classifier's values, kept where the pages agree on them."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from induce.errors import ExampleError
from induce.examples.picking import most_informative
from induce.examples.reading import Example, located
from induce.examples.training_set import TrainingSet
from induce.files import StrPath
from induce.learning.clusters import largest_kind
from induce.learning.document import Document
from induce.learning.site import Site
from induce.learning.traits import Traits
from induce.models.classifier.decoding import Mention, assemble
from induce.models.classifier.reading import Template
from induce.models.classifier.tagger import TEMPLATE_PAGES, Classifier, Tagger, load_model
from induce.pages import Pages, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.patml import Record, Wrapper
from induce.records import map_values
from induce.reporting import Quiet, Reporter
from induce.schema import FieldPath, load_schema
from induce.workflows.blending import Blender
from induce.workflows.edits import HEADING, sealed, with_edits
from induce.workflows.from_examples import LearnResult, draft_wrapper
from induce.workflows.summary import summarise

# Long pages take seconds each, and a few of them show as much of a template as many short ones.
FEWEST_PAGES = 10
ENOUGH_TEXT = 600_000
TRIES = 4
EXAMPLES = 4
Place = tuple[object, ...]


def teacher_for(
    pages: Pages, model: StrPath, schema: StrPath | None, reporter: Reporter
) -> Callable[[Wrapper | None], LearnResult]:
    """A function from an edited wrapper, if there is one, to the wrapper that a model teaches."""
    directory = Directory(find_pages(pages))
    return partial(
        learn_from_model, directory, load_model(model, None if schema is None else load_schema(schema)), reporter
    )


def learn_from_model(
    directory: Directory, model: Classifier, reporter: Reporter, edited: Wrapper | None = None
) -> LearnResult:
    pages = list(read_pages(directory.sample(TEMPLATE_PAGES), reporter.problem))
    by_name = {page.name: page for page in pages}
    documents = largest_kind([Document(page) for page in pages])
    tagger = Tagger(model, Template.of(by_name[document.name] for document in documents))
    found: dict[Document, list[Mention]] = {}
    for document in documents:
        reporter.progress("Tagging", len(found), len(documents))
        found[document] = tagger.mentions(by_name[document.name])
        if len(found) >= FEWEST_PAGES and sum(len(token.text) for one in found for token in one.texts) > ENOUGH_TEXT:
            break
    steady, trust = _consistent(found)
    believed = {document.name: assemble(own, model.domain) for document, own in steady.items()}
    believed = dict(sorted(believed.items(), key=lambda entry: -trust[entry[0]]))
    schema = model.domain.schema
    blender = Blender([(by_name[name], records) for name, records in believed.items()], schema.record)
    best: Wrapper | None = None
    unused = {name: records for name, records in believed.items() if records}
    for done in range(TRIES):
        reporter.progress("Learning", done, TRIES)
        names = most_informative(unused, EXAMPLES if done % 2 == 0 else 2)
        unused = {name: records for name, records in unused.items() if name not in names}
        labelled = [(by_name[name], Example(name, _as_labels(believed[name]), origin="the model")) for name in names]
        with suppress(ExampleError):
            if labelled:
                others = [page for page in pages if page.name not in names]
                learned = draft_wrapper(TrainingSet(labelled, others, schema), Quiet()).wrapper
                best = blender.blend(best, learned) if best else learned
    if best is None:
        raise ExampleError("The model finds nothing that these pages have in common. Label a few with `induce label`.")
    best = replace(best, comments=(f"{HEADING}a model's reading of {len(found)} pages. Check its values.",))
    wrapper = sealed(with_edits(best, edited, schema.record) if edited else best, pages, edited)
    training_set = TrainingSet([(by_name[name], Example(name, own)) for name, own in believed.items()], [], schema)
    return LearnResult(wrapper, summarise(wrapper, training_set))


def _as_labels(records: list[Record]) -> list[Record]:
    return list(map_values(records, lambda value: located(str(value), value.span)))


def _consistent(found: dict[Document, list[Mention]]) -> tuple[dict[Document, list[Mention]], dict[str, float]]:
    """Each page's values, without those in a place where their field seldom stands, and how well the page agrees."""
    site = Site(list(found), (one.value for own in found.values() for one in own if one.value.confidence > 0.9))
    traits = Traits(site)

    def place(document: Document, one: Mention) -> Place:
        tags, _, classes, _, column = traits.at(document, one.value.span[0])
        return tags[:4], classes, column  # type: ignore[index]

    support: dict[FieldPath, Counter[Place]] = {}
    for document, own in found.items():
        best: dict[tuple[FieldPath, Place], float] = {}
        for one in own:
            key = one.path, place(document, one)
            best[key] = max(best.get(key, 0), one.value.confidence)
        for (path, where), confidence in best.items():
            support.setdefault(path, Counter())[where] += confidence  # type: ignore[assignment]
    steady, trust = {}, {}
    for document, own in found.items():
        kept = [one for one in own if support[one.path][place(document, one)] >= 0.5 * max(support[one.path].values())]
        steady[document] = kept
        trust[document.name] = sum(one.value.confidence for one in kept) / max(1, len(own))
    return steady, trust
