"""Running a tree that is being edited, with the standard runtime."""

import json
import re
from typing import Any

from induce.errors import WrapperError
from induce.output import Format, formatted
from induce.pages import Span
from induce.patml import Data, Node, Pattern, Record, Wrapper
from induce.patml.checks import check_expression
from induce.patml.editing.unfinished import finished
from induce.patml.nodes import walk
from induce.patml.runtime.engines import Run
from induce.patml.runtime.finding import Finder
from induce.patml.runtime.program import with_types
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


def _parts(path: list[Node], run: Run) -> tuple[list[Span], list[Span]]:
    """What the last node of a path receives and hands on. This works while the rest of the tree is unfinished."""
    finder = Finder(run)
    parts = received = [finder.page]
    for node in path:
        received = parts
        if isinstance(node, Pattern):
            try:
                for expression in (*node.alternatives, *node.exceptions):
                    check_expression(expression)
                parts = [found for part in received for found in finder.parts(node, part)]
            except ValueError as error:
                run.problems.append(f"The tree, line {node.line}: {str(error)[:1].upper()}{str(error)[1:]}.")
                parts = []
                break
    return [one.span for one in received], [one.span for one in parts]


def lit(shown: Shown, spans: list[Span]) -> list[dict[str, Any]]:
    narrowed = [span for span in spans[:MAX_HIGHLIGHTS] if span != (0, len(shown.page.source))]
    return [{"span": span, "points": shown.points(span)} for span in narrowed]


def view(nodes: tuple[Node, ...], selected: int, shown: Shown, form: Format) -> dict[str, Any]:
    page = shown.page
    run = Run("The tree", page)
    path = _path_to(nodes, selected)
    received, matches = _parts(path, run) if path else ([], [])
    values: list[tuple[int, Span]] = []
    counts: dict[int, int] = {selected: len(matches)}
    records: list[Record] | None = None
    preview = ""

    def watch(node: Node, span: Span) -> None:
        counts[node.line] = counts.get(node.line, 0) + (node.line != selected)
        if isinstance(node, Data):
            values.append((node.line, span))

    try:
        if not (ready := finished(nodes)):
            records = []
        elif not run.problems:
            wrapper = checked(ready)
            found = wrapper.program.run(page, watch=watch)
            records, found = found.records, with_types(found, wrapper.schema.record, page)
            run.problems += found.problems
            is_xml = form == Format.XML
            preview = (
                "".join(formatted([found], wrapper.schema.record, form))
                if is_xml
                else json.dumps(found.records, ensure_ascii=False, indent=2)
            )
    except WrapperError as error:
        run.problems.append(str(error))

    return {
        "errors": dict(map(placed, reversed(run.problems))),
        "received": lit(shown, received),
        "matches": lit(shown, matches),
        "values": [
            {"node": node, "span": span, "points": shown.points(span)} for node, span in values[:MAX_HIGHLIGHTS]
        ],
        "counts": counts,
        "preview": preview,
        "records": records and records[:MAX_HIGHLIGHTS],
        "total": len(records or ()),
    }
