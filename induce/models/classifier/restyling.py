"""Made-up training pages: the known values, under the known captions, in layouts drawn at random.

A few sites show only a few layouts, and a model trained on those alone learns them in place of what captions mean.
"""

import re
from collections import Counter
from html import escape
from random import Random

from induce.models.classifier.domain import Domain
from induce.models.classifier.marking import MarkedPage, MarkedSite, targets
from induce.pages import Page, Span
from induce.pages.template import Template
from induce.pages.text import visible_text
from induce.schema import Field, FieldPath

_PAGES_STUDIED = 25
_MARK = re.compile("\x01(\\d+)\x02|\x03")
_ROWS = (
    ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>", "</td><td>"),
    ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>", "</td><td>"),
    ("<table>{}</table>", "<tr><td><b>{}:</b></td><td>{}</td></tr>", ""),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>", ""),
    ("<ul>{}</ul>", "<li>{}: {}</li>", ""),
    ("<p>{}</p>", "<b>{}</b>: {}<br>", ""),
    ("<p>{}</p>", "{}: {}<br>", ""),
    ("<div>{}</div>", "<div><span>{}</span> <span>{}</span></div>", ""),
    ("<div>{}</div>", "<div><div>{}</div><div>{}</div></div>", "</div><div>"),
)
Row = tuple[str, list[str]]


class Stock:
    """The values and captions of the training sites, and their other text."""

    def __init__(self, domain: Domain, sites: list[MarkedSite]) -> None:
        self.domain = domain
        self.values: dict[str, list[list[str]]] = {}
        """By a field's last name, and then by site, since a page writes all its dates one way."""
        self.captions: dict[FieldPath, set[str]] = {}
        self.other_captions: list[str] = []
        self.other_lines: list[str] = []
        headed: Counter[FieldPath] = Counter()
        for site in sites:
            self._study(site, headed)
        record = domain.schema.record
        stated = [(member.name,) for member in record.children if member.frame.stands == "heading"]
        self.heading = next(iter(stated + [path for path, _ in headed.most_common() if len(path) == 1]), None)
        for path, member in record.walk():
            self.captions.setdefault(path, set()).update(member.frame.keywords, [member.name.replace("_", " ")])
        taken = {word[:4] for some in self.captions.values() for one in some for word in one.lower().split()}
        self.other_captions = [
            one for one in self.other_captions if taken.isdisjoint(w[:4] for w in one.lower().split())
        ]
        names = Counter(path[-1] for path in record.leaves())
        self.uncaptioned = {name for name, count in names.items() if count > 1}
        """Fields such as a date, which stand under their group's caption."""

    def _study(self, site: MarkedSite, headed: Counter[FieldPath]) -> None:
        fields = self.domain.fields
        own: dict[str, list[str]] = {}
        for page in site.pages:
            for path, span in page.marks:
                text = visible_text(page.page.source[slice(*span)]).lstrip(":| ")
                own.setdefault(path[-1], []).extend(filter(None, [text]))
        for name, values in own.items():
            self.values.setdefault(name, []).extend(filter(None, [values]))
        captioned: Counter[tuple[FieldPath, str]] = Counter()
        others: dict[str, None] = {}
        for page in site.pages[:_PAGES_STUDIED]:
            words, tags, begins = targets(page, fields)
            lines: dict[int, list[str]] = {}
            for word, tag, begin in zip(words, tags, begins, strict=True):
                caption = word.contexts[0].rstrip(": ")
                if begin == 1 and {"block:h1", "block:title"} & set(word.cues):
                    headed[fields[tag - 1]] += 1
                elif begin == 1 and caption and {"since caption:0", "since caption:1"} & set(word.cues):
                    captioned[fields[tag - 1], caption] += 1
                others[caption] = None
                lines.setdefault(word.line, []).append("\0" if tag else word.text)
            self.other_lines += [" ".join(line[:25]) for line in lines.values() if "\0" not in line]
        labels = {value.lower() for some in own.values() for value in some}
        self.other_captions += [
            one for one in others if len(one) > 3 and one[0].isalpha() and one.lower() not in labels
        ]
        for (path, caption), count in captioned.items():
            if count > 2 and len(path) == 1 and not self.domain.schema.record.at(path).frame.keywords:
                self.captions.setdefault(path, set()).add(caption)


