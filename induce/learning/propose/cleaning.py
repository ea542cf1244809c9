"""Last steps that change nothing in the examples, and may mend what a rule finds elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator

from induce.examples.hints import shows
from induce.learning.context import Context
from induce.learning.matching import Readings
from induce.learning.propose.cuts import FIRST_TEXT, after_numbered, marks, sign, through, trim_end, trim_start
from induce.learning.propose.edges import grouped
from induce.learning.steps import UP_TO, Move, Step
from induce.patml.dialect import escape

STRAY_MARKS = frozenset(",:|=+*/-–—•†")
_ASIDES = "[(|,"
_LETTERS_READ = 300
_EXAMPLES_READ = 2000


def unless_it_holds(expression: str, name: str, cost: float) -> Step:
    return Step(move=Move.UNLESS_HOLDS, opening=f"^(?![^<]*{expression})", cost=cost, anchors=sign(name))


WITH_A_DIGIT = Step(move=Move.IF_HOLDS, opening=r"^(?=[^<]*\d)", cost=0.5, anchors=sign("a digit"))


def cleaning_steps(context: Context, name: str, readings: Readings) -> Iterator[Step]:
    """Steps suggested by how a field's readings differ from its examples."""
    examples = context.values[name][:_EXAMPLES_READ]
    texts = [context.reader.text(one)[:_LETTERS_READ] for one in readings if one]
    yield FIRST_TEXT
    yield from _guards(context, examples)
    # A mark that stands alone, such as a dash in a cell, is all that the page says, and no stray.
    yield from _trims(examples, [text for text in texts if any(map(str.isalnum, text))])
    yield from _asides(examples, texts)
    if (ending := context.hints[name].ending) and all(shows(ending, one, followed_by="$") for one in examples):
        yield through(ending, cost=0.5)
    known_words = {word for example in examples for word in example.split()}
    yield from _leads(context, name, known_words, texts)
    yield from _clauses(context, known_words, texts)


def _guards(context: Context, examples: list[str]) -> Iterator[Step]:
    """Against a neighbour that takes an absent value's place."""
    have_digits = [bool(re.search(r"\d", example)) for example in examples]
    if any(have_digits):
        yield WITH_A_DIGIT
        yield unless_it_holds(",[^<]*,", "two commas", 0.6)
    if not all(have_digits):
        yield from (unless_it_holds(grouped(core.expression), core.name, 0.5) for core in context.cores)
        yield unless_it_holds(r"\d", "a digit", 0.55)
        yield after_numbered(",")


def _trims(examples: list[str], texts: list[str]) -> Iterator[Step]:
    for trim, direction in ((trim_start, 1), (trim_end, -1)):
        known, seen = (
            {mark for text in some for mark in re.split(r"\w", text[::direction], maxsplit=1)[0]}
            for some in (examples, texts)
        )
        if new := "".join(sorted((seen - known) & STRAY_MARKS)):
            yield from map(trim, dict.fromkeys([new, *new]))


def _asides(examples: list[str], texts: list[str]) -> Iterator[Step]:
    """Drop a footnote or a remark that no example has."""
    for mark in _ASIDES:
        if not any(mark in example for example in examples) and any(mark in text[1:] for text in texts):
            yield Step(move=Move.UP_TO, body=UP_TO, closing=f"(?:{escape(mark)}|$)", cost=0.5, stops=marks(mark))


def _leads(context: Context, name: str, known_words: set[str], texts: list[str]) -> Iterator[Step]:
    first_words = {text.partition(" ")[0] for text in texts if " " in text}
    new = (first_words & set(context.hints[name].leads)) - known_words
    if leads := sorted(filter(context.template.has_word, new))[:3]:
        opening = rf"^\s*(?:(?-i:{'|'.join(map(escape, leads))})\s)?"
        anchors = tuple(anchor for lead in leads for anchor in marks(lead))
        yield Step(move=Move.AFTER_LEADING, opening=opening, cost=0.4, anchors=anchors)


def _clauses(context: Context, known_words: set[str], texts: list[str]) -> Iterator[Step]:
    """Stop at a word of the template with which the sentence sometimes goes on."""
    words = Counter(
        word
        for text in texts
        for word in dict.fromkeys(re.findall(r"(?<=\s)[^\W\d_]+(?=\s)", text))
        if word.islower() and word not in known_words and context.template.has_word(word)
    )
    for word, count in words.most_common(2):
        if count > 1:
            yield Step(move=Move.UP_TO, body=UP_TO, closing=rf"(?:\s{word}\s|$)", cost=0.6, stops=marks(word))
