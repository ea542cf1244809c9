"""Hand-written scrapers for the four sites of the speed benchmark, with lxml's XPath and with selectolax's CSS."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from lxml import etree
from selectolax.lexbor import LexborHTMLParser

from induce.patml import Record

Scraper = Callable[[bytes], list[Record]]

_EVENTS = {"Born": "birth", "Christened": "christening", "Died": "death", "Buried": "burial"}
_BOOK_FACTS = {"ISBN-13": "isbn_13", "Date": "publication_date", "Publisher": "publisher"}
_PARSER = etree.HTMLParser(encoding="utf-8")


@cache
def _compiled(path: str) -> Any:
    return etree.XPath(path, smart_strings=False)


def xpath(node: Any, path: str) -> Any:
    return _compiled(path)(node)


def clean(**fields: Any) -> Record:
    texts = {name: " ".join(value.split()) if isinstance(value, str) else value for name, value in fields.items()}
    return {name: value for name, value in texts.items() if value}


def css_text(node: Any, selector: str, deep: bool = True) -> str:
    found = node.css_first(selector)
    return str(found.text(deep=deep)) if found else ""


def camera_lxml(data: bytes) -> list[Record]:
    root = etree.fromstring(data, _PARSER)
    maker = xpath(root, 'string(//h1[@class="parseasinTitle"]/following-sibling::span/a)')
    model, price = xpath(root, 'string(//span[@id="btAsinTitle"])'), xpath(root, 'string(//b[@class="priceLarge"])')
    return [clean(manufacturer=maker, model=model, price=price)]


def camera_selectolax(data: bytes) -> list[Record]:
    root = LexborHTMLParser(data)
    maker = css_text(root, "h1.parseasinTitle ~ span > a")
    return [clean(manufacturer=maker, model=css_text(root, "#btAsinTitle"), price=css_text(root, "b.priceLarge"))]


def _book(title: str, authors: Iterable[str], facts: Iterable[str]) -> list[Record]:
    pairs = (fact.partition(":") for fact in facts)
    known = {_BOOK_FACTS[name]: colon + value for name, colon, value in pairs if name in _BOOK_FACTS}
    return [clean(title=title, author=[" ".join(author.split()) for author in authors], **known)]


def book_lxml(data: bytes) -> list[Record]:
    root = etree.fromstring(data, _PARSER)
    facts = (xpath(item, "string()") for item in xpath(root, '//ul[@class="overview-details"]/li'))
    title = xpath(root, 'string(//div[@class="module details"]/h2/text())')
    return _book(title, xpath(root, '//h3[@class="author"]/a/text()'), facts)


def book_selectolax(data: bytes) -> list[Record]:
    root = LexborHTMLParser(data)
    authors, facts = ([node.text() for node in root.css(one)] for one in ("h3.author > a", "ul.overview-details > li"))
    return _book(css_text(root, "div.details > h2", deep=False), authors, facts)


def packages_lxml(data: bytes) -> list[Record]:
    rows = xpath(etree.fromstring(data, _PARSER), '//tr[td[@width="250"]]')
    cells = ([xpath(cell, "string()") for cell in row] for row in rows)
    return [clean(package=package, summary=summary, distribution=last) for package, summary, last in cells]


def packages_selectolax(data: bytes) -> list[Record]:
    rows = (cell.parent for cell in LexborHTMLParser(data).css('td[width="250"]'))
    cells = ([cell.text() for cell in row.iter()] for row in rows if row)
    return [clean(package=package, summary=summary, distribution=last) for package, summary, last in cells]


def _person(name: str, rows: Iterable[tuple[str, Any]], cells: Any, links: Any, children: Any) -> list[Record]:
    person = clean(name=name)
    for caption, row in rows:
        if caption in _EVENTS or caption == "Married":
            date, place = [text.partition("[")[0].strip() for text in [*cells(row), ""][:2]]
            event = clean(place=date) if "," in date and "unknown" not in date else clean(date=date, place=place)
            if caption == "Married":
                person.setdefault("marriages", [{}])[-1] |= event
            elif event:
                person.setdefault(_EVENTS[caption], event)
        elif caption == "Gender":
            person |= clean(gender=cells(row)[0])
        elif caption in ("Father", "Mother"):
            person = clean(**{caption.lower(): links(row)}) | person
        elif caption.rstrip("0123456789 ") == "Family":
            person.setdefault("marriages", []).append(clean(spouse=links(row)))
        elif caption == "Children":
            person.setdefault("marriages", [{}])[-1] |= clean(
                children=[" ".join(child.split()) for child in children(row)]
            )
    return [person]


def person_lxml(data: bytes) -> list[Record]:
    root = etree.fromstring(data, _PARSER)
    captions = xpath(root, '//td/span[@class="fieldname"]')
    return _person(
        xpath(root, 'string(//h1[@id="nameheader"])'),
        (((caption.text or "").strip(), caption.getparent().getparent()) for caption in captions),
        lambda row: [xpath(cell, "string()") for cell in row[1:]],
        lambda row: xpath(row, "string(td[2]/a)"),
        lambda row: xpath(row, './/td[starts-with(@id, "child")]/a[1]/text()'),
    )


def person_selectolax(data: bytes) -> list[Record]:
    root = LexborHTMLParser(data)
    captions: Any = root.css("td > span.fieldname")
    return _person(
        css_text(root, "#nameheader"),
        ((caption.text().strip(), caption.parent.parent) for caption in captions),
        lambda row: [cell.text() for cell in row.iter()][1:],
        lambda row: css_text(row, "td.databack > a"),
        lambda row: [css_text(cell, "a") for cell in row.css('td[id^="child"]')],
    )


BASELINES: dict[str, tuple[Scraper, Scraper]] = {
    "swde/camera-amazon": (camera_lxml, camera_selectolax),
    "swde/book-booksamillion": (book_lxml, book_selectolax),
    "genealogy/tng-eamer": (person_lxml, person_selectolax),
    "classic/exalg-rpm-packages": (packages_lxml, packages_selectolax),
}
