"""The fast way to run a tree: as one Python function, with no call between a node and its children.

The source that is generated holds only numbered names. Field names and expressions reach it as constants, so nothing in
a wrapper is ever read as code.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from induce.pages.text import attribute_text, visible_text
from induce.patml.nodes import Choice, Data, Node, Pattern, fields_in
from induce.patml.runtime.engines import Run, searcher
from induce.records import Record, join, merge
from induce.schema import Field

Lines = Iterator[str]


def compile_tree(nodes: tuple[Node, ...], page: Field) -> Callable[[str, Run], Record] | None:
    """A function from a page's source to its content. None if the tree nests deeper than Python code may."""
    compiler = _Compiler()
    lines = [
        "def extract(page, run):",
        *_indented(compiler.content(Data("", nodes), page, "page", "all")),
        " return all",
    ]
    try:
        exec("\n".join(lines), compiler.constants)
    except SyntaxError:
        return None
    function: Callable[[str, Run], Record] = compiler.constants["extract"]
    return function


def _indented(lines: Lines) -> Lines:
    return (f" {line}" for line in lines)


class _Compiler:
    def __init__(self) -> None:
        self.constants: dict[str, Any] = {"visible": visible_text, "attribute": attribute_text}
        self.constants |= {"merge": merge, "join": join}
        self.numbers = count()

    def fresh(self, kind: str) -> str:
        return f"{kind}{next(self.numbers)}"

    def constant(self, value: object) -> str:
        name = self.fresh("constant")
        self.constants[name] = value
        return name

    def nodes(self, nodes: tuple[Node, ...], parent: Field, part: str, into: str, flags: list[str], read: str) -> Lines:
        """`flags` name the variables, one for each choice around these nodes, to set when they find something."""
        if not nodes:
            text = self.fresh("text")
            yield self.text(text, part, read)
            yield f"if {text}: {'; '.join([f'{into}.append({text})', *(f'{flag} = True' for flag in flags)])}"
        for node in nodes:
            if isinstance(node, Data):
                yield from self.data(node, parent.at((node.name,)), part, into, flags)
            elif isinstance(node, Choice):
                flag = self.fresh("chosen")
                yield f"{flag} = False"
                for child in node.children:
                    yield f"if not {flag}:"
                    yield from _indented(self.nodes((child,), parent, part, into, [*flags, flag], read))
            else:
                piece = self.fresh("part")
                yield from self.pattern(node, part, piece)
                yield from _indented(self.nodes(node.children, parent, piece, into, flags, read))

    def text(self, text: str, part: str, read: str) -> str:
        return f"{text} = {read}({part}) if '<' in {part} or '&' in {part} else ' '.join({part}.split())"

    def pattern(self, node: Pattern, part: str, piece: str) -> Lines:
        """Lines that end by opening a block which runs for each piece."""
        general = f"run.search({self.constant(node.alternatives)}, {part}, {node.first})"
        own = searcher(node.alternatives[0].text)
        is_short = f"len({part}) < {own.short}" + (f" and {part}.isascii()" if own.needs_ascii else "")
        is_inlined = len(node.alternatives) == 1 and own.short
        if not node.first:
            if is_inlined and own.plain.groups < 2:
                general = f"{self.constant(own.plain.findall)}({part}) if {is_short} else {general}"
            yield f"for {piece} in filter(None, {general}):"
            return
        general = f"({piece} := {general}) and {piece}[0]"
        if is_inlined:
            quick = f"({piece} := {self.constant(own.plain.search)}({part})) and {piece}[{own.group}]"
            general = f"{quick} if {is_short} else {general}"
        yield f"if {piece} := {general}:"

    def content(self, node: Data, own: Field, part: str, content: str) -> Lines:
        read = "attribute" if node.attribute else "visible"
        if not node.children:
            yield self.text(content, part, read)
            return
        yield f"{content} = {'{}' if own.children else '[]'}"
        yield from self.nodes(node.children, own, part, content, [], read)
        if not own.children:
            yield f"{content} = ' '.join({content})"
        for member, _ in fields_in(node.children):
            if member.key:
                waiting, name, key = map(self.constant, (id(member), member.name, member.key))
                yield f"if {waiting} in {content}:"
                yield f" join({content}.setdefault({name}, []), {content}.pop({waiting}), {key})"

    def data(self, node: Data, own: Field, part: str, into: str, flags: list[str]) -> Lines:
        content = self.fresh("content")
        slot = self.constant(id(node) if node.key and own.repeats else node.name)
        yield from self.content(node, own, part, content)
        yield f"if {content}:"
        yield from (f" {flag} = True" for flag in flags)
        if own.repeats:
            yield f" if {slot} in {into}: {into}[{slot}].append({content})"
            yield f" else: {into}[{slot}] = [{content}]"
        else:
            yield f" if {slot} not in {into}: {into}[{slot}] = {content}"
            if own.children:
                yield f" else: merge({into}[{slot}], {content})"
