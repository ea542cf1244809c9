"""The files that the workbench was given, which are the only ones that it reads or writes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from induce.errors import ExampleError, InduceError, SchemaError, WrapperError
from induce.examples.inferring import covering
from induce.examples.labels import Correction, Example, Label
from induce.examples.reading import read_labels
from induce.examples.store import LabelFile
from induce.examples.training_set import TrainingSet, gather_from, settled
from induce.extraction.choosing import united
from induce.files import MAX_XML_BYTES, read_text
from induce.pages import Page, Pages, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.patml import Wrapper
from induce.reporting import Quiet, Reporter
from induce.schema import BUILT_IN, Field, Schema, load_schema
from induce.schema.model import RECORD
from induce.schema.xsd import parse_schema
from induce.workbench.drafts import Draft, Texts
from induce.workbench.trees import to_field
from induce.workflows.renaming import Renaming

PAGES_REVIEWED = 200


class Project:
    def __init__(self, path: Path, pages: Pages, schema: str | None, examples: Path | None, reporter: Reporter) -> None:
        self.path = path
        self.reporter = reporter
        self.directory = Directory(find_pages(pages))
        self.built_in = schema.lower() if schema and schema.lower() in BUILT_IN else None
        self.schema_path = Path(schema) if schema and not self.built_in else path.with_suffix(".xsd")
        self.open()
        self.store = LabelFile(examples or LabelFile.path_beside(path), self.directory, self._named(self.schema))
        self.exported: list[Label] = []
        """The labels of a file that cannot take corrections. The file beside the wrapper takes both."""
        if examples and not self.store.is_lines:
            self.exported = self._read_export(examples)
            self.store = replace(self.store, path=LabelFile.path_beside(path))
        training_set, faults = self.training_set(Draft())
        if examples and faults and not (training_set.labelled or training_set.corrections):
            raise ExampleError(faults[0])

    def texts(self) -> Texts:
        wrapper = read_text(self.path, WrapperError, MAX_XML_BYTES).lstrip() if self.path.exists() else ""
        is_read = self.schema_path.exists() and not self.built_in
        return Texts(wrapper=wrapper, fields=read_text(self.schema_path, SchemaError, MAX_XML_BYTES) if is_read else "")

    def open(self) -> None:
        """Raises InduceError if a file is malformed, and then keeps what it last read."""
        texts = self.texts()
        saved = self.wrapper_in(texts)
        self.schema, self.saved, self.opened = self.schema_in(texts, saved), saved, texts

    def wrapper_in(self, texts: Texts) -> Wrapper | None:
        return replace(Wrapper.parse(texts.wrapper, str(self.path)), original=texts.wrapper) if texts.wrapper else None

    def schema_in(self, texts: Texts, wrapper: Wrapper | None) -> Schema:
        if texts.fields:
            return parse_schema(texts.fields.lstrip(), self.schema_path)
        if (named := self.built_in or (wrapper.schema_name if wrapper else None)) in BUILT_IN:
            return load_schema(named)
        return Schema(None, wrapper.schema.record if wrapper else Field(RECORD))

    @staticmethod
    def _named(schema: Schema) -> Schema | None:
        return schema if schema.name else None

    def _read_export(self, path: Path) -> list[Label]:
        # An export still has the old name of a field that was renamed here.
        with suppress(ExampleError):
            return read_labels(path, self.directory, self._named(self.schema), self.reporter)
        return read_labels(path, self.directory, None, self.reporter)

    @cached_property
    def sample(self) -> list[Page]:
        return list(read_pages(self.directory.sample(PAGES_REVIEWED), self.reporter.problem))

    def pages_with(self, training_set: TrainingSet) -> list[Page]:
        labelled = [page for page, _ in training_set.labelled] + [page for page, _ in training_set.corrections]
        return list({page.name: page for page in [*self.sample, *labelled]}.values())

    def with_draft(self, stored: list[Label], renamings: Sequence[Renaming], new: Sequence[Correction]) -> list[Label]:
        """The labels as saving will leave them."""
        whole = {one.page for one in stored if isinstance(one, Example)}
        labels = [*(one for one in self.exported if one.page not in whole), *stored]
        record = covering(self.schema.record, labels) if renamings else self.schema.record
        for renaming in renamings:
            labels, record = [renaming.in_label(one, record) for one in labels], renaming.in_record(record)
        return [*(one for one in labels if one not in new), *new]

    def record_of(self, draft: Draft) -> Field:
        """The schema's fields and the rules'."""
        record, wrapper = to_field(draft.record) if draft.record else self.schema.record, draft.wrapper()
        ruled = wrapper.schema.record if wrapper else Field(draft.nodes[0].name if draft.nodes else record.name)
        if not (ruled.children and record.children):
            return replace(record if record.children else ruled, name=ruled.name or record.name)
        return replace(united([record, ruled]), name=ruled.name)

    def training_set(self, draft: Draft, more: Sequence[Correction] = ()) -> tuple[TrainingSet, list[str]]:
        """With a message for each label that cannot be used, and is left out."""
        try:
            stored, faults = self.store.read()
        except InduceError as error:
            stored, faults = [], [str(error)]
        labels = self.with_draft(stored, draft.renamings, [*(one.correction() for one in draft.corrections), *more])
        record = self.record_of(draft)

        def schema(some: list[Label]) -> Schema:
            return Schema(self.schema.name, covering(record, some))

        with suppress(ExampleError):
            return gather_from(self.directory, labels, schema(labels), Quiet()), faults
        usable: list[Label] = []
        for label in labels:
            try:
                settled(self.directory, [label], schema([label]))
                schema([*usable, label])
                usable.append(label)
            except ExampleError as error:
                faults.append(str(error))
        return gather_from(self.directory, usable, schema(usable), Quiet()), faults
