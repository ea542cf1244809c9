"""Steps that cut a small region down to the value itself, generalised over all the examples at once."""

import re
from collections.abc import Iterator
from dataclasses import replace

from induce.learning.document import Part
from induce.learning.landmarks import contexts, tag_expression, tag_landmarks
from induce.learning.regions import Closing
from induce.learning.site import Site
from induce.learning.steps import REST, UP_TO, Step
from induce.pages import Span
from induce.pages.dom import attributes
from induce.patml.dialect import escape

Placed = tuple[Part, Span]
"""A region, and where in it the value stands."""

FIRST_TEXT = Step(r"^(?:\s|&nbsp;|<[^>]*>)*+", "([^<]+)", "", 0.35, "its first text")
LAST_TEXT = Step(r"^.*>(?:\s|&nbsp;)*+", "([^<]+)", "", 0.9, "its last text")

_MAX_CHOICES = 6
_DATE = re.compile(r"(?:\d\d?\.? \w+\.? )?\d{4}")
_SMALL_WORD = re.compile(r"[a-z]{1,3}")


def character_class(characters: str) -> str:
    return r"[\s" + re.sub(r"[\\\[\]^&~|-]", r"\\\g<0>", "".join(sorted(set(characters)))) + "]"


def trim_start(characters: str) -> Step:
    return Step(f"^{character_class(characters)}*", REST, "", 0.3, f'without a leading "{characters}"')


def trim_end(characters: str) -> Step:
    closing = rf"{character_class(characters)}*(?:<[^>]*>\s*)*$"
    return Step("^", UP_TO, closing, 0.3, f'without a trailing "{characters}"')


def _choices(options: list[list[tuple[str, str]]], leftwards: bool) -> Iterator[tuple[str, float, str]]:
    """Expressions that cover every example's context, from the shortest contexts to the longest."""
    seen = set()
    for level in range(max(map(len, options), default=0)):
        chosen = dict(found[min(level, len(found) - 1)] for found in options if found)
        covers = str.endswith if leftwards else str.startswith
        kept = [one for one in chosen if not any(one != other and covers(one, other) for other in chosen)]
        if len(kept) <= _MAX_CHOICES and (expression := "|".join(kept)) not in seen:
            seen.add(expression)
            words = " or ".join(f'"{chosen[one].strip() or " "}"' for one in kept)
            yield expression, 0.03 * level + 0.15 * (len(kept) - 1), words


def _grouped(choice: str) -> str:
    return f"(?:{choice})" if "|" in re.sub(r"\(\?:.*?\)|\\\|", "", choice) else choice


def stops(site: Site, placed: list[Placed]) -> list[Closing]:
    """The text that follows the examples, as ways to end a region."""
    options = [contexts(site, part[0], span[1], part[2]) for part, span in placed if span[1] < part[2]]
    worded = [[one for one in found if not one[1].lstrip().startswith("<")] for found in options]
    safe = [_outside(site, found, placed) for found in worded]
    return [Closing(f"(?:{one}|$)", cost + 0.15, f", up to {words}") for one, cost, words in _choices(safe, False)][:4]


def _outside(site: Site, found: list[tuple[str, str]], placed: list[Placed]) -> list[tuple[str, str]]:
    """The contexts that occur inside no example, which they would cut short."""
    values = tuple((part[0], *span) for part, span in placed)
    return [one for one in found if not any(site.apply(Step(one[0], "", "", 0, ""), values))] or found[-1:]


def _remainders(site: Site, placed: list[Placed], leftwards: bool) -> list[str]:
    parts = [(part[0], part[1], span[0]) if leftwards else (part[0], span[1], part[2]) for part, span in placed]
    return [site.text(part) if part[2] - part[1] < 400 or site.is_blank(part) else "…more" for part in parts]


def _punctuation(remainders: list[str]) -> str:
    """The characters of those remainders that hold no word or number."""
    return "".join(dict.fromkeys("".join(text for text in remainders if not re.search(r"[\w<>]", text)))).replace(
        " ", ""
    )


