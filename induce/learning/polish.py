"""Extra steps that change nothing in the examples but may mend what a rule finds elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator

from induce.learning import edges
from induce.learning.site import Site
from induce.learning.steps import REST, UP_TO, Parts, Step
from induce.patml.dialect import escape

_NO_YEAR = Step(r"^(?![^<]*\d{4})", REST, "", 0.5, "unless it holds a year")
_NO_DIGIT = Step(r"^(?![^<]*\d)", REST, "", 0.55, "unless it holds a digit")
DIGIT = Step(r"^(?=[^<]*\d)", REST, "", 0.5, "if it holds a digit")
_FEW_COMMAS = Step("^(?![^<]*,[^<]*,)", REST, "", 0.6, "unless it holds two commas")
GUARDS = (_NO_YEAR, _NO_DIGIT, DIGIT, _FEW_COMMAS)
_EDGE_MARKS = re.compile(r"([^\w]*).*?([^\w]*)", re.DOTALL)


def proposals(site: Site, examples: list[str], found: Parts) -> Iterator[Step]:
    """Steps suggested by how the values found differ from the examples."""
    texts = [site.text(part)[:300] for part in found if part]
    yield edges.FIRST_TEXT
    numbered = [bool(re.search(r"\d", example)) for example in examples]
    yield from (DIGIT, _FEW_COMMAS) if any(numbered) else ()
    yield from (_NO_YEAR, _NO_DIGIT, edges.skip_numbered(",")) if not all(numbered) else ()
    for side, trim in ((1, edges.trim_start), (2, edges.trim_end)):
        known, seen = ({mark for text in group for mark in _marks(text, side)} for group in (examples, texts))
        if new := "".join(sorted((seen - known) & set(",:|=+*/-–—•†"))):
            yield from map(trim, dict.fromkeys([new, *new]))
    known_text = " ".join(examples)
    for mark in "[(|,":
        if mark not in known_text and any(mark in text[1:] for text in texts):
            yield Step("^", UP_TO, f"(?:{escape(mark)}|$)", 0.5, f'up to any "{mark}"')
    known_words = set(known_text.split())
    leads = {lead[1] for text in texts if (lead := re.match(r"([a-z]{1,2}) ", text))} - known_words
    if choice := "|".join(sorted(filter(site.is_template_word, leads))[:3]):
        yield Step(rf"^\s*(?:(?-i:{choice})\s)?", REST, "", 0.4, f'after a leading "{choice.replace("|", "/")}"')
    phrases = Counter(
        phrase
        for text in texts
        for phrase in dict.fromkeys(re.findall(r"(?<=\s)[^\W\d_]+(?=\s)", text))
        if phrase.islower() and phrase not in known_words and site.is_template_word(phrase)
    )
    for phrase, count in phrases.most_common(2):
        if count > 1:
            yield Step("^", UP_TO, rf"(?:\s{phrase}\s|$)", 0.6, f'up to any "{phrase}"')


def _marks(text: str, side: int) -> str:
    match = _EDGE_MARKS.fullmatch(text)
    return match[side] if match else ""
