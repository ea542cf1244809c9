"""One tree with some fields' rules from one wrapper, and the rest from another."""

from typing import NamedTuple

from induce.patml.editing.grafting import grafted, units_of
from induce.patml.nodes import Node
from induce.patml.wrapper import Wrapper
from induce.schema import Field, FieldPath


class Combinations(NamedTuple):
    """The patterns outside the record can be either wrapper's. A tree is None where the rules do not fit those."""

    in_base: tuple[Node, ...] | None
    in_donor: tuple[Node, ...] | None


def combinations(base: Wrapper, donor: Wrapper, donated: list[FieldPath], record: Field) -> Combinations:
    units = dict.fromkeys(units_of(donor.schema.record) + units_of(base.schema.record))
    return Combinations(
        grafted(base.nodes, donor.nodes, list(dict.fromkeys(donated)), record),
        grafted(donor.nodes, base.nodes, [unit for unit in units if unit not in donated], record),
    )
