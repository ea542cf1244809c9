"""A wrapper: one PatML document, which can be loaded, run and saved."""

import hashlib
import re
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lxml import etree

from induce.errors import OutputError, WrapperError
from induce.files import MAX_XML_BYTES, StrPath, parse_xml, read_text, write_text
from induce.pages import Page
from induce.patml import reader, writer
from induce.patml.checks import check
from induce.patml.editing.preserving import preserving
from induce.patml.nodes import Node, version_of
from induce.patml.profile import Profile, profile_lines, read_profile
from induce.patml.runtime.program import Extraction, Program, with_types
from induce.schema import Schema

_CHECKSUM = re.compile(r' checksum="(\w*)"')


@dataclass(frozen=True)
class Wrapper:
    """A tree of regular expressions that turns the pages of one site into records."""

    nodes: tuple[Node, ...] = field(repr=False)
    schema_name: str | None = None
    comments: tuple[str, ...] = field(default=(), repr=False)
    closing_comments: tuple[str, ...] = field(default=(), repr=False)
    checksum: str | None = field(default=None, compare=False, repr=False)
    """Of the text as it was learned, so that an edited file can be told from one that is safe to replace."""
    name: str = field(default="wrapper", compare=False)
    profile: Profile | None = field(default=None, compare=False, repr=False)
    original: str = field(default="", compare=False, repr=False)
    """The text of the file that it was loaded from, whose layout is kept when it is saved."""

    @classmethod
    def load(cls, path: StrPath) -> "Wrapper":
        """Read a PatML file. Raises WrapperError, naming the line, if it is malformed."""
        # Editors change a file's encoding without touching its declaration, so the bytes decide.
        text = read_text(path, WrapperError, MAX_XML_BYTES).lstrip()
        return replace(cls.parse(text, str(path)), original=text)

    @classmethod
    def parse(cls, text: str, name: str = "wrapper") -> "Wrapper":
        """Read PatML from a string. Messages call it `name`."""
        return cls._from_xml(parse_xml(text, name, WrapperError), name)

    @classmethod
    def _from_xml(cls, root: etree._Element, name: str) -> "Wrapper":
        reader.validate(root, name)
        _, nodes, closing = reader.read_children(root)
        before = reader.comment_texts(root.itersiblings(preceding=True))[::-1]
        after = reader.comment_texts(root.itersiblings())
        wrapper = cls(
            nodes, root.get("schema"), before, closing + after, root.get("checksum"), name, read_profile(root)
        )
        _ = wrapper.schema
        return wrapper

    @cached_property
    def schema(self) -> Schema:
        """The fields that this wrapper can find."""
        return Schema(self.schema_name, check(self.nodes, self.name))

    def to_patml(self) -> str:
        version = 2 if self.profile and self.profile.standards else version_of(self.nodes)
        attributes = {"version": str(version), "schema": self.schema_name, "checksum": self.checksum}
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            *writer.comment_lines(self.comments, 0),
            writer.start_tag("patml", attributes) + ">",
            *(line for node in self.nodes for line in writer.node_lines(node, 1)),
            *writer.comment_lines(self.closing_comments, 1),
            *(profile_lines(self.profile) if self.profile else ()),
            "</patml>",
        ]
        return "\n".join(lines) + "\n"

    def save(self, path: StrPath, *, overwrite: bool = False) -> None:
        """Write the file atomically. One that a person wrote or edited is replaced only with `overwrite`."""
        text = plain = self.to_patml()
        if self.original and self.original != plain:
            text = preserving(self.original, plain, lambda kept: Wrapper.parse(kept).to_patml() == plain)
        if not overwrite:
            refuse_if_edited(path, unless=text)
        write_text(path, text)

    def run(self, page: Page | str | bytes, *, spans: bool = False) -> Extraction:
        """Extract the records of one page, given as a Page, as HTML or as the bytes of a file."""
        if not isinstance(page, Page):
            page = Page("page", page) if isinstance(page, str) else Page.from_bytes("page", page)
        return with_types(self.program.run(page, spans), self.schema.record, page)

    @cached_property
    def program(self) -> Program:
        return Program(self.nodes, self.schema.record, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled code cannot be sent to another process, so it is compiled again there."""
        return Wrapper, tuple(getattr(self, one.name) for one in fields(self))


def checksum_of(text: str) -> str:
    lines = _CHECKSUM.sub("", text, count=1).strip().splitlines()
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:10]


def refuse_if_edited(path: StrPath, unless: str = "") -> None:
    """Raise OutputError if replacing a file would lose someone's work."""
    if not Path(path).is_file():
        return
    text = read_text(path, OutputError, MAX_XML_BYTES)
    stated = _CHECKSUM.search(text)
    if text.strip() and text != unless and not (stated and stated[1] == checksum_of(text)):
        raise OutputError(f"{path}: was written or edited by hand. Choose another path, or use --force to replace it.")
