"""Training material: a site's values, each at its place in its page."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from induce.errors import ExampleError
from induce.examples.conforming import conform, infer_schema
from induce.examples.picking import most_informative
from induce.examples.reading import Example, located, read_examples
from induce.examples.training_set import gather_from
from induce.examples.validating import check_labels, labelled_page
from induce.files import StrPath
from induce.learning.document import Document, squeeze
from induce.learning.placing import occurrences
from induce.models.classifier.marking import MarkedPage, MarkedSite
from induce.models.classifier.reading import Template
from induce.pages import Page, Span, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.patml import Extraction, Record, Wrapper
from induce.records import leaves, map_values
from induce.reporting import Quiet, Reporter
from induce.schema import BUILT_IN, Field, FieldPath, Schema, load_schema
from induce.workflows.from_examples import draft_wrapper

MAX_PAGES = 500


@dataclass
class TrainingSite:
    """A site's pages with their records, and a wrapper that shows which copy of a value is meant."""

    name: str
    labelled: list[tuple[Page, Example]]
    wrapper: Wrapper | None = None

    @classmethod
    def at(cls, place: StrPath, reporter: Reporter) -> "TrainingSite":
        """A folder with pages/ and either truth.jsonl or a wrapper, or a wrapper with pages/ beside it."""
        path = Path(place)
        folder = path.parent if path.is_file() else path
        wrappers = [path] if path.is_file() else sorted(path.glob("*.patml"))
        is_labelled = path.is_dir() and (folder / "truth.jsonl").is_file()
        if not (folder / "pages").is_dir() or not (is_labelled or len(wrappers) == 1):
            raise ExampleError(f"{place}: is not a site. Give a folder with pages/, and truth.jsonl or one wrapper.")
        directory = Directory(find_pages(folder / "pages"))
        if not is_labelled:
            pages = list(read_pages(directory.sample(MAX_PAGES), reporter.problem))
            return cls.of_wrapper(folder.resolve().name, Wrapper.load(wrappers[0]), pages)
        examples = [one for one in read_examples(folder / "truth.jsonl", directory) if not one.partial][:MAX_PAGES]
        return cls(folder.resolve().name, [(labelled_page(directory, one.page, one.origin), one) for one in examples])

    @classmethod
    def of_wrapper(cls, name: str, wrapper: Wrapper, pages: list[Page]) -> "TrainingSite":
        return cls(
            name, [(page, Example(page.name, wrapper.run(page).records, origin=name)) for page in pages], wrapper
        )

    def marked(self, schema: Schema) -> MarkedSite:
        labelled = [(page, check_labels(page, conform(one, schema), lambda _: None)) for page, one in self.labelled]
        if not any(example.records for _, example in labelled):
            raise ExampleError(f"{self.name}: has no record on any page. Check its labels or its wrapper.")
        wrapper = self.wrapper or _learned(labelled, schema)
        template = Template.of(page for page, _ in labelled[:60])
        return MarkedSite(self.name, [_marked(page, one, wrapper, template) for page, one in labelled])


def _learned(labelled: list[tuple[Page, Example]], schema: Schema) -> Wrapper | None:
    examples = {page.name: replace(example, page=page.name) for page, example in labelled}
    chosen = [examples[name] for name in most_informative({name: one.records for name, one in examples.items()}, 3)]
    with suppress(ExampleError):
        directory = Directory(find_pages([page for page, _ in labelled]))
        return draft_wrapper(gather_from(directory, chosen, schema, Quiet()), Quiet()).wrapper
    return None


def placed_values(found: Extraction) -> list[tuple[FieldPath, str]]:
    """Each value as a label that knows its span."""
    edges = [int(edge) for _, edge in leaves(found.spans)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [(path, located(text, span)) for (path, text), span in zip(leaves(found.records), spans, strict=True)]


def located_records(found: Extraction) -> list[Record]:
    """The records, with each value a label that knows its span."""
    labels = iter(placed_values(found))
    return list(map_values(found.records, lambda _: next(labels)[1]))


def _marked(page: Page, example: Example, wrapper: Wrapper | None, template: Template) -> MarkedPage:
    document = Document(page)
    ruled: dict[tuple[FieldPath, str], list[Span]] = {}
    for path, value in placed_values(wrapper.run(page, spans=True)) if wrapper else ():
        ruled.setdefault((path, squeeze(value)), []).append(value.span)  # type: ignore[attr-defined]
    marks, unsure = [], []
    for path, value in dict.fromkeys(leaves(example.records)):
        copies = occurrences(document.whole, value)
        spans = ruled.get((path, squeeze(value))) or (copies if len(copies) == 1 else [])
        if len(path) == 1 and len(example.records) == 1:
            spans = [*spans, *(span for span in copies if _is_in_heading(document, span))]
        marks += [(path, span) for span in dict.fromkeys(spans)]
        unsure += copies
    # A value that lies inside another, as a make does in a model's name, is marked last and so keeps its words.
    marks.sort(key=lambda mark: mark[1][0] - mark[1][1])
    return MarkedPage(page, template, marks, unsure, len(example.records))


def _is_in_heading(document: Document, span: Span) -> bool:
    holder = document.dom.around(*span)
    return holder is not None and any(element.tag in ("title", "h1") for element in holder.lineage())


def schema_for(teachers: list[TrainingSite]) -> Schema:
    """A built-in schema that has all the labelled fields, or else an inferred one with the frames of the nearest."""
    inferred = infer_schema([example for teacher in teachers for _, example in teacher.labelled])
    own = dict(inferred.record.walk())

    def shared(schema: Schema) -> int:
        return len(own.keys() & dict(schema.record.walk()).keys())

    nearest = max(map(load_schema, BUILT_IN), key=shared)
    known = dict(nearest.record.walk())

    def framed(field: Field, path: FieldPath) -> Field:
        children = tuple(framed(child, (*path, child.name)) for child in field.children)
        return replace(field, children=children, frame=known.get(path, field).frame)

    if 3 * shared(nearest) < 2 * len(own) or shared(nearest) < 3:
        return inferred
    fits = all(path in known and known[path].repeats >= field.repeats for path, field in own.items())
    fits = fits and set(inferred.record.leaves()) <= set(nearest.record.leaves())
    return nearest if fits else Schema(None, framed(inferred.record, ()))