class _Styler:
    def __init__(self, stock: Stock, draw: Random) -> None:
        self.stock = stock
        self.draw = draw
        self.record = stock.domain.schema.record
        self.fields = stock.domain.fields
        self.block, self.row, cells = draw.choice(_ROWS)
        self.gap = cells if cells and draw.random() < 0.7 else draw.choice([", ", ", ", " in ", " - ", " at ", "<br>"])
        self.has_header = self.gap == "</td><td>" and draw.random() < 0.5
        self.case = draw.choice([str.capitalize, str.capitalize, str.title, str.upper])
        self.links = draw.random() < 0.7
        self.aside = draw.choice(["", "", "years", "line", "rows"])
        self.pools = {name: draw.choice(sites) for name, sites in stock.values.items() if sites}
        self.used: set[str] = set()

    def caption(self, path: FieldPath) -> str:
        return self.shown(self.draw.choice(sorted(self.stock.captions[path])))

    def shown(self, caption: str) -> str:
        caption = self.case(caption)
        if self.draw.random() < 0.9:
            self.used.add(caption)
        return escape(caption)

    def value(self, path: FieldPath, is_own: bool) -> str:
        if path[-1] not in self.pools:
            return ""
        text = escape(self.draw.choice(self.pools[path[-1]]))
        text = f"\x01{self.fields.index(path)}\x02{text}\x03" if is_own else text
        if self.record.at(path).frame.kind == "name" and path != self.stock.heading:
            return (f'<a href="#">{text}</a>' if self.links else text) + (self.about_another() if is_own else "")
        return text + (f" <sup>[{self.draw.randint(1, 9)}]</sup>" if self.draw.random() < 0.06 else "")

    def about_another(self) -> str:
        """A value that names another record is often followed by some of that record's fields."""
        if not self.aside or self.draw.random() < 0.2:
            return ""
        if self.aside == "years":
            return f" ({self.draw.randint(1700, 1900)}-{self.draw.randint(1750, 1990)})"
        groups = [member for member in self.record.children if member.children and not member.repeats]
        rows = [row for group in groups if self.draw.random() < 0.4 for row in self.rows(group, (), False)]
        return self.draw.choice([" ", ", ", " - "]) + " ".join(
            f"{a.lower()} {', '.join(filter(None, b))}" for a, b in rows
        )

    def is_present(self, member: Field, path: FieldPath) -> bool:
        is_usual = ".".join(path) in self.stock.domain.usual
        return is_usual or self.draw.random() < min(0.8, max(0.45, member.frame.typical * 0.8))

    def rows(self, member: Field, above: FieldPath, is_own: bool = True) -> list[Row]:
        path = (*above, member.name)
        if not member.children:
            values = [self.value(path, is_own) for _ in range(self.draw.randint(1, 5) if member.repeats else 1)]
            if member.repeats and self.draw.random() < 0.7:
                items = "".join(f"<li>{value}</li>" for value in values)
                return [(self.caption(path) if self.draw.random() < 0.8 else "", [f"<ol>{items}</ol>"])]
            return [(self.caption(path), [self.draw.choice(["<br>", "; "]).join(values)])] if values[0] else []
        bare = [one for one in member.children if one.name in self.stock.uncaptioned and not one.children]
        cells = [self.value((*path, one.name), is_own) if self.draw.random() < 0.75 else "" for one in bare]
        rows: list[Row] = []
        for one in member.children:
            if bare and one is bare[0] and any(cells) and (not member.repeats or self.draw.random() < 0.7):
                rows.append((self.caption(path), cells))
            elif one not in bare and (one is member.children[0] or self.is_present(one, (*path, one.name))):
                rows += self.rows(one, path, is_own)
                if self.aside == "rows" and is_own and one is member.children[0] and one.frame.kind == "name":
                    rows += self.single_rows(False)
        return rows

    def single_rows(self, is_own: bool) -> list[Row]:
        members = [one for one in self.record.children if not (one.repeats and one.children)]
        members = [one for one in members if (one.name,) != self.stock.heading and self.is_present(one, (one.name,))]
        if self.draw.random() < 0.5:
            self.draw.shuffle(members)
        return [row for member in members for row in self.rows(member, (), is_own)]

    def other_row(self) -> Row:
        """A caption of no field, over values that look like a field's."""
        member = self.draw.choice(self.record.children)
        rows = self.rows(member, (), False) if not member.repeats and self.draw.random() < 0.5 else []
        return self.shown(self.draw.choice(self.stock.other_captions or ["Notes"])), rows[0][1] if rows else [
            self.line()
        ]

    def line(self) -> str:
        return escape(self.draw.choice(self.stock.other_lines or ["-"]))

    def table(self, rows: list[Row]) -> str:
        if 1 < len(rows) < 5 and all(len(cells) == 1 for _, cells in rows) and self.draw.random() < 0.25:
            head, body = "".join(f"<th>{row[0]}</th>" for row in rows), "".join(f"<td>{row[1][0]}</td>" for row in rows)
            return f"<table><tr>{head}</tr><tr>{body}</tr></table>"
        is_grid = self.gap.startswith("</")
        lines = [
            self.row.format(head, self.gap.join(cells if is_grid else filter(None, cells))) for head, cells in rows
        ]
        if self.has_header and any(len(cells) > 1 for _, cells in rows):
            names = dict.fromkeys(path[-1] for path in self.fields if path[-1] in self.stock.uncaptioned)
            lines.insert(0, "<tr>" + "".join(f"<th>{self.shown(name)}</th>" for name in ("type", *names)) + "</tr>")
        return self.block.format("".join(lines))

    def page(self) -> str:
        draw = self.draw
        own = self.single_rows(True)
        sections = []
        for member in (one for one in self.record.children if one.repeats and one.children):
            items = [self.rows(member, ()) for _ in range(draw.choice([0, 1, 1, 1, 2]))]
            if draw.random() < 0.25:
                own += [row for rows in items for row in rows if len(row[1]) > 1]
                items = [[row for row in rows if len(row[1]) == 1] for rows in items]
            title = f"<h3>{self.caption((member.name, member.children[0].name))}</h3>" if draw.random() < 0.4 else ""
            sections += [title + "".join(map(self.table, items))] if items else []
        for _ in range(draw.randint(0, 3)):
            own.insert(draw.randint(0, len(own)), self.other_row())
        head = ""
        if heading := self.stock.heading:
            name, tag = self.value(heading, True), draw.choice(["h1", "h1", "h2", "h2", "h3", "b"])
            own[:0] = [(self.caption(heading), [name])] if draw.random() < 0.3 else []
            titles = [
                name,
                f"{name} - {self.line()}",
                f"{self.line()} - {name}",
                self.line(),
                f"page_{draw.randint(1, 999)}.html",
            ]
            head = f"<title>{draw.choice(titles)}</title>"
            head += (
                "".join(f"<p>{self.line()}</p>" for _ in range(draw.choice([0, 0, 1, 4]))) + f"<{tag}>{name}</{tag}>"
            )
        cut = draw.randint(0, len(own))
        tables = [self.table(own[:cut]), self.table(own[cut:])] if draw.random() < 0.5 else [self.table(own)]
        blocks = sections + tables if self.aside != "rows" and draw.random() < 0.25 else tables + sections
        return head + "".join(blocks) + "".join(f"<p>{self.line()}</p>" for _ in range(draw.randint(0, 3)))


def made_up_page(stock: Stock, draw: Random) -> MarkedPage:
    styler = _Styler(stock, draw)
    text = styler.page()
    marks: list[tuple[FieldPath, Span]] = []
    removed = start = number = 0
    for mark in _MARK.finditer(text):
        if mark[1]:
            number, start = int(mark[1]), mark.start() - removed
        else:
            marks.append((styler.fields[number], (start, mark.start() - removed)))
        removed += len(mark[0])
    return MarkedPage(Page("made up", _MARK.sub("", text)), Template(captions=styler.used), marks)
