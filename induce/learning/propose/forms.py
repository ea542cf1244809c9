"""A step that takes a text by its form alone, for values that have no caption, class or steady place."""

from collections.abc import Iterator
from itertools import groupby

from induce.learning.propose.cuts import sign
from induce.learning.steps import Move, Step
from induce.pages.document import Fragment
from induce.patml.dialect import escape

_NUMBER, _WORDS = "9", "a"
_LONGEST_FORM = 4
_LONGEST_TEXT = 60


def _form(text: str) -> tuple[str, ...]:
    """
    >>> _form("47 Tanner Row"), _form("£12.50"), _form("01632 960187")
    (('9', 'a'), ('£', '9'), ('9',))
    """
    kinds = (_NUMBER if one.isdigit() else _WORDS if one.isalpha() else one for one in text if one not in " .,-")
    return tuple(kind for kind, _ in groupby(kinds))


def by_form(values: list[Fragment]) -> Iterator[Step]:
    forms = {_form(value.source) if value.size < _LONGEST_TEXT else () for value in values}
    form = forms.pop()
    if forms or _NUMBER not in form or len(form) > _LONGEST_FORM or {"<", "&"} & set(form):
        return
    parts = {_NUMBER: r"\d[\d\s.,-]*+", _WORDS: r"[^\d<]++"}
    body = "".join(parts.get(kind) or rf"{escape(kind)}\s*" for kind in form)
    anchors = sign(f'"{values[0].text}"')
    yield Step(move=Move.BY_FORM, opening=r">\s*+", body=f"({body})", closing="<", cost=1.6, anchors=anchors)
