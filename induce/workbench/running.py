"""Running a tree that is being edited, with the standard runtime."""

import json
import re
from typing import Any

from induce.errors import WrapperError
from induce.output import Format, formatted
from induce.pages import Page, Span
from induce.patml import Data, Node, Pattern, Wrapper
from induce.patml.dialect import compile_expression
from induce.patml.nodes import walk
from induce.patml.runtime.engines import Run
from induce.workbench.shown import Shown

MAX_HIGHLIGHTS = 1000
_PLACE = re.compile(r"^[^,:]*(?:, line (\d+))?: ")


def checked(nodes: tuple[Node, ...]) -> Wrapper:
    """Raises WrapperError if the tree could not be saved."""
    for node in walk(nodes):
        if isinstance(node, Data) and not node.name:
            raise WrapperError(f"The tree, line {node.line}: this field has no name. Name it.")
    wrapper = Wrapper(nodes, name="The tree")
    _ = wrapper.schema
    return wrapper


def placed(message: str) -> tuple[int, str]:
    """The node that a message is about, or 0, and what it says."""
    place = _PLACE.match(message)
    return int(place[1] or 0) if place else 0, re.sub(r"on line \d+", "elsewhere", _PLACE.sub("", message))


def _path_to(nodes: tuple[Node, ...], selected: int) -> list[Node]:
    for node in nodes:
        if node.line == selected:
            return [node]
        if below := _path_to(node.children, selected):
            return [node, *below]
    return []


def _parts(path: list[Node], page: Page, run: Run) -> tuple[list[Span], list[Span]]:
    """What the last node of a path receives and hands on. This works while the rest of the tree is unfinished."""
    parts = received = [(0, len(page.source))]
    for node in path:
        received = parts
        if isinstance(node, Pattern):
            try:
                for expression in node.alternatives:
                    compile_expression(expression.text)
            except ValueError as error:
                run.problems.append(f"The tree, line {node.line}: {str(error).capitalize()}.")
                return received, []
            parts = [
                (start + first, start + last)
                for start, end in received
                for first, last in run.search(node.alternatives, page.source[start:end], node.first, spans=True)
                if first < last
            ]
    return received, parts


def view(nodes: tuple[Node, ...], selected: int, shown: Shown, form: Format) -> dict[str, Any]:
    page = shown.page
    run = Run("The tree", page)
    path = _path_to(nodes, selected)
    received, matches = _parts(path, page, run) if path else ([], [])
    values: list[tuple[int, Span]] = []
    counts: dict[int, int] = {selected: len(matches)}
    preview = ""

    def watch(node: Node, span: Span) -> None:
        counts[node.line] = counts.get(node.line, 0) + (node.line != selected)
        if isinstance(node, Data):
            values.append((node.line, span))

    try:
        if not run.problems:
            wrapper = checked(nodes)
            found = wrapper.program.run(page, watch=watch)
            run.problems += found.problems
            is_xml = form == Format.XML
            preview = (
                "".join(formatted([found], wrapper.schema.record, form))
                if is_xml
                else json.dumps(found.records, ensure_ascii=False, indent=2)
            )
    except WrapperError as error:
        run.problems.append(str(error))

    def lit(spans: list[Span]) -> list[dict[str, Any]]:
        narrowed = [span for span in spans[:MAX_HIGHLIGHTS] if span != (0, len(page.source))]
        return [{"span": span, "points": shown.points(span)} for span in narrowed]

    return {
        "errors": dict(map(placed, reversed(run.problems))),
        "received": lit(received),
        "matches": lit(matches),
        "values": [
            {"node": node, "span": span, "points": shown.points(span)} for node, span in values[:MAX_HIGHLIGHTS]
        ],
        "counts": counts,
        "preview": preview,
    }
