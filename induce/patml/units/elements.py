"""`<element>`: a selector such as `ul.parts li`, as recursive expressions that find each element's true end.

No page is parsed. Where an end tag may be left out, the element ends where the HTML standard closes it.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from induce.pages import Span
from induce.pages.dom import VOID
from induce.patml.dialect import escape

LAST = -1
MAX_STAGES = 20

_NAME = r"[\w*-]+"
_TEST = rf"""[.#]{_NAME}|\[[\w:.-]+(?:=(?:"[^"]*"|[^\]"]*))?\]"""
_STAGE = re.compile(
    rf"(?P<tag>[a-zA-Z][a-zA-Z0-9-]{{0,99}})(?P<tests>(?:{_TEST}|:not\((?:{_TEST})\))*)"
    r"(?::nth\((?P<nth>[1-9][0-9]{0,5})\)|(?P<last>:last))?(?:(?P<whole>:whole)|@(?P<attribute>[\w:.-]+))?(?:\s+|$)"
)

_ESCAPE_OR_CLASS = re.compile(r"\\.|(\[[^\]]*\])")
_NAME_ENDS = r"(?=[\s/>])"
REST_OF_TAG = r"""(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+>?+"""
_ATTRIBUTE = r"""(?>[\s/]*+[^\s/>=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?)"""
UNSHOWN = "|".join(
    [
        r"!--(?:-?>|(?:[^-]++|-(?!-!?>))*+)",
        *(rf"{tag}{_NAME_ENDS}(?:[^<]++|<(?!/{tag}))*+" for tag in ("script", "style", "template", "textarea")),
    ]
)
"""What follows a "<" that opens a comment, or an element whose content is not part of the page."""

_TABLE_PARTS = "t[dhr]|tbody|thead|tfoot"
_BLOCKS = (
    "address|article|aside|blockquote|body|center|d[dlt]|details|div|fieldset|figcaption|figure|footer|form|h[1-6r]"
    "|header|li|main|menu|nav|[ou]l|p|pre|section|table"
)


class Extent(NamedTuple):
    """What ends an element, beside the end of a cell that it stands in."""

    siblings: str
    """Tags whose start or end does."""
    nested: str
    """Elements that may stand whole inside it. An end tag of one that began outside it does."""


def extent_of(tag: str) -> Extent:
    if tag == "p":
        return Extent(_BLOCKS, "")
    if tag == "li":
        return Extent("li", "[ou]l|menu")
    if tag in ("dt", "dd"):
        return Extent("d[dt]", "dl")
    if tag == "option":
        return Extent("option|optgroup|select", "")
    if tag in ("rt", "rp"):
        return Extent("r[tp]|ruby", "")
    if tag == "head":
        return Extent("head|body", "")
    if re.fullmatch("h[1-6]", tag):
        return Extent("h[1-6]", "")
    if tag == "a":
        return Extent("a", "")
    return Extent("", "" if re.fullmatch(f"{_TABLE_PARTS}|table", tag) else tag)


class Stage(NamedTuple):
    """One word of a selector."""

    tag: str
    opening: str
    """An expression for the start tag, from after its "<" to the end of its name."""
    position: int | None
    is_whole: bool
    attribute: str | None

    @property
    def expression(self) -> str:
        """For PCRE2 and `regex`. Its first group is what is handed on."""
        return self.search + defining(self.definitions)

    @property
    def search(self) -> str:
        """The same without the definitions that it calls, for the start of an expression."""
        return _with_html_spaces(self._element(f"<(?:{self.opening}|(?:{UNSHOWN})(*SKIP)(*FAIL))"))

    @property
    def next(self) -> str:
        """The same for the middle of an expression: all up to the end of the next such element."""
        wanted = self.opening + (f"(?={_to_value(self.attribute)})" if self.attribute else "")
        return _with_html_spaces(f"(?:[^<]++|<(?!{wanted})(?:{UNSHOWN})?+)*+" + self._element(f"<{self.tag}"))

    @property
    def definitions(self) -> dict[str, str]:
        return {} if self.attribute else _content(self.tag)[1]

    def _element(self, start: str) -> str:
        if self.attribute:
            value = r"""(?|"([^"]*+)"|'([^']*+)'|([^\s>]*+))"""
            return f"{start}(?={_to_value(self.attribute)}{value}){REST_OF_TAG}"
        content, _ = _content(self.tag)
        if self.is_whole:
            return f"({start}{REST_OF_TAG}{content}(?:</{self.tag}\\s*>)?+)"
        return f"{start}{REST_OF_TAG}({content})"


@lru_cache(maxsize=4096)
def _with_html_spaces(expression: str) -> str:
    """Only ASCII's white space parts a tag, so an expression means the same on bytes as on characters."""

    def respelled(token: re.Match[str]) -> str:
        return r"[ \t-\r]" if token[0] == r"\s" else token[0].replace(r"\s", r" \t-\r") if token[1] else token[0]

    return _ESCAPE_OR_CLASS.sub(respelled, expression)


def defining(definitions: dict[str, str]) -> str:
    named = "".join(f"(?<{name}>{_with_html_spaces(expression)})" for name, expression in definitions.items())
    return named and f"(?(DEFINE){named})"


@lru_cache(maxsize=256)
def _content(tag: str) -> tuple[str, dict[str, str]]:
    """An expression for an element's content, and the definitions that it calls."""
    if tag in VOID:
        return "", {}
    if tag in ("script", "style", "template", "textarea", "title"):
        return f"(?:[^<]++|<(?!/{tag}))*+", {}
    siblings, nested = extent_of(tag)
    cells = {"table": "", "tr": "tr|tbody|thead|tfoot"}.get(tag, _TABLE_PARTS)
    cells = "tbody|thead|tfoot" if tag in ("tbody", "thead", "tfoot") else cells

    def run(stops: str, inner: str) -> str:
        table = "" if tag == "p" else f"|table{_NAME_ENDS}(?&table)"
        return f"(?:[^<]++|<(?:{UNSHOWN}{table}{inner}|(?!/?(?:{stops}){_NAME_ENDS})(?:[a-z]{REST_OF_TAG})?))*+"

    name = f"in_{tag.replace('-', '_')}"
    inner = f"|(?:{nested}){_NAME_ENDS}(?&{name})" if nested else ""
    definitions = {} if tag == "p" else {"table": f"{run('table', '')}(?:</table)?+"}
    if nested:
        definitions[name] = f"{run(f'{nested}|table|{cells}', inner)}(?:</(?:{nested}){_NAME_ENDS})?+"
    return run("|".join(filter(None, (siblings, nested, cells, "table"))), inner), definitions


def _to_value(attribute: str) -> str:
    return rf"{_ATTRIBUTE}*?[\s/]*+{escape(attribute)}\s*+=\s*+"


def _test(test: str) -> str:
    def wild(text: str, anything: str) -> str:
        return f"{anything}*".join(map(escape, text.split("*")))

    if test[0] == ".":
        word = wild(test[1:], r"""[^\s"'>]""")
        return rf"""{_to_value("class")}(?:["'](?:[^"']*\s)?)?{word}[\s"'>]"""
    name, is_valued, value = ("id", "=", test[1:]) if test[0] == "#" else test[1:-1].partition("=")
    if not is_valued:
        return rf"{_ATTRIBUTE}*?[\s/]*+{escape(name)}(?=[\s/>=])"
    double, single, bare = (wild(value.strip('"'), other) for other in ('[^"]', "[^']", r"[^\s>]"))
    return rf"""{_to_value(name)}(?:"{double}"|'{single}'|(?!["']){bare}[\s>])"""


@lru_cache(maxsize=4096)
def parse_selector(text: str) -> tuple[Stage, ...]:
    """Raises ValueError, saying why, if the text is no selector."""
    text, at = text.strip(), 0
    stages: list[Stage] = []
    while at < len(text) or not stages:
        found = _STAGE.match(text, at)
        if found is None:
            raise ValueError(f"{text[at : at + 20]!r} at position {at} is not of the form tag.class#id[name=value]")
        if stages and (stages[-1].attribute or stages[-1].is_whole):
            raise ValueError("only its last word may have @ or :whole")
        if len(stages) == MAX_STAGES:
            raise ValueError(f"it has more words than the limit of {MAX_STAGES}")
        tag = found["tag"].lower()
        tests = re.findall(rf"(:not\()?({_TEST})", found["tests"])
        looks = "".join(f"(?{'!' if is_denied else '='}{_test(test)})" for is_denied, test in tests)
        position = LAST if found["last"] else int(found["nth"]) if found["nth"] else None
        stages.append(Stage(tag, f"{tag}{_NAME_ENDS}{looks}", position, bool(found["whole"]), found["attribute"]))
        at = found.end()
    return tuple(stages)


def words_of(text: str) -> list[tuple[str, bool]]:
    """The words of a valid selector, each with whether it counts its elements."""
    return [(word[0].strip(), bool(word["nth"] or word["last"])) for word in _STAGE.finditer(text.strip())]


def select(stages: tuple[Stage, ...], span: Span, matches: Callable[[Stage, Span], Iterable[Span]]) -> Iterator[Span]:
    """What a selector hands on, given a way to find every match of one word within a span."""
    stage = stages[0]
    found = matches(stage, span)
    if stage.position:
        found = list(found)[-1:] if stage.position == LAST else islice(found, stage.position - 1, stage.position)
    for one in found:
        if len(stages) > 1:
            yield from select(stages[1:], one, matches)
        else:
            yield one
