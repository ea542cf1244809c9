"""A table's wanted cells, written out line by line, so that one fused expression can read them all.

Most tables have no spans and no table inside them, and one substitution gives their cells.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from induce.patml.nodes import Expression, Node, Pattern, Unit
from induce.patml.runtime import pcre
from induce.patml.runtime.cleaning import SEPARATOR
from induce.patml.runtime.finding import header_test
from induce.patml.units.elements import REST_OF_TAG, UNSHOWN
from induce.patml.units.grids import grids_in, header_text, lines_in

_PART = r"(?:t[dhr]|table|tbody|thead|tfoot)(?=[\s/>])"
_TO_SPAN = r"""(?:[^>=s]++|s(?!pan)|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+span"""
_STRUCTURE = pcre.code_of(
    (
        rf"<(?:(?:{UNSHOWN})(*SKIP)(*FAIL)"
        rf"|t[dh](?=[\s/>])(?:(?={_TO_SPAN})()|){REST_OF_TAG}((?:[^<]++|<(?:{UNSHOWN}|(?!/?{_PART})))*+)"
        rf"|/t[dh](?=[\s/>]){REST_OF_TAG}(*SKIP)(*FAIL)|(?:(table)|(/table)|/?t(?:r|body|head|foot))(?=[\s/>]){REST_OF_TAG})"
    ).encode()
)
_TABLE, _ROW, _SPANS, _LINE = b"\0T", b"\0R", b"\0S", b"\0!"
_OPENED, _CLOSED = b"\0(", b"\0)"
_WRITTEN = b"${1:+%s}${2:+$2%s:${3:+%s:${4:+%s:%s}}}" % (_SPANS, SEPARATOR, _TABLE + _OPENED, _CLOSED + _TABLE, _ROW)
_CELL = r"[^\x00]*+\x00;"


class Lining:
    def __init__(self, lines: Expression, cells: list[tuple[Expression, ...]]) -> None:
        self.is_header = header_test(lines.text)
        self.is_by_columns = lines.unit is Unit.COLUMN
        self.tests = [[header_test(one.text) for one in alternatives] for alternatives in cells]
        self._heads = lru_cache(2000)(lambda cell: bool((text := _text(cell)) and self.is_header(text)))
        self._layout = lru_cache(100)(self._columns_under)

    def __call__(self, source: bytes) -> bytes:
        if self.is_by_columns:
            return self._from_grids(source)
        found: list[bytes] = []
        for table in pcre.substitute(_STRUCTURE, _WRITTEN, source, 0, pcre.COLLECT_ALL)[0].split(_TABLE):
            is_plain = table.startswith(_OPENED) and table.endswith(_CLOSED) and _SPANS not in table
            rows = [row.split(SEPARATOR)[:-1] for row in table.removeprefix(_OPENED).replace(_SPANS, b"").split(_ROW)]
            if is_plain:
                self._add_rows(rows, found)
            elif any(self._heads(cell) for row in rows for cell in row):
                return self._from_grids(source)
        return b"".join(found)

    def _add_rows(self, rows: list[list[bytes]], found: list[bytes]) -> None:
        headers: tuple[str, ...] = ()
        columns: list[list[int]] = []
        known = 0
        for row in rows:
            if not headers or (known < len(row) and _text(row[known]) == headers[known]):
                if any(map(self._heads, row)):
                    headers, known, columns = self._layout(tuple(row))
            elif len(row) > 1 or len(headers) == len(row) == 1:
                width = len(row)
                if width < len(headers):
                    cells = [next((row[at] for at in own if at < width), b"") for own in columns]
                else:
                    cells = [row[own[0]] if own else b"" for own in columns]
                found += (_LINE, SEPARATOR.join(cells), SEPARATOR)

    def _columns_under(self, row: tuple[bytes, ...]) -> tuple[tuple[str, ...], int, list[list[int]]]:
        headers = tuple(map(_text, row))
        columns = [[at for test in own for at, header in enumerate(headers) if test(header)] for own in self.tests]
        return headers, list(map(self._heads, row)).index(True), columns

    def _from_grids(self, utf8: bytes) -> bytes:
        source = utf8.decode()
        lines = lines_in(source, grids_in(source), self.is_header, self.is_by_columns)
        found = []
        for line in lines:
            spans = (next((one for test in own for one in line.under(test)), (0, 0)) for own in self.tests)
            found += [_LINE, *(source[start:end].encode() + SEPARATOR for start, end in spans)]
        return b"".join(found)


def _text(cell: bytes) -> str:
    return header_text(cell.decode())


def lined(pattern: Pattern) -> tuple[Callable[[bytes], bytes], Pattern] | None:
    """For a pattern on lines whose children take only cells: what writes those out, and a pattern to read them."""
    only, *others = pattern.alternatives
    receivers = list(_receivers(pattern.children))
    takes_cells = all(
        isinstance(one, Pattern)
        and one.first
        and not one.exceptions
        and {two.unit for two in one.alternatives} == {Unit.CELL}
        for one in receivers
    )
    if others or pattern.exceptions or only.unit not in (Unit.ROW, Unit.COLUMN) or not (receivers and takes_cells):
        return None
    cells = list(dict.fromkeys(one.alternatives for one in receivers if isinstance(one, Pattern)))

    def by_place(node: Node) -> Node:
        if isinstance(node, Pattern):
            return replace(node, alternatives=(Expression(rf"^{_CELL * cells.index(node.alternatives)}([^\x00]*+)"),))
        return replace(node, children=tuple(map(by_place, node.children)))

    line = Expression(rf"\x00!({_CELL * len(cells)})")
    return Lining(only, cells), Pattern((line,), tuple(map(by_place, pattern.children)), pattern.first)


def _receivers(nodes: tuple[Node, ...]) -> Iterator[Node]:
    """The patterns and values that are handed the same text as some nodes."""
    for node in nodes:
        yield from [node] if isinstance(node, Pattern) or not node.children else _receivers(node.children)
