"""A made-up census: a page for each house, with a table of five columns and a list of remarks."""

import random
from pathlib import Path

from induce.pages import Span
from induce.records import Record

HEADERS = ("Surname", "Given name", "Age", "Trade", "Place of birth")
_POOLS = (
    "Askew Birkett Crossley Dunmore Ellwood Farrar Gaunt Hebden Ingram Jowett".split(),
    "Abel Bridget Caleb Dinah Enoch Flora Gideon Hester Isaac Judith Keziah Levi".split(),
    [str(age) for age in range(11, 80)],
    ["Weaver", "Carter", "Dairy maid", "Scholar", "Stone mason", "Miller", "Lace maker"],
    ["Skelby", "Upper Thorne", "Marwick", "Denholm Bridge", "Otterby", "Carrow"],
)
_STREETS = "Mill Church Tanner Bridge Well Market Chapel Quarry Ferry Orchard".split()
_REMARKS = ["thatched", "two storeys", "rented", "with a byre", "slate roof", "freehold", "shop in front"]


class Households:
    def __init__(self, folder: Path, total_row: bool = False) -> None:
        self.pages, self.wrapper = folder / "pages", folder / "site.patml"
        self.labels = folder / "site.labels.jsonl"
        self.pages.mkdir()
        self.truth: dict[str, list[Record]] = {}
        self.streets: dict[str, str] = {}
        self.remarks: dict[str, list[str]] = {}
        chance = random.Random(7)
        for number, street in enumerate(_STREETS):
            name = f"house-{number}.html"
            columns = [chance.sample(pool, 4 + number % 3) for pool in _POOLS]
            self.truth[name] = [dict(zip(HEADERS, row, strict=True)) for row in zip(*columns, strict=True)]
            self.streets[name], self.remarks[name] = f"{street} Lane", chance.sample(_REMARKS, 2 + (number + 1) % 3)
            # Later returns put the trade before the age.
            order = HEADERS if number < 6 else (*HEADERS[:2], HEADERS[3], HEADERS[2], HEADERS[4])
            rows = ["".join(f"<td>{one[header]}</td>" for header in order) for one in self.truth[name]]
            rows += [f"<td>Persons in all</td><td>{len(rows)}</td><td></td><td></td><td></td>"] * total_row
            (self.pages / name).write_text(
                "<!DOCTYPE html><title>The parish census</title><ul class=menu><li><a href=/>Home</a>"
                f"<li><a href=/help>Help</a></ul><h1>{street} Lane</h1>\n<table border=1 cellpadding=4>"
                f"<tr>{''.join(f'<th>{header}</th>' for header in order)}</tr>\n"
                + "".join(f"<tr>{row}</tr>\n" for row in rows)
                + "</table><h2>The house</h2><ul class=notes>"
                + "".join(f"<li>{one}</li>" for one in self.remarks[name])
                + "</ul><p>Copied from the returns.</p>",
                "utf-8",
            )

    def source(self, name: str = "house-0.html") -> str:
        return (self.pages / name).read_text("utf-8")

    def span(self, text: str, name: str = "house-0.html") -> Span:
        start = self.source(name).index(f">{text}<") + 1
        return start, start + len(text)

    def columns(self, *headers: str) -> dict[str, list[Record]]:
        return {name: [{key: one[key] for key in headers} for one in own] for name, own in self.truth.items()}
