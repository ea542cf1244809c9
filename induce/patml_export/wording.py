"""A step in words, for comments and explanations. Nothing reads these back, so they can be reworded freely."""

from induce.learning.anchors import Anchor, Kind
from induce.learning.steps import LAST, Chains, Move, Step

_TAG_WITH_VALUE = '<{tag} {attribute}="{text}">'
ANCHORS = {
    Kind.TAG: "<{tag}>",
    Kind.BARE_TAG: "plain <{tag}>",
    Kind.HEADING: "<{tag}>",
    Kind.NAME: _TAG_WITH_VALUE,
    Kind.CLASS: "<{tag}> of class {text}",
    Kind.KEY: _TAG_WITH_VALUE,
    Kind.LINK: "<{tag} {attribute}>",
    Kind.ADDRESS: '<{tag} {attribute}="{text}…">',
    Kind.DETAIL: _TAG_WITH_VALUE,
    Kind.HASHED: _TAG_WITH_VALUE,
    Kind.PATH: "{text}",
    Kind.CAPTION: 'the caption "{text}"',
    Kind.CAPTION_TEXT: 'the text "{text}"',
    Kind.WORD: 'the word "{text}"',
    Kind.COMMENT: 'the comment "{text}"',
    Kind.COLUMN: 'the header "{text}"',
    Kind.TEXT: '"{text}"',
    Kind.SIGN: "{text}",
}
MOVES = {
    Move.INSIDE: "in {nth}{anchors}{up_to}",
    Move.AFTER: "after {nth}{anchors}{up_to}",
    Move.AFTER_ANY: "after any {anchors}{up_to}",
    Move.AFTER_LEADING: "after a leading {anchors}{up_to}",
    Move.AFTER_IF_DIGIT: "after {anchors} where a digit follows{up_to}",
    Move.AFTER_UNLESS_DIGIT: "after {anchors} where no digit follows{up_to}",
    Move.AFTER_NUMBERED: "after any first part that has a digit and ends at {anchors}{up_to}",
    Move.FROM: "from {anchors}",
    Move.UP_TO: "up to any {bare_stops}",
    Move.BEFORE: "before {nth}{stops}",
    Move.THROUGH: "up to the end of the first {stops}",
    Move.FIRST_TEXT: "its first text",
    Move.LAST_TEXT: "its last text",
    Move.TEXT_BEFORE: "the text before {stops}",
    Move.TEXT_BETWEEN: "the text between {anchors} and {stops}",
    Move.TRIM_START: "without a leading {anchors}{up_to}",
    Move.TRIM_END: "without a trailing {stops}",
    Move.IF_HOLDS: "if it holds {anchors}{up_to}",
    Move.UNLESS_HOLDS: "unless it holds {anchors}{up_to}",
    Move.IF_IS: "if it is {anchors}",
    Move.UNLESS_IS: "unless it is {anchors}{up_to}",
    Move.ATTRIBUTE: "the {attribute} of {anchors}",
    Move.EACH: "each {bare_anchors}{up_to}",
    Move.EACH_TO_NEXT: "from each {bare_anchors} to the next",
    Move.EACH_PART: "each part up to {stops}",
    Move.GATE: "only pages with {anchors}",
    Move.EACH_LINE: "each {unit} of a table with {anchors}",
    Move.CELL: "under {anchors}",
    Move.AT_PATH: "in the JSON, {anchors}",
    Move.EACH_AT_PATH: "in the JSON, each of {anchors}",
    Move.CARRY: "the nearest {bare_anchors} above{up_to}",
    Move.BY_FORM: "the first text of the form {anchors}",
}


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (2, 12, 22)]
    ['2nd', '12th', '22nd']
    """
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _anchor(anchor: Anchor) -> str:
    return "".join(map(_anchor, anchor.preceded_by)) + ANCHORS[anchor.kind].format_map(anchor._asdict())


def step_words(step: Step) -> str:
    anchors, stops = (" or ".join(map(_anchor, some)) for some in (step.anchors, step.stops))
    words = MOVES[step.move].format(
        anchors=anchors,
        bare_anchors=anchors.removeprefix("the "),
        stops=stops,
        bare_stops=stops.removeprefix("the "),
        up_to=f", up to {stops}" if stops else "",
        nth=f"the {'last' if step.position == LAST else ordinal(step.position)} " if step.position else "",
        attribute=step.attribute,
        unit=step.unit,
    )
    words += "".join(f" in {_anchor(one)}" for one in reversed(step.within))
    return words + "".join(f", unless it holds {_anchor(one.anchor)}" for one in step.exceptions)


def rule_words(chains: Chains) -> str:
    return "; or else ".join(", then ".join(map(step_words, chain)) or "all of it" for chain in chains)
