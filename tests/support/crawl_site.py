"""A shop to crawl: paged lists, detail pages, a sitemap, traps, and a part that a script builds."""

import calendar
import gzip
import json
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from typer.testing import CliRunner

from induce.cli import app
from induce.pages import Page, find_pages
from tests.support.hosts import Host, Reply, Visit

_WOODS = "Oak Ash Elm Pine Birch Teak Yew Beech Maple Larch Cedar".split()
_THINGS = "chair table shelf stool bench desk chest".split()
_SCRIPT = """fetch('/new.json').then(answer => answer.json()).then(numbers => setTimeout(() => {
  document.querySelector('#app').innerHTML = numbers.map(n => `<p><a href="/item/${n}">New ${n}</a>`).join('');
}, 200));"""


def page(title: str, body: str) -> str:
    return f"<!doctype html><html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


def links(*targets: object) -> str:
    return "".join(f'<a href="{target}">link</a> ' for target in targets)


def moved(target: str) -> Reply:
    return 302, {"Location": target}, b""


def sitemap(*addresses: str, kind: str = "urlset") -> bytes:
    tag = "url" if kind == "urlset" else "sitemap"
    entries = "".join(f"<{tag}><loc>{address}</loc></{tag}>" for address in addresses)
    return (
        f'<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'.encode()
    )


def record(number: int | str) -> dict[str, str]:
    draw = random.Random(number)
    return {"name": f"{draw.choice(_WOODS)} {draw.choice(_THINGS)} {number}", "price": f"{draw.uniform(5, 900):.2f}"}


@dataclass
class Shop:
    """Items up to `listed` are in the lists. Only the sitemap names the next, and only the script the two after it."""

    listed: int = 12
    rows: int = 4

    def __call__(self, visit: Visit) -> Reply:
        root = f"http://{visit.headers['Host']}"
        match visit.path.split("/")[1:]:
            case [""]:
                return self._page("Shop", f"<p>Welcome. {links('/old-list', '/leaflet.pdf', 'http://other.test/')}")
            case ["robots.txt"]:
                return f"User-agent: *\nDisallow: /staff\nSitemap: {root}/maps/index.xml"
            case ["maps", "index.xml"]:
                return sitemap(f"{root}/maps/items.xml.gz", kind="sitemapindex")
            case ["maps", "items.xml.gz"]:
                return gzip.compress(sitemap(f"{root}/item/1", f"{root}/item/{self.listed + 1}"))
            case ["old-list"]:
                return moved("/list")
            case ["list"]:
                return self._list(int(visit.fields.get("page", 1)), visit.fields.get("sort"))
            case ["item", number]:
                own = record(int(number))
                return self._page(own["name"], f'<dl class="facts"><dt>Price</dt><dd>{own["price"]}</dd></dl>')
            case ["calendar"]:
                return self._calendar(int(visit.fields.get("month", 2020 * 12)))
            case ["new"]:
                return self._page("New", '<div id="app"></div><script src="/new.js"></script>')
            case ["new.js"]:
                return 200, {"Content-Type": "text/javascript"}, _SCRIPT.encode()
            case ["new.json"]:
                numbers = [self.listed + 2, self.listed + 3]
                return 200, {"Content-Type": "application/json"}, json.dumps(numbers).encode()
        return None

    def _page(self, title: str, body: str) -> str:
        return page(title, f"<nav>{links('/', '/list', '/calendar', '/new', '/staff', '/logout')}</nav>{body}")

    def _list(self, number: int, sort: str | None) -> str:
        numbers = range(1, self.listed + 1)[:: -1 if sort else 1][(number - 1) * self.rows :][: self.rows]
        rows = "".join(f'<li><a href="/item/{one}?utm_source=list">{record(one)["name"]}</a></li>' for one in numbers)
        onward = [f"/list?page={number + 1}{'&sort=down' * bool(sort)}"] * (number * self.rows < self.listed)
        return self._page("Items", f'<ul class="items">{rows}</ul><p class="pager">{links("?sort=down", *onward)}')

    def _calendar(self, month: int) -> str:
        title = f"{calendar.month_name[month % 12 + 1]} {month // 12}"
        days = "".join(f"<td>{day}" for day in range(1, 29))
        return self._page(title, f"<table><tr>{days}</table>{links(f'?month={month - 1}', f'?month={month + 1}')}")


@dataclass
class Crawled:
    status: int
    said: str
    host: Host
    output: Path

    @property
    def pages(self) -> list[Page]:
        return [source.load() for source in find_pages(self.output)]

    @property
    def paths(self) -> list[str]:
        return sorted(page.name.removeprefix(self.host.url) for page in self.pages)


def crawled(host: Host, output: Path, *words: object, start: str = "/") -> Crawled:
    """Run the command in this process, which spares each test the import of Scrapy."""
    words = "crawl", host.url + start, "-o", output, *words
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    return Crawled(result.exit_code, result.stderr, host, output)


def site_of(pages: Mapping[str, Reply]) -> Callable[[Visit], Reply]:
    """A text is the body of a page whose title is its path."""
    return lambda visit: page(visit.path, own) if isinstance(own := pages.get(visit.path), str) else own
