"""What a rule can anchor on near a place in a page: elements, captions, phrases and comments."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from induce.learning.document import COMMENT, Document, Token
from induce.learning.site import Site, caption_key
from induce.learning.steps import any_of
from induce.pages import Span
from induce.pages.dom import Element, attributes
from induce.pages.text import BREAKS, ENTITY, characters
from induce.patml.dialect import escape

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_ATTRIBUTE_COSTS = {"itemprop": 0.7, "property": 0.8, "id": 0.9, "class": 1.0, "name": 1.2, "rel": 1.2}
_OTHER_ATTRIBUTE_COST = 1.7
_PIECE = re.compile(rf"(?:\s|&nbsp;)+|{ENTITY.pattern}|\d+(?:[.,]\d+)*|[^\W\d]+|.", re.DOTALL)
_MAX_LITERAL = 50


class Landmark(NamedTuple):
    expression: str
    start: int
    end: int
    cost: float
    words: str
    family: str = "dom"
    element: Element | None = None
    """The element that it opens, if that holds the place."""

    @property
    def head(self) -> str:
        """As much of the expression as is needed to find where it starts."""
        return self.expression.removesuffix("[^>]*>")


def tag_expression(tag: str) -> str:
    return f"<{escape(tag)}>" if tag.startswith("/") else rf"<{escape(tag)}\b[^>]*>"


def literal(source: str, exact_numbers: bool = False) -> str:
    """An expression for source text, with any number for each number and any white space for each space."""
    return re.sub(r"\s+", r"\\s+", escape(source) if exact_numbers else re.sub(r"\d+", r"\\d+", escape(source)))


def tag_landmarks(document: Document, token: Token, element: Element | None = None) -> Iterator[Landmark]:
    """The ways to describe a tag: by name alone, or by one attribute."""

    def landmark(expression: str, cost: float, words: str) -> Landmark:
        return Landmark(expression, token.start, token.end, cost, words, element=element)

    tag = token.tag
    yield landmark(tag_expression(tag), 0.85 if tag == "h1" else 1.0 if tag in HEADINGS else 1.25, f"<{tag}>")
    found = attributes(document.source, token.start, token.end)
    if not found and token.end - token.start == len(tag) + 2 and not tag.startswith("/"):
        yield landmark(f"<{escape(tag)}>", 1.45, f"plain <{tag}>")
    for attribute in found[:6]:
        name, value, quote = attribute.name, attribute.value, attribute.quote
        start = rf"<{escape(tag)}[^>]*\s{escape(name)}={quote}"
        if name in ("href", "src"):
            # Only the start of an address, up to its first number or parameter, is the template's.
            prefix = re.match(r"[./]*(?:/?[a-z_-]+[/_?.=]|#[a-z]+)", value, re.IGNORECASE)
            if prefix and len(prefix[0]) < _MAX_LITERAL:
                yield landmark(f"{start}{escape(prefix[0])}[^>]*>", 1.5, f'<{tag} {name}="{prefix[0]}…">')
            yield landmark(f"{start.removesuffix(quote)}[^>]*>", 1.4, f"<{tag} {name}>")
        elif value and len(value) < _MAX_LITERAL and not name.startswith("on") and name not in ("alt", "content"):
            cost = _ATTRIBUTE_COSTS.get(name, 1.2 if name.startswith("data-") else _OTHER_ATTRIBUTE_COST)
            words = f'<{tag} {name}="{value}">'
            if name in _ATTRIBUTE_COSTS and re.search(r"\d", value):
                yield landmark(f"{start}{literal(value)}{quote}[^>]*>", cost, re.sub(r"\d+(?=.*\")", "#", words))
                cost += 0.5
            end = quote or r"\b"
            yield landmark(f"{start}{escape(value)}{end}[^>]*>", cost + 0.1 * value.count(" "), words)
        if name == "class" and quote:
            for word in value.split()[:4]:
                if re.fullmatch(r"\w[\w-]*\w", word):
                    expression = rf"{start}[^{quote}]*\b{literal(word)}\b[^>]*>"
                    yield landmark(expression, 1.08, f"<{tag}> of class {word}")


def caption_landmarks(site: Site, document: Document, token: Token, caption: str) -> Iterator[Landmark]:
    source = document.source
    letters = [span for letter, *span in characters(source, token[:2]) if not letter.isspace()]
    start, end = letters[0][0], letters[len("".join(caption.split())) - 1][1]
    # "ISBN-13" is a caption with a number in it, and "[I13]" a value with a template around it.
    is_fixed = site.has_fixed_number(caption)
    text = literal(source[start:end], exact_numbers=is_fixed)
    spellings = [literal(other) for other in site.near_spellings(caption)]
    if spellings:
        text = any_of([text, *spellings])
    is_numbered = caption_key(caption) in site.numbered_captions and not is_fixed
    if text.endswith(r"\s+\d+") or is_numbered:
        text = text.removesuffix(r"\s+\d+") + r"\s*\d*"
    cost = 0.8 + (0.3 if site.share(caption) < 0.2 else 0) + 0.08 * max(0, len(caption.split()) - 2)
    cost += 0.8 * bool(re.search(r"\d{2}", caption) and not is_fixed and not is_numbered)
    words = f'the caption "{caption}"'
    lead = ">" + _padding(source[token.start : start])
    following = document.tokens_in(token.end, token.end + 1)
    if caption == token.text and following:
        tail = _padding(source[end : token.end])
        closing = following[0] if following[0].tag.startswith("/") else None
        expression = lead + text + tail + (f"<{escape(closing.tag)}>" if closing else "(?=<)")
        yield Landmark(expression, token.start - 1, closing.end if closing else token.end, cost, words)
    else:
        yield Landmark(lead + text, token.start - 1, end, cost, words)
    yield Landmark(_bounded(text, source[start:end]), start, end, cost + 0.25, f'the text "{caption}"', "landmark")


def _padding(blank: str) -> str:
    if "&" in blank:
        return r"(?:\s|&nbsp;)*" if blank.replace("&nbsp;", "").strip() == "" else r"(?:\s|&#?\w+;)*"
    return r"\s*" if blank else ""


def _bounded(expression: str, text: str) -> str:
    before, after = (r"\b" if letter.isalpha() and letter.isascii() else "" for letter in (text[0], text[-1]))
    return before + expression + after


def _phrases(site: Site, document: Document, token: Token, offset: int) -> Iterator[Landmark]:
    """Runs of the template's words in the sentence before a place, such as "was born"."""
    start = max(token.start, offset - 200)
    words = list(re.compile(r"(?<![&\w])[^\W\d_]+").finditer(document.source, start, min(offset, token.end)))
    known = [index for index, word in enumerate(words) if site.is_template_word(word[0])][-5:]
    for distance, index in enumerate(reversed(known)):
        for first in (index, index - 1):
            # With its colon, the word is a caption, and is offered as one.
            if first in known and not document.source.startswith(":", words[index].end()):
                span = words[first].start(), words[index].end()
                text = document.source[span[0] : span[1]]
                cost = 1.1 + 0.05 * distance + (0.4 if len(text) < 4 else 0) + 0.1 * (index - first)
                yield Landmark(_bounded(literal(text), text), *span, cost, f'the word "{text}"', "landmark")


