"""Telling a list's items from the like parts between them that are none, such as adverts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from induce.learning.anchors import Anchor, Kind
from induce.learning.context import Context
from induce.learning.propose.elements import names_of
from induce.learning.propose.expressions import literal
from induce.learning.propose.tags import tag_anchors
from induce.learning.steps import Mark, Step
from induce.pages.document import Fragment
from induce.patml import Unit

_MOST_MARKS = 2
_PARTS_READ = 6
_TOKENS_READ = 150
_COST = 0.6


def excepting(context: Context, splitter: Step, items: list[Fragment], others: list[Fragment]) -> Iterator[Step]:
    """The splitter, made to leave out the other parts: by a class of their own, or by what they hold."""
    if splitter.unit is Unit.JSON:
        return
    if splitter.unit is Unit.ELEMENT and not splitter.expression.endswith(":whole"):
        foreign = Counter(test for other in others for test in _own_tests(other))
        known = {test for item in items for test in _own_tests(item)}
        if test := next((test for test, _ in foreign.most_common() if test not in known), None):
            yield replace(splitter, opening=f"{splitter.opening}:not({test})", cost=splitter.cost + _COST)
    matcher = context.reader.matcher
    offered = dict.fromkeys(mark for other in others[:_PARTS_READ] for mark in _marks(context, other))
    marks = [mark for mark in offered if not any(matcher(mark.expression)[item] for item in items)]
    chosen: list[Mark] = []
    while others and marks and len(chosen) < _MOST_MARKS:
        chosen.append(max(marks, key=lambda mark: sum(bool(matcher(mark.expression)[other]) for other in others)))
        others = [other for other in others if not matcher(chosen[-1].expression)[other]]
        marks = [mark for mark in marks if any(matcher(mark.expression)[other] for other in others)]
    if chosen:
        yield replace(splitter, exceptions=tuple(chosen), cost=splitter.cost + _COST * len(chosen))


def _own_tests(content: Fragment) -> list[str]:
    element = content.document.dom.around(content.start - 1, content.start)
    names = names_of(content.document, element) if element else []
    return [one.selector.removeprefix(one.anchor.tag) for one in names if one.anchor.kind is Kind.CLASS]


def _marks(context: Context, part: Fragment) -> list[Mark]:
    """The template's words first, since they say why the part is none of the list's."""
    words, tags = [], []
    for token in part.document.tokens_in(part.start, part.end, _TOKENS_READ):
        if token.tag.isalnum():
            tags += [one for one in tag_anchors(part.document, token) if one.anchor.is_plain]
        elif (
            not token.tag and context.template.caption_in(token.text) == token.text and not re.search(r"\d", token.text)
        ):
            written = literal(part.document.source[token.start : token.end].strip())
            words.append(Mark(rf"(?:^|>)\s*{written}\s*(?:<|$)", Anchor(Kind.CAPTION_TEXT, token.text)))
    return words + [Mark(one.head, one.anchor) for one in sorted(tags, key=lambda one: one.cost)]
