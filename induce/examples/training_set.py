"""What a wrapper is learned from: checked examples, a sample of the other pages, and a schema."""

import os
from dataclasses import dataclass, replace

from induce.errors import ExampleError
from induce.examples.conforming import conform
from induce.examples.inferring import infer_schema
from induce.examples.reading import Example, Examples, read_examples
from induce.examples.validating import check_labels, pair_with_pages
from induce.files import StrPath
from induce.pages import Page, Pages, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.reporting import Reporter
from induce.schema import Schema, load_schema

# More pages than this add time and no accuracy, so a folder of any size costs the same.
PAGES_SAMPLED = 37
# The same holds for more markup than this, which only very long lists reach, and each tag costs memory.
TAGS_SAMPLED = 300_000


@dataclass
class TrainingSet:
    labelled: list[tuple[Page, Example]]
    others: list[Page]
    schema: Schema

    @property
    def pages(self) -> list[Page]:
        return [page for page, _ in self.labelled] + self.others


def gather(pages: Pages, examples: Examples, schema: StrPath | Schema | None, reporter: Reporter) -> TrainingSet:
    directory = Directory(find_pages(pages))
    named = None if schema is None else load_schema(schema)
    given = read_examples(examples, directory, named)
    if not any(example.records for example in given):
        origin = examples if isinstance(examples, str | os.PathLike) else "examples"
        raise ExampleError(f"{origin}: has no labelled record. Label at least one page.")
    return gather_from(directory, given, named or infer_schema(given), reporter)


def gather_from(directory: Directory, examples: list[Example], schema: Schema, reporter: Reporter) -> TrainingSet:
    labelled, faults = [], []
    for page, example in pair_with_pages(examples, directory):
        try:
            labelled.append((page, check_labels(page, conform(example, schema))))
        except ExampleError as error:
            faults.append(str(error))
    if faults:
        raise ExampleError("\n".join(faults))
    sources = {page.source.replace("\r\n", "\n") for page, _ in labelled}
    sample = read_pages(directory.sample(PAGES_SAMPLED, (page.name for page, _ in labelled)), reporter.problem)
    others: list[Page] = []
    tags = 0
    for page in sample:
        if page.source.replace("\r\n", "\n") not in sources:
            others.append(page)
            if (tags := tags + page.source.count("<")) > TAGS_SAMPLED:
                break
    return TrainingSet([(page, replace(example, content=None)) for page, example in labelled], others, schema)
