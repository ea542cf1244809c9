"""The files that the workbench was given, which are the only ones that it reads or writes."""

import hashlib
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from induce.errors import InduceError, SchemaError, WrapperError
from induce.examples.inferring import infer_schema
from induce.examples.labels import Example
from induce.examples.reading import read_examples
from induce.examples.training_set import gather_from
from induce.files import MAX_XML_BYTES, read_bytes, read_text, write_text
from induce.pages import Page, Pages, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.patml import Node, Wrapper
from induce.patml.editing.preserving import preserving
from induce.reporting import Reporter
from induce.schema import BUILT_IN, Field, Schema, load_schema, to_xsd
from induce.schema.xsd import parse_schema

PAGES_REVIEWED = 200


class ChangedOnDisk(InduceError):
    """A file is no longer as it was when it was opened."""


class Project:
    def __init__(self, path: Path, pages: Pages, schema: str | None, examples: Path | None, reporter: Reporter) -> None:
        self.path = path
        self.reporter = reporter
        self.directory = Directory(find_pages(pages))
        self.built_in = schema.lower() if schema and schema.lower() in BUILT_IN else None
        self.schema_path = Path(schema) if schema and not self.built_in else path.with_suffix(".xsd")
        self.open()
        labels = examples or path.with_suffix(".labels.jsonl")
        self.labelled: list[tuple[Page, Example]] = []
        given = read_examples(labels, self.directory, self.schema) if examples or labels.exists() else []
        if any(example.records for example in given):
            fields = self.schema if self.schema and self.schema.name else infer_schema(given)
            self.labelled = gather_from(self.directory, given, fields, reporter).labelled

    def open(self) -> None:
        self.saved = Wrapper.load(self.path) if self.path.exists() else None
        named = self.built_in or (self.saved.schema_name if self.saved else None)
        self.schema: Schema | None = None
        if self.schema_path.exists() and not self.built_in:
            self.schema = load_schema(self.schema_path)
        elif named in BUILT_IN:
            self.schema = load_schema(named)
        elif self.saved:
            self.schema = Schema(None, self.saved.schema.record)

    @cached_property
    def pages(self) -> dict[str, Page]:
        sample = read_pages(self.directory.sample(PAGES_REVIEWED), self.reporter.problem)
        return {page.name: page for page in sample} | {page.name: page for page, _ in self.labelled}

    def save_wrapper(self, nodes: tuple[Node, ...], opened: str, overwrite: bool) -> None:
        _refuse_if_changed(self.path, opened, overwrite)
        name = self.schema.name if self.schema else None
        wrapper = replace(self.saved, nodes=nodes) if self.saved else Wrapper(nodes, name)
        Wrapper.parse(wrapper.to_patml(), str(self.path))
        wrapper.save(self.path, overwrite=True)
        self.saved = Wrapper.load(self.path)

    def save_schema(self, record: Field, opened: str, overwrite: bool) -> None:
        _refuse_if_changed(self.schema_path, opened, overwrite)
        text = plain = to_xsd(Schema(None, record))
        self.schema = parse_schema(text, self.schema_path)
        if self.schema_path.exists():
            original = read_text(self.schema_path, SchemaError, MAX_XML_BYTES)
            text = preserving(original, plain, lambda kept: to_xsd(parse_schema(kept, self.schema_path)) == plain, True)
        write_text(self.schema_path, text)
        self.built_in = None


def version_of(path: Path) -> str:
    return hashlib.sha256(read_bytes(path, WrapperError, MAX_XML_BYTES)).hexdigest() if path.exists() else ""


def _refuse_if_changed(path: Path, opened: str, overwrite: bool) -> None:
    if not overwrite and version_of(path) != opened:
        raise ChangedOnDisk(f"{path} has changed on disk since it was opened here.")
