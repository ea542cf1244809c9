"""Tables whose columns move from page to page: one rule for each header row that the site uses."""

from collections import Counter
from typing import Any

from induce.learning.document import Part, squeeze
from induce.learning.landmarks import literal
from induce.learning.placing import value_case
from induce.learning.regions import ordinal
from induce.learning.rules import Either, Emit, Learned, Narrow, Rule, narrowed, value_rules
from induce.learning.steps import REST, UP_TO, Chain, Step
from induce.learning.study import Study
from induce.learning.tables import cells_of, headers_of, nearest
from induce.learning.values import Task, learn_value, misses
from induce.records import leaves
from induce.schema import Field, FieldPath, dotted

Headers = tuple[str, ...]

_TAGS = r"[^>]*>(?:\s|<[^/][^>]*>)*+"
_ROWS = Step(r"<tr\b[^>]*>", UP_TO, "</tr>", 1, "each <tr>", "dom")


def _row(study: Study, piece: Part) -> tuple[Headers, dict[str, Part]]:
    document = piece[0]
    row = nearest(document.dom.around(piece[1], piece[1] + 1), "tr")
    table = nearest(row, "table")
    if not (row and table and piece[2] <= row.end):
        return (), {}
    headers = headers_of(study.site, document, table)
    cells = [(document, cell.inner_start, cell.inner_end) for cell in cells_of(document, row) if cell.tag == "td"]
    return (headers, dict(zip(headers, cells, strict=True))) if len(cells) == len(headers) > 0 else ((), {})


def learn_columns(
    study: Study, field: Field, matched: list[tuple[Part, Any]], others: list[Part], path: FieldPath
) -> Learned | None:
    """Rules for a list of table rows, or None unless its fields are columns that change places."""
    if not field.children or any(member.repeats for _, member in field.walk()):
        return None
    rows = [(*_row(study, piece), dict(leaves(item))) for piece, item in matched]
    if not all(headers for headers, *_ in rows):
        return None
    votes: dict[FieldPath, Counter[str]] = {}
    for _, cells, values in rows:
        for leaf, value in values.items():
            tally = votes.setdefault(leaf, Counter())
            for header, cell in cells.items():
                text = study.site.squeezed(cell)
                tally[header] += (squeeze(value) in text) + (squeeze(value) == text)
    columns = {leaf: tally.most_common(1)[0][0] for leaf, tally in votes.items()}
    unlabelled = [row for piece in others if (row := _row(study, piece))[0]]
    seen = dict.fromkeys([row[0] for row in rows] + [row[0] for row in unlabelled])
    layouts = [headers for headers in seen if 2 * len(set(headers) & set(columns.values())) > len(columns)]
    if len({_positions(headers, columns) for headers in layouts}) < 2:
        return None
    tails: dict[FieldPath, tuple[Chain, ...]] = {}
    missed = 0
    for leaf, header in columns.items():
        wanted = [
            (cells[header], [values[leaf]] if leaf in values else []) for _, cells, values in rows if header in cells
        ]
        cases = [case for cell, texts in wanted if (case := value_case(cell, texts))]
        elsewhere = tuple(cells[header] for _, cells in unlabelled[:: len(unlabelled) // 60 + 1] if header in cells)
        task = Task(cases, elsewhere, leaf[-1], [], (dotted((*path, *leaf)),))
        if ranked := learn_value(study, task):
            tails[leaf] = ranked[0].chains
            missed += misses(study, task, ranked[0])
    options: list[Rule] = []
    for headers in {_positions(headers, columns): headers for headers in reversed(layouts)}.values():
        item = Emit(field.name, _cell_rules(field, (), headers, columns, tails), repeats=True)
        options += narrowed(_guards(headers, layouts, columns), (Narrow(_ROWS, (item,), every=True),))
    return Learned((Either(tuple(reversed(options))),), missed)


def _positions(headers: Headers, columns: dict[FieldPath, str]) -> tuple[int, ...]:
    return tuple(headers.index(header) if header in headers else -1 for header in columns.values())


def _guards(headers: Headers, layouts: list[Headers], columns: dict[FieldPath, str]) -> Chain:
    """Steps that find the table, and check as few headers as tell it from the other layouts."""
    words = f'the table whose first column is "{headers[0]}"'
    chain = [Step(rf"<t[hd]\b{_TAGS}{literal(headers[0])}\s*<[^>]*>", UP_TO, "</table>", 1, words, "dom")]
    rivals = [other for other in layouts if _positions(other, columns) != _positions(headers, columns)]
    last_used = max(1, *_positions(headers, columns))
    checked = last_used
    while True:
        opening = rf"^(?=(?>.*?<t[hd]\b){{{checked}}}{_TAGS}{literal(headers[checked])}\s*<)"
        chain.append(Step(opening, REST, "", 1, f'if its {ordinal(checked + 1)} is "{headers[checked]}"', "dom"))
        rivals = [other for other in rivals if other[checked : checked + 1] == (headers[checked],)]
        telling = (at for at in range(1, len(headers)) for other in rivals if other[at : at + 1] != (headers[at],))
        if not (checked := next(telling, 0)):
            return tuple(chain)


def _cell_rules(
    field: Field,
    path: FieldPath,
    headers: Headers,
    columns: dict[FieldPath, str],
    tails: dict[FieldPath, tuple[Chain, ...]],
) -> tuple[Rule, ...]:
    rules: list[Rule] = []
    for member in field.children:
        leaf = (*path, member.name)
        if member.children and (inner := _cell_rules(member, leaf, headers, columns, tails)):
            rules.append(Emit(member.name, inner))
        elif leaf in tails and columns[leaf] in headers:
            position = headers.index(columns[leaf]) + 1
            opening = rf"^(?>.*?<td\b[^>]*>){{{position}}}" if position > 1 else r"<td\b[^>]*>"
            cell = Step(opening, UP_TO, "</td>", 1, f'in the column "{columns[leaf]}"', "dom")
            rules.append(Narrow(cell, value_rules(member.name, tails[leaf])))
    return tuple(rules)
