"""Why a field has the rule that it has."""

from collections import defaultdict
from collections.abc import Iterator

from induce.errors import ExampleError
from induce.learning.rankings import Option, Ranking, Subject
from induce.patml_export.wording import rule_words
from induce.schema import FieldPath, Schema, dotted

# What can be said against a rule whose term for a feature is lower than the chosen rule's.
FAULTS = {
    "expected": "what it reads on the unlabelled pages is less like the labels",
    "agreement": "fewer other rules read the same",
    "cost": "it is longer, or has a less steady anchor",
    "alternatives": "it has more alternatives",
    "constant": "it reads the same text on every page",
    "echo": "it reads a labelled value again on other pages",
    "follows_value": "it goes by a class that spells the value",
    "intruders": "its region holds other captions or text",
    "slip": "it takes a label for a mistake",
    "in_title": "it reads the page's <title>",
    "in_heading": "it does not read the page's main heading",
    "variety": "its values repeat more from page to page",
    "strays": "it reads under another field's caption, or in another field's list",
    "unread": "it finds nothing on pages that have the field's caption",
    "own_object": "fewer of the other fields stand in the same JSON object",
    "exact": "its items are not just the values",
    **dict.fromkeys(("fit", "missed", "any_missed"), "it reproduces fewer labels"),
    **dict.fromkeys(("spurious", "extra", "any_extra"), "it finds more where the labels have nothing"),
    **dict.fromkeys(("named", "keyword"), "its anchor is less like the field's name"),
    **dict.fromkeys(("gaps", "named_gaps", "sparse"), "it finds nothing on more pages"),
    **dict.fromkeys(("positions", "far_positions"), "it goes by position"),
    **dict.fromkeys(("longest", "lead_in"), "its items hold more that is no value"),
}
_OTHER_FAULT = "rules with such anchors and steps are wrong more often"
_SUBJECTS = {Subject.VALUE: "The value of", Subject.REGION: "The region of", Subject.ITEMS: "The items of"}
_REASONS_GIVEN = 2
_NOTICEABLE = 0.0005
_QUOTED = 50


def field_to_explain(schema: Schema, name: str) -> FieldPath:
    paths = schema.record.find(name)
    if len(paths) != 1:
        problem = f"may mean {' or '.join(map(dotted, paths))}" if paths else "is not a field"
        raise ExampleError(f"--explain: '{name}' {problem}. Use one of: {schema.field_list()}.")
    return paths[0]


def explanation(rankings: tuple[Ranking, ...], path: FieldPath) -> Iterator[str]:
    """Lines on each choice that leads to a field, from the outermost list down. A group has its fields' too."""
    name = dotted(path)
    above = {dotted(path[:depth]) for depth in range(len(path))}
    own = [one for one in rankings if any(f"{served}.".startswith(f"{name}.") for served in one.paths)]
    outer = [one for one in rankings if one not in own and above.intersection(one.paths)]
    for ranking in outer + own:
        yield from _lines(ranking)
    if not own:
        yield f"No rule was learned for '{name}'. Label it on a page that has it."


def _lines(ranking: Ranking) -> Iterator[str]:
    served = ", ".join(path or "the page" for path in ranking.paths)
    yield f"{_SUBJECTS[ranking.subject]} {served}: the best {len(ranking.options)} of {ranking.compared} rules"
    chosen = ranking.options[0]
    for number, option in enumerate(ranking.options, 1):
        yield f"  {number}. {option.chance:4.0%}  {rule_words(option.chains)}"
        yield from (f"       {'  →  '.join(step.expression for step in chain)}" for chain in option.chains if chain)
        yield f"       {'Chosen.' if option is chosen else _verdict(ranking.subject, option, chosen)}"
        if option.difference:
            page, text, chosen_text = option.difference
            yield f"       On {page} it reads {_quoted(text)}, and the chosen rule {_quoted(chosen_text)}."
    yield ""


def _verdict(subject: Subject, option: Option, chosen: Option) -> str:
    if option.errors > chosen.errors:
        return "Lost because it reproduces fewer labels."
    if option.off_mark > chosen.off_mark:
        return "Lost because it reads another copy than the one that was marked."
    if option.score > chosen.score:
        if subject is Subject.REGION:
            return "Passed over, so that all these groups have regions that are built alike."
        return "Passed over, since the fields inside its items were learned less well."
    losses: dict[str, float] = defaultdict(float)
    for name, term in chosen.terms.items():
        losses[FAULTS.get(name, _OTHER_FAULT)] += term - option.terms[name]
    worst = sorted(losses, key=losses.__getitem__, reverse=True)[:_REASONS_GIVEN]
    reasons = " and ".join(fault for fault in worst if losses[fault] >= _NOTICEABLE)
    return f"Lost because {reasons}." if reasons else "As good."


def _quoted(text: str) -> str:
    return "nothing" if not text else f'"{text}"' if len(text) <= _QUOTED else f'"{text[: _QUOTED - 1]}…"'
