"""A page as the classifier reads it: its visible words, each with what its place in the page says about it."""

import re
from collections import Counter
from typing import NamedTuple

from induce.pages import dom
from induce.pages.captions import SHORT_CAPTION, leading_caption
from induce.pages.document import Document, Run
from induce.pages.dom import Element
from induce.pages.template import Template
from induce.pages.text import BREAKS

CONTEXTS = ("caption", "row", "column", "section", "classes")
HEADINGS = (*dom.HEADINGS, "caption", "legend")
_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_NAMING = re.compile(r"""\s(?:class|id|itemprop)\s*=\s*["']?([^"'>]*)""", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    start: int
    end: int
    line: int
    """Words with no line or block break between them have the same number."""
    cues: tuple[str, ...]
    contexts: tuple[str, ...]
    """A text for each of CONTEXTS."""


def read_words(document: Document, template: Template) -> list[Word]:
    runs = document.runs
    title = " ".join(run.text for run in runs if run.inside("title", "h1")).lower()
    words: list[Word] = []
    captions_seen: Counter[str] = Counter()
    caption = section = ""
    since_caption = line = kept = 0
    is_broken = True
    for index, run in enumerate(runs):
        is_caption = template.is_sure_caption(run)
        is_broken |= run.breaks
        lead = leading_caption(run.text[:SHORT_CAPTION]).removesuffix(":")
        if is_caption or (lead and not re.search(r"\d", lead)):
            caption, since_caption = run.text if is_caption else lead, 0
            captions_seen[caption] += 1
            if is_caption and run.inside(*HEADINGS):
                section = caption
        else:
            since_caption += 1
        if run.text in template.constant_texts and not _is_beside_a_value(runs, index, template):
            continue
        line += is_broken
        contexts = (
            caption if since_caption < 12 else "",
            _head_text(document, document.cell_before(run.cell), template),
            _head_text(document, document.cell_above(run.cell), template),
            section,
            _names(document.source, run),
        )
        cues = (
            "block:" + next((element.tag for element in run.lineage if element.tag in BREAKS), ""),
            "link" if run.inside("a") else "bold" if run.inside("b", "strong") else "plain",
            "heading" if run.inside(*HEADINGS) else "list" if run.inside("li") else "body",
            "caption" if is_caption else "template" if run.text in template.constant_texts else "text",
            "in title" if len(run.text) > 5 and run.text.lower() in title else "not in title",
            f"caption seen:{min(captions_seen[caption], 2)}",
            f"since caption:{min(since_caption, 4)}",
            f"depth in page:{kept.bit_length() // 2}",
        )
        words += _words_of(document, run, line, is_broken, cues, contexts)
        is_broken = False
        kept += 1
    return words


def without_markup(word: Word) -> Word:
    """The word as it would be read on a page made of nameless <div> elements."""
    cues = tuple("block:div" if cue in ("block:td", "block:th") else cue for cue in word.cues)
    return word._replace(cues=cues, contexts=(word.contexts[0], "", "", word.contexts[3], ""))


def _is_beside_a_value(runs: list[Run], index: int, template: Template) -> bool:
    """Whether template text captions what follows it, or stands in one line with data."""
    run = runs[index]
    if len(run.text) > 2 * SHORT_CAPTION:
        return False
    if index and not run.breaks and runs[index - 1].text not in template.constant_texts:
        return True
    following = next((one for one in runs[index + 1 : index + 3] if len(one.text) > 1), run)
    return following.text not in template.constant_texts


def _head_text(document: Document, cell: Element | None, template: Template) -> str:
    runs = document.cell_runs.get(cell, []) if cell else []
    text = " ".join(run.text for run in runs) if len(runs) < 4 else ""
    is_short = len(text.split()) < 3 and not re.search(r"\d", text)
    is_head = (cell is not None and cell.tag == "th") or text in template.common_texts or is_short
    return text if is_head and len(text) <= SHORT_CAPTION else ""


def _names(source: str, run: Run) -> str:
    values = (name for one in run.lineage[:3] for name in _NAMING.findall(source, one.start, one.inner_start))
    return " ".join(list(dict.fromkeys(map(str.lower, re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", " ".join(values)))))[:6])


def _words_of(
    document: Document, run: Run, line: int, starts_line: bool, cues: tuple[str, ...], contexts: tuple[str, ...]
) -> list[Word]:
    letters = document.letters(run)
    text = "".join(letter for letter, *_ in letters)
    found = list(_WORD.finditer(text))
    words = []
    for index, match in enumerate(found):
        word = match[0]
        shape = f"digits:{min(len(word), 5)}" if word.isdigit() else "upper" if word.isupper() else word[0].isupper()
        place = "within" if index else "starts line" if starts_line else "starts run"
        own = (f"shape:{shape}", place, "ends run" if index == len(found) - 1 else "goes on")
        words.append(
            Word(word[:40], letters[match.start()][1], letters[match.end() - 1][2], line, own + cues, contexts)
        )
    return words
