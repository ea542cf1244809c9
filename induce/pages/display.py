"""A copy of a page that is safe to show, in which each run of text names its place in the source."""

import re
from collections.abc import Iterator
from html import escape

import turbohtml

from induce.pages.dom import attributes
from induce.pages.page import Span
from induce.pages.text import MARKUP, attribute_text, characters

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

_OPAQUE = re.compile(
    rf"<(?P<opaque>iframe|template|textarea|noscript|noembed|noframes|title|xmp)(?=[\s/>]).*?(?:</(?P=opaque)\s*>|\Z)"
    rf"|{MARKUP.pattern}",
    MARKUP.flags,
)
_SPACE = " \t\n\r\f"

_KEPT_TAGS = frozenset(
    "a abbr address article aside b bdi bdo big blockquote body br caption center cite code col colgroup dd del dfn"
    " dir div dl dt em fieldset figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd legend li main"
    " mark nav ol p pre q s samp section small span strike strong sub sup table tbody td tfoot th thead time tr tt u"
    " ul var".split()
)
# Text inside a control cannot be selected, and a closed <details> hides it.
_PLAIN_FORMS = {"button": "span", "select": "span", "option": "div", "label": "span"}
_PLAIN_FORMS |= {"details": "div", "summary": "div"}
_KEPT_ATTRIBUTES = frozenset(
    "align bgcolor border cellpadding cellspacing class color colspan dir face height id lang rowspan size start"
    " style text valign width".split()
)
# A value in a closed tab or menu must still be there to label.
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|user-select\s*:\s*none", re.IGNORECASE)
# Without its outside style sheets, a page's boxes land on each other, and the text beneath cannot be selected.
_OVERLAPPING = re.compile(
    r"(?:margin[a-z-]{0,20}|text-indent)\s*:[^;{}]{0,80}?(?<![\w-])-[.\d][^;{}]{0,80}|!\s*important", re.IGNORECASE
)
# What is important in a layer outranks any selector. Label Studio places its own highlights.
_IN_FLOW = (
    "@layer{body,body :not([class*=htx-],[class*=htx-] *){position:static!important;transform:none!important;"
    "height:auto!important;max-height:none!important;overflow:visible!important;opacity:1!important;"
    "pointer-events:auto!important;user-select:text!important;grid-row:auto!important;"
    "clip-path:none!important;min-width:min-content!important}html{scroll-behavior:auto!important}"
    "body :not([class*=htx-])::before,body :not([class*=htx-])::after{position:static!important;"
    "pointer-events:none!important}}"
)
_HEAD = (
    f'<meta http-equiv="Content-Security-Policy" content="{POLICY}"><style>{_IN_FLOW}'
    "body{background:#fff;color:#222}a{color:#1a55a5}img{max-width:8em;max-height:5em}"
    ".induce-address{font:11px monospace;background:#eee;color:#555;margin:0 3px;overflow-wrap:anywhere}</style>"
)


def pieces(source: str) -> Iterator[tuple[bool, Span]]:
    """The source as markup (False) and runs of text (True). An element whose text is never shown is one piece."""
    at = 0
    for markup in _OPAQUE.finditer(source):
        if at < markup.start():
            yield True, (at, markup.start())
        yield False, markup.span()
        at = markup.end()
    if at < len(source):
        yield True, (at, len(source))


def shown_characters(source: str, run: Span) -> list[tuple[str, int, int]]:
    """A run's characters as the browser has them, from the first that is not white space."""
    found = [
        (letter, start, end)
        for letter, start, end in characters(source, run)
        if source[start] != "\0" and not source.startswith("\r\n", start)
    ]
    return found[next((index for index, (letter, *_) in enumerate(found) if letter not in _SPACE), len(found)) :]


def display_copy(source: str, addresses: bool = False) -> str:
    """The page with only harmless tags and attributes, and each run of text in an element such as <x-412>.

    With `addresses`, each link and image is preceded by its address, in an element such as <x-412-430>.
    """
    styles, body = [], []
    for is_text, (start, end) in pieces(source):
        written = source[start:end]
        if is_text:
            body.append(_anchored(source, start, end))
        elif title := re.fullmatch(r"(<title[^>]*>)([^<]*)</title\s*>", written, re.IGNORECASE):
            text = _anchored(source, start + title.start(2), start + title.end(2))
            body.append(f'<div style="font:12px sans-serif;color:#777">{text}</div>')
        elif style := re.match(r"<style[^>]*>(.*?)(?:</style|\Z)", written, re.IGNORECASE | re.DOTALL):
            rules = re.sub(r"<!--|-->|<", "", _plain_style(style[1]))
            styles.append(f"<style>{rules}</style>")
        elif tag := re.match(r"<(/?)([a-zA-Z][^\s/>]*)", written):
            body.append(_tag(source, (start, end), tag[2].lower(), bool(tag[1]), addresses))
    # Parsing once balances the tags, so that the sanitiser has nothing to close by its own rules.
    html = f"<!DOCTYPE html><html><head>{_HEAD}{''.join(styles)}</head>{''.join(body)}"
    return turbohtml.parse(html, positions=False).html


def _plain_style(rules: str) -> str:
    return _OVERLAPPING.sub("", _HIDING.sub("", rules))


def _anchored(source: str, start: int, end: int) -> str:
    shown = shown_characters(source, (start, end))
    if not shown:
        return source[start:end]
    text = escape("".join(letter for letter, *_ in shown), quote=False)
    return f"{source[start : shown[0][1]]}<x-{shown[0][1]}>{text}</x-{shown[0][1]}>"


def _tag(source: str, span: Span, name: str, closes: bool, addresses: bool) -> str:
    name = _PLAIN_FORMS.get(name, name)
    if name not in _KEPT_TAGS:
        return ""
    if closes:
        return f"</{name}>"
    kept = chips = ""
    for attribute in attributes(source, *span):
        value = attribute_text(attribute.value)
        if attribute.name in _KEPT_ATTRIBUTES:
            kept += f' {attribute.name}="{escape(_plain_style(value))}"'
        elif addresses and value and (name, attribute.name) in (("a", "href"), ("img", "src")):
            chip = f"x-{attribute.value_start}-{attribute.value_end}"
            chips += f'<{chip} class="induce-address">{escape(value[:80])}</{chip}>'
    return f"{chips}<{name}{kept}>"