def _other_landmarks(document: Document, token: Token) -> Iterator[Landmark]:
    if token.tag != COMMENT:
        yield from tag_landmarks(document, token)
    elif (text := document.source[token.start : token.end]).startswith("<!--") and len(text) < _MAX_LITERAL:
        yield Landmark(literal(text), token.start, token.end, 1.3, f'the comment "{text[4:-3].strip()}"', "landmark")


def _dearer(landmark: Landmark, extra: float) -> Landmark:
    return landmark._replace(cost=landmark.cost + extra)


def _named(document: Document, tokens: Iterator[Token], count: int) -> Iterator[Landmark]:
    """The first few distinct landmarks among tokens that have a name: a class, an id, a heading or a rule."""
    seen: set[str] = set()
    for token in tokens:
        if token.tag and token.tag[0] != "/":
            best = min(_other_landmarks(document, token), key=lambda landmark: landmark.cost, default=None)
            if best and best.expression not in seen and (best.cost < 1.2 or token.tag in (COMMENT, "hr")):
                seen.add(best.expression)
                yield _dearer(best, 0.05 * len(seen))
                if len(seen) == count:
                    return


def before(site: Site, document: Document, span: Span, floor: int) -> list[Landmark]:
    """The landmarks that stand between `floor` and a span."""
    found: list[Landmark] = []
    holder = document.dom.around(*span)
    ancestors = [e for e in (holder.lineage() if holder else ()) if e.start >= floor]
    for depth, element in enumerate(ancestors):
        token = Token(element.start, element.inner_start, element.tag)
        for landmark in tag_landmarks(document, token, element):
            if element.tag not in ("html", "body") and (depth < 7 or landmark.cost < 1.2):
                found.append(landmark)
    starts = {element.start for element in ancestors}
    earlier = [t for t in document.tokens_in(max(floor, span[0] - 20_000), span[0]) if t.start not in starts]
    for distance, token in enumerate([t for t in earlier if t.tag and t.end <= span[0]][:-6:-1]):
        found += [_dearer(mark, 0.3 + 0.05 * distance) for mark in _other_landmarks(document, token) if mark.cost < 1.5]
    found += [_dearer(mark, 0.35) for mark in _named(document, (t for t in earlier[::-1] if t.end <= span[0]), 4)]
    headings = 0
    for distance, (token, caption) in enumerate(site.captions_before(document, span[0], 150)):
        if token.end <= floor or headings == 2:
            break
        is_heading = _in_heading(document, token)
        headings += is_heading
        if distance < 3 or is_heading:
            tags_between = document.index_at(span[0]) - document.index_at(token.start)
            extra = 0.35 * min(distance, 1 if is_heading else 3) + 0.03 * min(max(0, tags_between - 6), 15)
            extra += _strangeness(document, token, holder)
            found += [_dearer(mark, extra) for mark in caption_landmarks(site, document, token, caption)]
    for token in [t for t in earlier if not t.tag][-2:]:
        if " " in token.text:
            found += _phrases(site, document, token, span[0])
    return [landmark for landmark in found if landmark.start >= floor - 1]


