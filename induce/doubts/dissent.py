"""The sign that a second rule reads otherwise. It weighs more, the more its reading is like the field's."""

import math

from induce.doubts.columns import Columns, unmatched
from induce.doubts.forms import EDGES, forms_of
from induce.doubts.signs import Sign, quoted
from induce.doubts.witness import Witness
from induce.patml.profile import Dissent, Trust

_VALUES_COMPARED = 5
_KINDS = [kind.name.lower() for kind in Dissent]


def dissent(witness: Witness, columns: Columns, theirs: list[str], trust: Trust, opinion: str) -> Sign | None:
    ours = columns.of(witness.name)
    lost, gained = unmatched(ours, theirs)
    if len(lost) == len(gained) and "".join(lost).replace(" ", "") == "".join(gained).replace(" ", ""):
        return None
    kind = Dissent.of(bool(lost), bool(gained))
    extent = max(len(lost), len(gained))
    lost, gained = lost[:_VALUES_COMPARED], gained[:_VALUES_COMPARED]
    our_forms, their_forms = forms_of(lost), forms_of(gained)
    features = {
        "trust": math.log((trust[kind] + 0.02) / (1.02 - trust[kind])),
        "ours_odd": witness.surprise(our_forms - their_forms - witness.forms),
        "ours_taken": not set(lost).isdisjoint(columns.shared.get(witness.name, {}).values()),
        "list": len(ours) > 1,
    }
    if not gained:
        return Sign(_KINDS[kind], f"a second rule does not read {quoted(lost[0])}", features, extent, opinion)
    first, odd = gained[0], their_forms - our_forms - witness.forms
    longest = max(witness.standard.longest if witness.standard else 0, *map(len, lost), 0)
    features |= {
        "theirs_usual": -witness.surprise(odd),
        "theirs_unmarked": -(not EDGES.isdisjoint(odd)),
        "theirs_brief": -(len(first) > longest + 10),
        "theirs_free": -columns.is_taken(first, witness.name),
    }
    if lost:
        features["longer"] = any(lost[0] in one for one in gained)
        reason = f"a second rule reads {quoted(first)}, not {quoted(lost[0])}"
    else:
        reason = f"a second rule {'also ' * bool(ours)}reads {quoted(first)}"
    return Sign(_KINDS[kind] if ours else "found", reason, features, extent, opinion)
