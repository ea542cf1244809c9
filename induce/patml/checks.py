"""The rules of PatML that its XSD cannot state, and the schema that a wrapper's data nodes spell out."""

from induce.errors import WrapperError
from induce.patml.dialect import compile_expression
from induce.patml.nodes import Choice, Data, Expression, Node, Pattern, Unit, fields_in, is_group, walk
from induce.patml.runtime.conversions import formats_of
from induce.patml.units.elements import parse_selector
from induce.patml.units.paths import parse_path
from induce.schema import Field, Type


def check(nodes: tuple[Node, ...], name: str) -> Field:
    """Return the record that the nodes describe. Raises WrapperError, naming the line, if they are not sound."""
    for node in walk(nodes):
        for expression in (*node.alternatives, *node.exceptions) if isinstance(node, Pattern) else ():
            try:
                check_expression(expression)
            except ValueError as error:
                raise WrapperError(
                    f"{name}, line {expression.line}: the expression {expression.text[:80]!r} is not valid: {error}."
                    " Mend it."
                ) from None
    records = [data for data, _ in fields_in(nodes)]
    if not records:
        raise WrapperError(f"{name}: has no <data> node, so it finds nothing. Add one for the record.")
    _check_no_loose_text(nodes, name)
    _check_cells(nodes, name, in_line=False)
    for record in records:
        if record.name != records[0].name:
            raise _error(name, record, f"is a second kind of record beside '{records[0].name}'. Give both one name.")
    return _field([(record, False) for record in records], name)


def check_expression(expression: Expression) -> None:
    """Raises ValueError, saying why, if an expression is not valid for its unit."""
    if expression.unit is Unit.ELEMENT:
        parse_selector(expression.text)
    elif expression.unit is Unit.JSON:
        parse_path(expression.text)
    else:
        compile_expression(expression.text)


def _error(name: str, data: Data, message: str) -> WrapperError:
    return WrapperError(f"{name}, line {data.line}: '{data.name}' {message}")


def _check_no_loose_text(nodes: tuple[Node, ...], name: str) -> None:
    for node in nodes:
        if isinstance(node, Pattern | Choice):
            if not node.children:
                raise WrapperError(
                    f"{name}, line {node.line}: this pattern's text goes to no field. Add a <data> node."
                )
            _check_no_loose_text(node.children, name)


def _check_cells(nodes: tuple[Node, ...], name: str, in_line: bool) -> None:
    for node in nodes:
        units = {one.unit for one in node.alternatives} if isinstance(node, Pattern) else None
        if units and Unit.CELL in units and (not in_line or (isinstance(node, Pattern) and node.carry)):
            raise WrapperError(
                f"{name}, line {node.line}: a <cell> needs a row or a column."
                " Put its pattern directly inside one with a <row> or a <column>."
            )
        _check_cells(node.children, name, bool(units & {Unit.ROW, Unit.COLUMN}) if units else in_line)


def _check_type(data: Data, name: str) -> None:
    if data.type and is_group(data):
        raise _error(name, data, "is a group, and only a value has a type. Remove the type.")
    allowed = formats_of(data.type) if data.type else ()
    is_address = data.type is Type.ADDRESS
    if data.format and data.format not in allowed and not (is_address and "://" in data.format):
        advice = f"Use {' or '.join(map(repr, allowed))}." if allowed else "Remove it, or set a type that has one."
        advice = "Give the address that the saved pages stand under." if is_address else advice
        raise _error(name, data, f"cannot have the format {data.format!r}. {advice}")


def _field(namesakes: list[tuple[Data, bool]], name: str) -> Field:
    first, repeats = namesakes[0]
    typed = max((data for data, _ in namesakes), key=lambda data: (bool(data.type), bool(data.format)))
    members: dict[str, list[tuple[Data, bool]]] = {}
    # An empty <data> beside a group of its name would be a value where the other is a group.
    for data, its_repeats in namesakes:
        if its_repeats != repeats:
            raise _error(name, data, f'repeats here or on line {first.line}, not both. Set repeats="true" on each.')
        if is_group(data) != is_group(first):
            raise _error(name, data, f"is a group here or on line {first.line}, not both. Rename one.")
        _check_type(data, name)
        if data.type not in (None, typed.type) or data.format not in (None, typed.format):
            raise _error(name, data, f"has one type or format here and another on line {typed.line}. Give both one.")
        if is_group(data):
            _check_no_loose_text(data.children, name)
        for member in fields_in(data.children):
            members.setdefault(member[0].name, []).append(member)
    children = {member: _field(group, name) for member, group in members.items()}
    for data, _ in namesakes:
        key = children.get(data.key or "")
        if data.key and (key is None or key.children or key.repeats):
            raise _error(name, data, f"has the key '{data.key}', which is not a single value in it. Name one that is.")
    order = [member for data, _ in namesakes for member in data.order if member in children]
    ordered = tuple(children[member] for member in dict.fromkeys([*order, *children]))
    required = any(data.required for data, _ in namesakes)
    return Field(first.name, ordered, repeats, required, type=typed.type, format=typed.format)
