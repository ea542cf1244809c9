"""A page's forms as a browser would submit them."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field

import turbohtml

from induce.pages.document import Document
from induce.pages.dom import Element
from induce.pages.text import MARKUP, visible_text

_READ = "name type value id for action method role class placeholder aria-label".split()
_READ += "checked selected disabled required".split()


@dataclass(eq=False)
class Control:
    name: str
    kind: str
    label: str
    """Its label and its placeholder, or else the text before it."""
    default: str | None
    options: list[tuple[str, str]] = field(default_factory=list)
    """The value and the text of each choice of a select or a group of radio buttons."""
    is_required: bool = False


@dataclass
class Form:
    action: str
    is_post: bool
    controls: list[Control]
    words: str
    """What says its purpose: its own attributes and its buttons."""


def _attributes(source: str, start: int, end: int) -> dict[str, str]:
    token = next(turbohtml.tokenize(source[start:end]))
    return {name: value for name in _READ if (value := token.attr(name)) is not None}


def forms_in(document: Document) -> list[Form]:
    """A form is read from its start tag to its end tag, since one inside a table has no children in the tree."""
    source = document.source
    edges = [one for one in MARKUP.finditer(source) if (one[1] or "").lower() == "form"]
    forms = []
    for tag, following in zip(edges, [*edges[1:], None], strict=False):
        if tag[0][1] != "/":
            own = _attributes(source, *tag.span())
            controls = _controls(
                document, document.dom.within(tag.end(), following.start() if following else len(source))
            )
            buttons = [f"{one.label} {one.default}" for one in controls if one.kind == "submit"]
            words = " ".join([*(own.get(name, "") for name in ("action", "name", "id", "role", "class")), *buttons])
            forms.append(Form(own.get("action", ""), own.get("method", "").lower() == "post", controls, words))
    return forms


def _controls(document: Document, elements: list[Element]) -> list[Control]:
    source = document.source
    starts = [run.start for run in document.runs]

    def inner(element: Element) -> str:
        return visible_text(
            re.sub(r"<select.*", "", source[element.inner_start : element.inner_end], flags=re.I | re.S)
        )

    described = [
        (one, _attributes(source, one.start, one.inner_start))
        for one in elements
        if one.tag in ("input", "select", "option", "textarea", "button", "label")
    ]
    labels = {own["for"]: inner(one) for one, own in described if one.tag == "label" and "for" in own}
    controls: list[Control] = []
    for element, own in described:
        if element.tag == "option" and controls and controls[-1].kind == "select":
            value = own.get("value", inner(element))
            controls[-1].options.append((value, inner(element)))
            controls[-1].default = value if "selected" in own or controls[-1].default is None else controls[-1].default
        if element.tag in ("option", "label") or "disabled" in own:
            continue
        kind = own.get("type", {"input": "text", "button": "submit"}.get(element.tag, element.tag)).lower()
        at = bisect_left(starts, element.start)
        before = document.runs[at - 1].text[-40:] if at and document.runs[at - 1].start > elements[0].start else ""
        holder = next((inner(one) for one in element.lineage() if one.tag == "label"), "")
        label = " ".join(
            filter(None, [labels.get(own.get("id", "")) or holder, own.get("placeholder"), own.get("aria-label")])
        )
        name, value = own.get("name", ""), own.get("value", "on" if kind in ("radio", "checkbox") else "")
        if kind == "radio":
            group = next((one for one in controls if one.kind == "radio" and one.name == name), None)
            if group is None:
                controls.append(group := Control(name, kind, before, None, is_required="required" in own))
            group.options.append((value, label or (document.runs[at].text if at < len(starts) else "")))
            group.default = value if "checked" in own else group.default
        else:
            default = None if kind == "select" or (kind == "checkbox" and "checked" not in own) else value
            label = inner(element) if element.tag == "button" else label or ("" if kind == "submit" else before)
            controls.append(Control(name, kind, label, default, is_required="required" in own))
    return controls
