"""The fast way to run a tree: as one Python function, in which a record's or an item's fields take a few calls.

The source that is generated holds only numbered names. Field names and expressions reach it as constants, so nothing in
a wrapper is ever read as code.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count, islice
from typing import Any

from induce.pages.text import attribute_text, visible_text
from induce.patml.nodes import Choice, Data, Expression, Node, Pattern, Unit, fields_in, walk
from induce.patml.runtime import pcre
from induce.patml.runtime.batches import Batch, Reading, Slot
from induce.patml.runtime.engines import Run, searcher
from induce.patml.runtime.finding import Finder, Part
from induce.patml.runtime.fusing import Found, can_fuse
from induce.patml.runtime.lining import lined
from induce.patml.runtime.scripts import Path, Scripts
from induce.patml.units.elements import words_of
from induce.records import Record, join, merge
from induce.schema import Field

Lines = list[str]

_FINDER = "finder = Finder(run)"


def compile_tree(nodes: tuple[Node, ...], page: Field) -> Callable[[bytes, Run], Record] | None:
    """A function from a page's UTF-8 to its content. It raises pcre.Error where it cannot say.

    None for a tree that needs the places of its parts, or that is too large for Python or PCRE2.
    """
    if any(isinstance(node, Pattern) and node.carry for node in walk(nodes)):
        return None
    compiler = _Compiler()
    scope = _Scope(source="page", part="finder.page")
    try:
        body = compiler.opened(scope, compiler.content(Data("", nodes), page, _Piece(scope), "all"))
        body = sorted(compiler.prelude) + body
        exec("\n".join(["def extract(page, run):", *_indented(body), " return all"]), compiler.constants)
    except (SyntaxError, pcre.Error):
        return None
    function: Callable[[bytes, Run], Record] = compiler.constants["extract"]
    return function


@dataclass
class _Scope:
    """A text, or each item of a list, whose patterns all run at once, before any of their values is used."""

    source: str = ""
    """Code for its UTF-8."""
    part: str = ""
    """Code for it as the Finder's part."""
    text: str = ""
    """Code for it as a string, if that is at hand."""
    tops: list[Found] = field(default_factory=list)
    slots: dict[Slot, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Piece:
    """What a node receives: a scope's own text, or else what one of its patterns found."""

    scope: _Scope
    found: Found | None = None


@dataclass(frozen=True)
class _Target:
    """Where nodes put what they find."""

    parent: Field
    into: str
    reading: Reading
    alone: frozenset[str]
    """The fields that are set in one place only."""
    flags: tuple[str, ...] = ()
    """The variables to set on finding something, one for each choice around."""


def _indented(lines: Lines) -> Lines:
    return [f" {line}" for line in lines]


def _word_by_word(pattern: Pattern) -> Pattern:
    """Every `li` in every `ul` is what `ul li` gives. A counted word gives one element at most."""
    only, *others = pattern.alternatives
    if others or pattern.first or only.unit is not Unit.ELEMENT:
        return pattern
    (word, is_counted), *rest = words_of(only.text)
    own = (Expression(word, Unit.ELEMENT, line=only.line),)
    if not rest:
        return replace(pattern, first=is_counted)
    inner = replace(pattern, alternatives=(replace(only, text=" ".join(text for text, _ in rest)),))
    return Pattern(own, (inner,), first=is_counted)


class _Compiler:
    def __init__(self) -> None:
        self.constants: dict[str, Any] = {"visible": visible_text, "attribute": attribute_text}
        self.constants |= {"merge": merge, "join": join, "Finder": Finder, "part_of": _part_of}
        self.constants |= {"Scripts": Scripts, "Part": Part, "islice": islice}
        self.numbers = count()
        self.prelude: set[str] = set()

    def fresh(self, kind: str) -> str:
        return f"{kind}{next(self.numbers)}"

    def constant(self, value: object) -> str:
        name = self.fresh("constant")
        self.constants[name] = value
        return name

    def slot(self, piece: _Piece, how: Reading | Batch) -> str:
        assert piece.found
        return piece.scope.slots.setdefault((piece.found, how), self.fresh("slot"))

    def read(self, piece: _Piece, reading: Reading) -> str:
        """Code for a piece's text, or for its source."""
        if piece.found:
            return self.slot(piece, reading)
        if reading is Reading.SOURCE:
            return piece.scope.source
        text = piece.scope.text or f"{self.part(piece)}.text"
        return f"{'visible' if reading is Reading.VISIBLE else 'attribute'}({text})"

    def part(self, piece: _Piece) -> str:
        own = "" if piece.found else piece.scope.part
        self.prelude |= {_FINDER} if own.startswith("finder") else set()
        return own or f"part_of({self.read(piece, Reading.SOURCE)})"

    def opened(self, scope: _Scope, body: Lines) -> Lines:
        """Lines that fill a scope's slots, and then run its body."""
        if not scope.slots:
            return body
        batch = Batch(scope.tops, list(scope.slots))
        names = ", ".join(map(scope.slots.__getitem__, batch.slots))
        return [f"{names}, _ = {self.constant(batch.first)}({scope.source})", *body]

    def nodes(self, nodes: tuple[Node, ...], piece: _Piece, target: _Target) -> Lines:
        if not nodes:
            text = self.fresh("text")
            found = "; ".join([f"{target.into}.append({text})", *(f"{flag} = True" for flag in target.flags)])
            return [f"if {text} := {self.read(piece, target.reading)}: {found}"]
        lines = []
        for node in nodes:
            if isinstance(node, Data):
                lines += self.data(node, piece, target)
            elif isinstance(node, Choice):
                flag = self.fresh("chosen")
                lines.append(f"{flag} = False")
                for child in node.children:
                    inner = self.nodes((child,), piece, replace(target, flags=(*target.flags, flag)))
                    lines += [f"if not {flag}:", *_indented(inner)]
            else:
                lines += self.pattern(
                    node if node.exceptions and not can_fuse(node) else _word_by_word(node), piece, target
                )
        return lines

    def pattern(self, node: Pattern, piece: _Piece, target: _Target) -> Lines:
        only = node.alternatives[0]
        mark = searcher(only.text).mark if only.unit is Unit.REGEX and len(node.alternatives) == 1 else None
        if mark and mark.bounded and not (node.exceptions or piece.found):
            # The gate hands on the whole page, which is then searched as a whole.
            inner = replace(piece.scope, tops=[], slots={})
            body = self.opened(inner, self.nodes(node.children, _Piece(inner), target))
            return [f"if {self.constant(mark.occurs_in)}({inner.source}):", *_indented(body)]
        many = target if node.first else replace(target, alone=frozenset())
        if found_in_lines := lined(node):
            (write, reading), cells = found_in_lines, _Scope(self.fresh("cells"))
            body = self.opened(cells, self.pattern(reading, _Piece(cells), target))
            return [
                f"if {cells.source} := {self.constant(write)}({self.read(piece, Reading.SOURCE)}):",
                *_indented(body),
            ]
        if only.unit is Unit.JSON and len(node.alternatives) == 1 and not node.exceptions:
            self.prelude.add("scripts = Scripts()")
            text = self.fresh("json")
            scope = _Scope(f"{text}.encode()", f"Part({text}, (0, 0))", text)
            body = self.opened(scope, self.nodes(node.children, _Piece(scope), many))
            texts = f"scripts.texts({self.constant(Path(only.text))}, {self.read(piece, Reading.SOURCE)})"
            return [f"for {text} in filter(None, islice({texts}, {1 if node.first else None})):", *_indented(body)]
        if not can_fuse(node):
            self.prelude.add(_FINDER)
            part = self.fresh("part")
            scope = _Scope(f"{part}.text.encode()", part)
            body = self.opened(scope, self.nodes(node.children, _Piece(scope), many))
            return [f"for {part} in finder.parts({self.constant(node)}, {self.part(piece)}):", *_indented(body)]
        found = Found(node)
        if node.first:
            (piece.found.inside if piece.found else piece.scope.tops).append(found)
            return self.nodes(node.children, _Piece(piece.scope, found), target)
        item = _Scope()
        body = self.nodes(node.children, _Piece(item, found), many)
        batch = Batch([found], list(item.slots))
        items = self.slot(piece, batch) if piece.found else f"{self.constant(batch.every)}({piece.scope.source})"
        return [f"for {', '.join(map(item.slots.__getitem__, batch.slots))}, in {items}:", *_indented(body)]

    def content(self, node: Data, own: Field, piece: _Piece, content: str) -> Lines:
        reading = Reading.ATTRIBUTE if node.attribute else Reading.VISIBLE
        if not node.children:
            return [f"{content} = {self.read(piece, reading)}"]
        namesakes = Counter(member.name for member, _ in fields_in(node.children))
        target = _Target(own, content, reading, frozenset(name for name in namesakes if namesakes[name] == 1))
        lines = [f"{content} = {'{}' if own.children else '[]'}", *self.nodes(node.children, piece, target)]
        if not own.children:
            lines.append(f"{content} = ' '.join({content})")
        for member, _ in fields_in(node.children):
            if member.key:
                waiting, name, key = map(self.constant, (id(member), member.name, member.key))
                joining = f"join({content}.setdefault({name}, []), {content}.pop({waiting}), {key})"
                lines.append(f"if {waiting} in {content}: {joining}")
        return lines

    def data(self, node: Data, piece: _Piece, target: _Target) -> Lines:
        own, into, content = target.parent.at((node.name,)), target.into, self.fresh("content")
        slot = self.constant(id(node) if node.key and own.repeats else node.name)
        keeping = [f"{flag} = True" for flag in target.flags]
        if own.repeats:
            keeping += [f"if {slot} in {into}: {into}[{slot}].append({content})", f"else: {into}[{slot}] = [{content}]"]
        elif node.name in target.alone:
            keeping.append(f"{into}[{slot}] = {content}")
        else:
            keeping.append(f"if {slot} not in {into}: {into}[{slot}] = {content}")
            keeping += [f"else: merge({into}[{slot}], {content})"] * bool(own.children)
        return [*self.content(node, own, piece, content), f"if {content}:", *_indented(keeping)]


def _part_of(source: bytes) -> Part:
    """The compiled code keeps no places."""
    return Part(source.decode(), (0, 0))
