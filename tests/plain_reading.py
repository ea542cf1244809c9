"""docs/patml.md read plainly, with no care for speed. A part is its text, its start and its table's line."""

from typing import NamedTuple

import regex

from induce.pages.scripts import json_in
from induce.pages.text import attribute_text, visible_text
from induce.patml import Choice, Data, Unit
from induce.patml.units.elements import parse_selector, select
from induce.patml.units.grids import grids_in, lines_in
from induce.patml.units.paths import follow, parse_path

# `regex` pairs the Turkish letters with "i" and "I". It is shown letters of the same kinds that have no other case.
UNPAIRED = str.maketrans("\u0130\u0131", "\u2110\u210a")


class Part(NamedTuple):
    text: str
    start: int
    line: object = None
    is_exact: bool = True

    def piece(self, span):
        return Part(self.text[slice(*span)], self.start + span[0] * self.is_exact, None, self.is_exact)


def spans(expression, text):
    matches = regex.finditer(expression.translate(UNPAIRED), text.translate(UNPAIRED), regex.I | regex.S)
    return [match.span(min(1, match.re.groups)) for match in matches]


def matches(expression, part):
    def is_header(text):
        return spans(f"^(?:{expression.text})$", text)

    def elements(stage, span):
        return [(span[0] + start, span[0] + end) for start, end in spans(stage.expression, part.text[slice(*span)])]

    match expression.unit:
        case Unit.REGEX:
            return list(map(part.piece, spans(expression.text, part.text)))
        case Unit.ELEMENT:
            return list(map(part.piece, select(parse_selector(expression.text), (0, len(part.text)), elements)))
        case Unit.JSON:
            values = follow(parse_path(expression.text), json_in(part.text))
            pieces = [(one.text, part.piece(one.span)) for one in values]
            return [own._replace(text=text, is_exact=own.is_exact and text == own.text) for text, own in pieces]
        case Unit.CELL:
            table, line = part.line
            return list(map(table.piece, line.under(is_header)))
    lines = lines_in(part.text, grids_in(part.text), is_header, expression.unit is Unit.COLUMN)
    return [part.piece(line.span)._replace(line=(part, line)) for line in lines]


def parts(pattern, part, page):
    found = next(filter(None, (matches(one, page if pattern.carry else part) for one in pattern.alternatives)), [])
    found = [one for one in found if not any(spans(other.text, one.text) for other in pattern.exceptions)]
    if pattern.carry:
        earlier = [one for one in found if one.start < part.start and (one.text or one.line)]
        return sorted(earlier, key=lambda one: one.start)[-1:]
    return [one for one in found[: 1 if pattern.first else None] if one.text or one.line]


def returned(nodes, part, page, group, read=visible_text):
    """What some nodes return: texts, or (data node, content) pairs."""
    if not nodes:
        return [value] if (value := read(part.text)) else []
    found = []
    for node in nodes:
        if isinstance(node, Data):
            own = group.at((node.name,))
            if inner := returned(node.children, part, page, own, attribute_text if node.attribute else visible_text):
                found.append((node, element(inner, own)))
        elif isinstance(node, Choice):
            found += next(filter(None, (returned([child], part, page, group, read) for child in node.children)), [])
        else:
            found += [one for own in parts(node, part, page) for one in returned(node.children, own, page, group, read)]
    return found


def element(found, field):
    if not field.children:
        return " ".join(found)
    content = {}
    for node, value in found:
        content = combined(content, {node.name: [value] if field.at((node.name,)).repeats else value})
    return content


def combined(one, other):
    if isinstance(one, dict):
        return other | {name: combined(value, other[name]) if name in other else value for name, value in one.items()}
    return one + other if isinstance(one, list) else one


def records(nodes, source, record):
    page = Part(source, 0)
    found = returned(nodes, page, page, record)
    return [element(found, record)] if found else []
