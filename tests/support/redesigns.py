"""Seeded redesigns of a site. Each changes the markup of all its pages alike, and leaves the values as they were."""

import re
from collections.abc import Callable
from hashlib import sha256
from itertools import groupby

from induce.evaluation.sites import LabelledSite
from induce.pages import Page
from induce.pages.document import Document
from induce.pages.dom import Element
from induce.pages.template import Template
from induce.pages.text import BREAKS
from induce.records import leaves

_BLOCK = rf"</?(?:{'|'.join(sorted(BREAKS))})\b[^<>]*>"


class Redesign:
    def __init__(self, site: LabelledSite, seed: int) -> None:
        self.site = site
        self.seed = seed
        values = "\n".join({value for example in site.truth.values() for _, value in leaves(example.records)})
        often = Template(Document(site.page(name)) for name in list(site.truth)[:40]).common_texts
        self.captions = {text for text in often if 3 < len(text) < 40 and text[0].isalpha() and text not in values}

    def pages(self, *changes: str, only: set[str] | None = None) -> list[Page]:
        pages = [self.site.page(name) for name in self.site.truth if only is None or name in only]
        for change in changes:
            pages = [Page(page.name, CHANGES[change](self, page.source)) for page in pages]
        return pages

    def drawn(self, text: str) -> str:
        digest = sha256(f"{self.seed} {text}".encode()).digest()
        return "".join("bcdfghjklmnpqrstvwxz"[byte % 20] for byte in digest[:6])

    def rename_classes(self, source: str) -> str:
        def renamed(match: re.Match[str]) -> str:
            return match[1] + re.sub(r"[A-Za-z_-]+", lambda word: self.drawn(word[0]), match[2])

        return re.sub(r"""(\s(?:class|id)=)("[^"<>]*"|'[^'<>]*'|\w+)""", renamed, source, flags=re.IGNORECASE)

    def wrap_contents(self, source: str) -> str:
        tags = "td|th|li|dd|dt|h[1-4]|b"
        source = re.sub(rf"<(?:{tags})\b[^<>]*>", rf'\g<0><span class="{self.drawn("wrap")}">', source, flags=re.I)
        return re.sub(rf"</(?:{tags})>", r"</span>\g<0>", source, flags=re.IGNORECASE)

    def tables_to_divs(self, source: str) -> str:
        def opened(match: re.Match[str]) -> str:
            return f'<div data-part="{self.drawn(match[1].lower())}"'

        tags = "table|thead|tbody|tr|td|th"
        return re.sub(rf"</(?:{tags})>", "</div>", re.sub(rf"<({tags})\b", opened, source, flags=re.I), flags=re.I)

    def reorder_rows(self, source: str) -> str:
        """Shuffle each run of neighbouring rows that start with different captions."""
        document = Document(Page("", source))
        first: dict[Element, str] = {}
        for run in document.runs:
            first |= {element: run.text for element in run.lineage if element not in first}
        families: dict[Element | None, list[Element]] = {}
        for element in document.dom.elements:
            families.setdefault(element.parent, []).append(element)

        def caption(row: Element) -> str:
            text = first.get(row, "") if row.tag in ("tr", "li", "div", "p") and row.end - row.start < 1500 else ""
            return text if text in self.captions else text.partition(":")[0] if ":" in text[:20] else ""

        moves: list[tuple[Element, Element]] = []
        for family in families.values():
            for has_caption, group in groupby(family, lambda row: bool(caption(row))):
                rows = list(group)
                if has_caption and len(set(map(caption, rows))) == len(rows) > 1:
                    moves += zip(rows, sorted(rows, key=lambda row: self.drawn(caption(row))), strict=True)
        pieces, at = [], 0
        for place, row in sorted(moves, key=lambda move: move[0].start):
            if place.start >= at:
                pieces += [source[at : place.start], source[row.start : row.end]]
                at = place.end
        return "".join(pieces) + source[at:]

    def reword_captions(self, source: str) -> str:
        def reworded(match: re.Match[str]) -> str:
            text = " ".join(match[1].split())
            wording = ("The {}", "{} details", "Its {}")[ord(self.drawn(text)[0]) % 3]
            return f">{wording.format(text.rstrip(': '))}" if text in self.captions else match[0]

        return re.sub(r">([^<>]{4,200})(?=<)", reworded, source)

    def minify(self, source: str) -> str:
        source = re.sub(r"\s+", " ", re.sub(r"<!--.*?-->", "", source, flags=re.DOTALL))
        source = re.sub(rf" ?({_BLOCK}) ?", r"\1", source, flags=re.IGNORECASE)
        return re.sub(r"<\w[^<>]*>", lambda tag: re.sub(r'="([\w-]+)"(?=[ >])', r"=\1", tag[0]), source)


CHANGES: dict[str, Callable[[Redesign, str], str]] = {
    "renamed classes": Redesign.rename_classes,
    "wrapping elements": Redesign.wrap_contents,
    "tables to divs": Redesign.tables_to_divs,
    "reordered rows": Redesign.reorder_rows,
    "reworded captions": Redesign.reword_captions,
    "minified": Redesign.minify,
}
