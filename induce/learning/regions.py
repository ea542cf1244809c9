"""Steps that narrow a part to a region around a place: an element, a captioned row, a section or a clause."""

from collections.abc import Iterator
from typing import NamedTuple

from induce.learning import landmarks
from induce.learning.document import Document, Part
from induce.learning.landmarks import Landmark
from induce.learning.site import Site
from induce.learning.steps import REST, UP_TO, Step, any_of
from induce.pages import Span
from induce.pages.text import BREAKS
from induce.patml.dialect import escape

_MAX_POSITION = 30
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}


class Closing(NamedTuple):
    expression: str
    cost: float
    words: str


def ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number < 14 else _ORDINAL_ENDINGS.get(number % 10, 'th')}"


def closings(document: Document, landmark: Landmark, span: Span) -> list[Closing]:
    """The tags that could end a region which starts at a landmark and holds a span, likeliest first."""
    passed = {token.tag for token in document.tokens_in(landmark.end, span[1]) if token.end <= span[1]}
    element = landmark.element
    if element and element.closed:
        own = f"/{element.tag}"
        return [] if own in passed else [Closing(f"<{escape(own)}>", 0.0, "")]
    shared = document.dom.around(max(landmark.start + 1, 0), span[1])
    if shared and shared.inner_start > landmark.end and shared.parent:
        shared = shared.parent
    tags = [f"/{shared.tag}"] if shared and shared.closed and not element else []
    for token in document.tokens_in(span[1], span[1] + 3000):
        if token.tag.lstrip("/") in BREAKS and token.tag not in passed and token.tag not in tags:
            tags.append(token.tag)
            if len(tags) >= 3:
                break
    found = []
    for rank, tag in enumerate(tag for tag in tags if tag not in passed):
        expression = landmarks.tag_expression(tag).removesuffix("[^>]*>")
        # A start tag that ends one region begins the next, and the last region has no next.
        ends = expression if tag[0] == "/" else f"(?:{expression}|$)"
        found.append(Closing(ends, 0.04 * rank, f", up to <{tag}>"))
    return found[:3]


def from_landmark(document: Document, landmark: Landmark, span: Span, stops: list[Closing]) -> Iterator[Step]:
    def step(body: str, closing: str, cost: float, words: str) -> Step:
        return Step(landmark.expression, body, closing, landmark.cost + cost, words, landmark.family)

    ends = closings(document, landmark, span)
    if not landmark.element and landmark.words.startswith("the "):
        ends += stops
    for end in ends:
        where = "in" if landmark.element else "after"
        yield step(UP_TO, end.expression, end.cost, f"{where} {landmark.words}{end.words}")
    if not (landmark.element and ends):
        yield step(REST, "", 0.3 if ends else 0.1, f"after {landmark.words}")


def by_position(site: Site, part: Part, landmark: Landmark, span: Span) -> Iterator[Step]:
    """Count elements like a landmark's, where it is not the first of them in a part."""
    document, start, end = part
    finder = site.matcher(Step(landmark.expression, "", "", 0, ""))
    earlier = finder.split((document, start, landmark.start))
    if not 0 < len(earlier) < _MAX_POSITION:
        return
    ends = closings(document, landmark, span)[:1]
    body, closing = (UP_TO, ends[0].expression) if ends else (REST, "")
    where = "in" if landmark.element else "after"
    position = len(earlier) + 1
    cost = landmark.cost + 0.5 + 0.05 * min(position, 12)
    opening = f"^(?>.*?{landmark.expression}){{{position}}}"
    yield Step(opening, body, closing, cost, f"{where} the {ordinal(position)} {landmark.words}", "dom")
    if finder[document, landmark.end, end] is None:
        yield Step(f"^.*{landmark.expression}", body, closing, cost + 0.1, f"{where} the last {landmark.words}", "dom")


def up_to(landmark: Landmark) -> Step:
    closing = f"(?:{landmark.head}|$)"
    return Step("^", UP_TO, closing, landmark.cost + 0.2, f"before {landmark.words}", landmark.family)


class Regions:
    """Proposes steps towards one place, the seed, from what stands around it and around its counterparts."""

    def __init__(self, site: Site, scope: Part, seed: Span, others: list[tuple[Part, Span]], stops: list[Closing]):
        self.site = site
        self.seed = seed
        document = scope[0]
        self.landmarks = landmarks.before(site, document, seed, scope[1])
        self.landmarks += self._shared_captions(scope, others)
        steps = [(mark.start, step) for mark in self.landmarks for step in from_landmark(document, mark, seed, stops)]
        self.steps = sorted(steps, key=lambda entry: entry[1].cost)
        self.limits = [(mark.start, up_to(mark)) for mark in landmarks.after(site, document, seed, scope[2])]
        nearest = sorted({mark.start for mark in self.landmarks if mark.element}, reverse=True)[:4]
        self.countable = [
            mark
            for mark in self.landmarks
            if (mark.element and mark.start in nearest and not mark.words.startswith(("plain", "<a href")))
            or mark.words == "<br>"
        ]

    def _shared_captions(self, scope: Part, others: list[tuple[Part, Span]]) -> list[Landmark]:
        """One landmark for captions that take turns, such as "Husband" and "Wife"."""
        nearest: dict[str, Landmark] = {}
        for part, span in [(scope, self.seed), *others]:
            token, caption = next(self.site.captions_before(part[0], span[0], 3), (None, ""))
            if token is None or token.end <= part[1]:
                return []
            mark = next(landmarks.caption_landmarks(self.site, part[0], token, caption))
            nearest.setdefault(mark.expression, mark)
        if not 1 < len(nearest) <= 3:
            return []
        first = next(iter(nearest.values()))
        expression = ">" + any_of(expression[1:] for expression in nearest)
        words = " or ".join(mark.words for mark in nearest.values()).replace("or the caption", "or")
        return [first._replace(expression=expression, cost=first.cost + 0.6 * (len(nearest) - 1), words=words)]

    def within(self, part: Part, limits: bool) -> Iterator[Step]:
        """The steps that may narrow a part that holds the seed."""
        yield from (step for start, step in self.steps if start >= part[1])
        for mark in self.countable:
            if mark.start >= part[1]:
                yield from by_position(self.site, part, mark, self.seed)
        if limits:
            yield from (step for start, step in self.limits if start < part[2])