def _strangeness(document: Document, token: Token, holder: Element | None) -> float:
    """Against text that only happens to precede a value: a link in a menu, an option, or anything before a title."""
    own = document.dom.around(token.start, token.end)
    if own is None or holder is None:
        return 0.0
    lineage = list(holder.lineage())
    apart = [element.tag for element in own.lineage() if element not in lineage]
    shared = next((element.tag for element in own.lineage() if element in lineage), "")
    is_title = any(element.tag in HEADINGS[:3] and element.start > token.start for element in lineage[:3])
    is_control = "option" in apart or ("a" in apart and shared not in ("tr", "td", "li", "p", "dl"))
    return 0.7 * is_control + 0.6 * is_title


def _in_heading(document: Document, token: Token) -> bool:
    holder = document.dom.around(token.start, token.end)
    return holder is not None and any(e.tag in (*HEADINGS, "caption", "legend") for e in islice(holder.lineage(), 2))


def after(site: Site, document: Document, span: Span, ceiling: int) -> list[Landmark]:
    """The landmarks that follow a span, which may mark where its section ends."""
    later = [token for token in document.tokens_in(span[1], min(ceiling, span[1] + 20_000)) if token.start >= span[1]]
    found = list(_named(document, iter(later), 8))
    breaks = {token.tag: token for token in reversed(later) if token.tag.lstrip("/") in BREAKS}
    for token in sorted(breaks.values())[:10]:
        found.append(next(tag_landmarks(document, token)))
    captions = ((t, caption) for t in later if not t.tag and (caption := site.caption_in(t.text)))
    for token, caption in islice(captions, 4):
        mark = next(caption_landmarks(site, document, token, caption))
        # Cutting at the ">" would leave half a tag at the end of the part.
        found.append(_dearer(Landmark(f"(?<=>){mark.expression[1:]}", mark.start, mark.end, 1, mark.words), 0.4))
    return found


def contexts(site: Site, document: Document, offset: int, limit: int) -> list[tuple[str, str]]:
    """Ever longer expressions, each with its text, for what adjoins an offset on the side of `limit`.

    They stop at the first tag, and at the first word that is data.
    """
    leftwards = limit < offset
    start, end = (max(limit, offset - 300), offset) if leftwards else (offset, min(limit, offset + 300))
    tags = [token for token in document.tokens_in(start, end) if token.tag]
    tag = (tags[-1] if leftwards else tags[0]) if tags else None
    if tag:
        start, end = (min(tag.end, end), end) if leftwards else (start, max(tag.start, start))
    pieces = _PIECE.findall(document.source, start, end)
    found: list[tuple[str, str]] = []
    expression = text = ""

    def joined(outer: str, inner: str) -> str:
        return outer + inner if leftwards else inner + outer

    for piece in reversed(pieces) if leftwards else pieces:
        if piece[0].isalpha() and not site.is_template_word(piece):
            return found or ([(expression, text)] if expression else [])
        blank = not piece.replace("&nbsp;", "").strip()
        if blank:
            more = r"\s+" if piece.isspace() else r"(?:\s|&nbsp;)+"
        elif piece[0].isdigit() and not piece.isdigit():
            more = r"\d[\d.,]*"
        else:
            more = r"\d{4}" if re.fullmatch(r"\d{4}", piece) else literal(piece) if piece[0] != "&" else escape(piece)
        expression, text = joined(more, expression), joined(" " if blank else piece, text)
        if not blank or found:
            edge = r"\b" if piece[0].isalpha() and piece.isascii() else ""
            found.append((joined(edge, expression), text))
        if len(found) == 6:
            return found
    if tag and tag.tag != COMMENT:
        expression = re.sub(r"^\\s\+" if leftwards else r"\\s\+$", "", expression)
        gap = r"\s*" if expression or leftwards else ""
        if not leftwards and expression:
            found.append((expression + gap + "<", text + "<"))
        markup = tag_expression(tag.tag) if leftwards else tag_expression(tag.tag).removesuffix("[^>]*>")
        found.append((joined(markup, joined(gap if expression else "", expression)), joined(f"<{tag.tag}>", text)))
    return found or ([(expression, text)] if expression else [])