def start_cuts(site: Site, placed: list[Placed]) -> Iterator[Step]:
    """Steps that drop what stands before the value."""
    remainders = _remainders(site, placed, True)
    if not remainders[0]:
        return
    if punctuation := _punctuation(remainders):
        yield trim_start(punctuation)
    initials = {part[0].source[span[0]] for part, span in placed}
    digit = all(initial.isdigit() for initial in initials)
    guard = r"(?=\s*\d)" if digit else r"(?!\s*\d)" if not any(map(str.isdigit, initials)) else ""
    # Dates that all start with a digit in the examples may start with "abt" or a month elsewhere.
    risk = 0.7 * (digit and all(_DATE.fullmatch(site.text((part[0], *span))) for part, span in placed))
    if digit or (len(initials) == 1 and not next(iter(initials)).isalnum()):
        first = r"\d" if digit else escape(next(iter(initials)))
        yield Step("", f"({first}.*)", "", 1.3 + risk, "from the first digit" if digit else f'from "{first[-1]}"')
    pending = [entry for entry, remainder in zip(placed, remainders, strict=True) if remainder]
    options = [contexts(site, part[0], span[0], part[1]) for part, span in pending]
    alone = [options[:1]] if len(options) > 1 else []
    for examples in [options, *alone]:
        for choice, cost, words in _choices(examples, True):
            opening = _grouped(choice)
            if len(pending) < len(placed):
                yield Step(f"^(?:.*?{opening})?", REST, "", cost + 0.9, f"after any {words}")
            if all(_SMALL_WORD.fullmatch(text) for text in remainders if text):
                # A preposition comes and goes: "on 4 May 1821", "in 1821", "abt 1821".
                yield Step(rf"^\s*(?:{choice})?", REST, "", cost + 0.6, f"after a leading {words}")
            yield Step(opening, REST, "", cost + 0.7, f"after {words}")
            yield Step(f"^.*{opening}", REST, "", cost + 1.1, f"after the last {words}")
            if guard:
                what = "a digit follows" if digit else "no digit follows"
                yield Step(opening + guard, REST, "", cost + 0.9 + risk, f"after {words} where {what}")
    yield from _optional_lead(remainders, punctuation)


def _optional_lead(remainders: list[str], marks: str) -> Iterator[Step]:
    """Where a number and a separator stand before a value, as a date before a place, they may be absent."""
    for separator in dict.fromkeys(text[-1] for text in remainders if re.search(r"\d.*[,;|/–-]$", text)):
        step = skip_numbered(separator)
        yield step
        if marks:
            yield replace(step, opening=f"{step.opening}{character_class(marks)}*", cost=step.cost + 0.1)


def skip_numbered(separator: str) -> Step:
    other = f"[^{separator}]"
    opening = rf"^(?:{other}*\d{other}*(?:{escape(separator)}{character_class(separator)}*|$))?+"
    return Step(opening, REST, "", 0.8, f'after any first part with a digit, up to "{separator}"')


def end_cuts(site: Site, placed: list[Placed]) -> Iterator[Step]:
    """Steps that drop what stands after the value."""
    remainders = _remainders(site, placed, False)
    if not any(remainders):
        return
    yield FIRST_TEXT
    if punctuation := _punctuation(remainders):
        yield trim_end(punctuation)
    pending = [entry for entry, remainder in zip(placed, remainders, strict=True) if remainder]
    options = [_outside(site, contexts(site, part[0], span[1], part[2]), placed) for part, span in pending]
    for choice, cost, words in _choices(options, False):
        yield Step("^", UP_TO, f"(?:{choice}|$)", cost + 0.45, f"up to {words}")
        yield Step("^", UP_TO, _grouped(choice), cost + 0.55, f"before {words}")
        yield Step("^", REST, _grouped(choice), cost + 0.9, f"before the last {words}")
    endings = [part[0].source[span[0] : span[1]][-4:] for part, span in placed]
    if all(ending.isdigit() for ending in endings):
        yield Step("^", r"(.*?\d{4}(?:/\d+)?)", "", 1.2, "up to the end of the first year")
    if all(ending[-1].isdigit() for ending in endings):
        yield Step(r"^\s*", r"(\D*[\d.,]*\d)", "", 1.2, "up to the end of the first number")


def whole_texts(placed: Placed) -> Iterator[Step]:
    """Steps that take a run of text by the tags that touch it."""
    (document, start, end), span = placed
    index = document.index_at(span[0])
    if not 0 < index < len(document.tokens) - 1 or document.tokens[index].end < span[1]:
        return
    previous, following = document.tokens[index - 1], document.tokens[index + 1]
    yield LAST_TEXT
    if following.end <= end and following.tag.strip("!"):
        closing = tag_expression(following.tag).removesuffix("[^>]*>")
        yield Step(r"(?:^|>)(?:\s|&nbsp;)*+", "([^<]+)", closing, 1.4, f"the text before <{following.tag}>")
        if previous.start >= start and previous.tag.strip("!"):
            words = f"the text between <{previous.tag}> and <{following.tag}>"
            yield Step(tag_expression(previous.tag), "([^<]+)", closing, 1.5, words)


def attribute_steps(placed: Placed) -> Iterator[Step]:
    """Steps that read the attribute which holds the value."""
    (document, start, _), span = placed
    token = document.tokens[document.index_at(span[0])]
    for attribute in attributes(document.source, token.start, token.end):
        if attribute.value_start == span[0]:
            quote = attribute.quote
            body = f"([^{quote}]*)" if quote else r"([^\s>]*)"
            own = rf"\s{escape(attribute.name)}={quote}"
            for mark in tag_landmarks(document, token) if token.start >= start else ():
                if not mark.words.startswith(f"<{token.tag} {attribute.name}"):
                    opening = f"{mark.head}[^>]*?{own}"
                    if mark.expression != tag_expression(token.tag):
                        opening = f"(?={mark.head})<[^>]*?{own}"
                    yield Step(opening, body, "", mark.cost, f"the {attribute.name} of {mark.words}", "dom", True)
