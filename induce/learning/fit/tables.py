"""Tables whose columns move from page to page: one rule for each header row that the site uses."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind
from induce.learning.context import Context
from induce.learning.fit.items import Pair
from induce.learning.fit.values import fit_value
from induce.learning.propose.expressions import literal, tag_expression
from induce.learning.rules import Either, Emit, Learned, Narrow, Rule, narrowed
from induce.learning.sampling import spread
from induce.learning.steps import UP_TO, Chain, Move, Step
from induce.learning.targets import value_target
from induce.learning.tasks import Task
from induce.pages.document import Fragment
from induce.pages.text import squeeze
from induce.records import leaves
from induce.schema import Field, FieldPath, dotted

Headers = tuple[str, ...]
Columns = dict[FieldPath, str]
"""The header over each field."""

_UNLABELLED_ROWS = 60
_TO_THE_TEXT = r"[^>]*>(?:\s|<[^/][^>]*>)*+"
_ROWS = Step(
    move=Move.EACH,
    opening=tag_expression("tr"),
    body=UP_TO,
    closing="</tr>",
    cost=1,
    anchors=(Anchor(Kind.TAG, tag="tr"),),
)


class Row(NamedTuple):
    headers: Headers
    cells: dict[str, Fragment]


def _row(item: Fragment) -> Row | None:
    """The row that an item is, if it has a <td> of its own under each header, since the rules count those."""
    document = item.document
    holder = document.dom.around(item.start, item.start + 1)
    element = holder.nearest("tr") if holder else None
    table = document.table_of(element)
    if not (element and table and table.headers and item.end <= element.end):
        return None
    cells = [document.content(cell) for cell in table.cells_of(element) if cell.tag == "td"]
    return (
        Row(table.headers, dict(zip(table.headers, cells, strict=True))) if len(cells) == len(table.headers) else None
    )


def fit_columns(
    context: Context, field: Field, pairs: list[Pair], others: list[Fragment], path: FieldPath
) -> Learned | None:
    """Rules for a list of table rows, or None unless its fields are columns that change places."""
    if not field.children or any(member.repeats for _, member in field.walk()):
        return None
    rows = [(row, dict(leaves(item.fields))) for fragment, item in pairs if (row := _row(fragment))]
    if len(rows) < len(pairs):
        return None
    columns = _columns(context, rows)
    unlabelled = list(filter(None, map(_row, others)))
    seen = dict.fromkeys([*(row.headers for row, _ in rows), *(row.headers for row in unlabelled)])
    layouts = [headers for headers in seen if 2 * len(set(headers) & set(columns.values())) > len(columns)]
    distinct = {_positions(headers, columns): headers for headers in reversed(layouts)}
    if len(distinct) < 2:
        return None
    in_cells: dict[FieldPath, Learned] = {}
    for leaf, header in columns.items():
        wanted = [(row.cells[header], values.get(leaf)) for row, values in rows if header in row.cells]
        task = Task(
            targets=[target for cell, value in wanted if (target := value_target(cell, [value] if value else []))],
            unlabelled=tuple(row.cells[header] for row in spread(unlabelled, _UNLABELLED_ROWS) if header in row.cells),
            name=leaf[-1],
            paths=(dotted((*path, *leaf)),),
        )
        if fit := fit_value(context, task):
            in_cells[leaf] = fit.learned()
    options: list[Rule] = []
    for headers in reversed(distinct.values()):
        item = Emit(field.name, _cell_rules(field, (), headers, columns, in_cells), repeats=True)
        options += narrowed(_table_steps(headers, layouts, columns), (Narrow(_ROWS, (item,), every=True),))
    return replace(sum(in_cells.values(), Learned()), rules=(Either(tuple(options)),))


def _columns(context: Context, rows: list[tuple[Row, dict[FieldPath, str]]]) -> Columns:
    """A cell that is just the value counts twice as much as one that holds it."""
    votes: dict[FieldPath, Counter[str]] = {}
    for row, values in rows:
        for leaf, value in values.items():
            tally, wanted = votes.setdefault(leaf, Counter()), squeeze(value)
            for header, cell in row.cells.items():
                text = context.reader.squeezed(cell)
                tally[header] += (wanted in text) + (wanted == text)
    return {leaf: max(tally, key=tally.__getitem__) for leaf, tally in votes.items()}


def _positions(headers: Headers, columns: Columns) -> tuple[int, ...]:
    return tuple(headers.index(header) if header in headers else -1 for header in columns.values())


def _table_steps(headers: Headers, layouts: list[Headers], columns: Columns) -> Chain:
    """Steps that find the table, and check as few headers as tell it from the other layouts."""
    opening = rf"<t[hd]\b{_TO_THE_TEXT}{literal(headers[0])}\s*<[^>]*>"
    anchors = (Anchor(Kind.COLUMN, headers[0]),)
    chain = [Step(move=Move.TABLE, opening=opening, body=UP_TO, closing="</table>", cost=1, anchors=anchors)]
    rivals = [other for other in layouts if _positions(other, columns) != _positions(headers, columns)]
    checked = max(1, *_positions(headers, columns))
    while checked:
        opening = rf"^(?=(?>.*?<t[hd]\b){{{checked}}}{_TO_THE_TEXT}{literal(headers[checked])}\s*<)"
        anchors = (Anchor(Kind.COLUMN, headers[checked]),)
        chain.append(Step(move=Move.IF_COLUMN, opening=opening, cost=1, anchors=anchors, position=checked + 1))
        rivals = [other for other in rivals if other[checked : checked + 1] == (headers[checked],)]
        telling = (at for at in range(1, len(headers)) for other in rivals if other[at : at + 1] != (headers[at],))
        checked = next(telling, 0)
    return tuple(chain)


def _cell_rules(
    field: Field, path: FieldPath, headers: Headers, columns: Columns, in_cells: dict[FieldPath, Learned]
) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    for member in field.children:
        leaf = (*path, member.name)
        if member.children and (inner := _cell_rules(member, leaf, headers, columns, in_cells)):
            rules.append(Emit(member.name, inner))
        elif leaf in in_cells and columns[leaf] in headers:
            position, cell = headers.index(columns[leaf]) + 1, tag_expression("td")
            opening = f"^(?>.*?{cell}){{{position}}}" if position > 1 else cell
            anchors = (Anchor(Kind.COLUMN, columns[leaf]),)
            step = Step(move=Move.INSIDE, opening=opening, body=UP_TO, closing="</td>", cost=1, anchors=anchors)
            rules.append(Narrow(step, in_cells[leaf].rules))
    return tuple(rules)
