"""A small genealogy site on which labelling is easy to get wrong.

A wedding's date stands before its spouse, if it is known, and no element holds one marriage. A box lies over each name.
"""

from html import escape
from pathlib import Path

from induce.records import Record
from tests.support.tiny_sites import DAYS, OTHERS, PEOPLE, PLACES

FIELDS = "name,born in,marriages[].spouse,marriages[].date"
UNDATED, DATED_SECOND = "02.html", "05.html"
"""Two pages with two marriages each."""


def person(number: int) -> Record:
    marriages = [{"spouse": OTHERS[(number + 3 * at) % 8], "date": DAYS[number + 5 * at]} for at in range(number % 3)]
    for undated in marriages[: {2: 2, 4: 1, 5: 1}.get(number, 0)]:
        del undated["date"]
    record = {"name": PEOPLE[number], "born in": PLACES[number], "marriages": marriages}
    return {name: value for name, value in record.items() if value}


def source(record: Record) -> str:
    weddings = ""
    for one in record.get("marriages", []):
        date = f" on <i>{one['date']}</i>" if "date" in one else ""
        weddings += f'Married{date} to <a href="tree.html">{one["spouse"]}</a><br>'
    return (
        "<html><head><style>#crest{position:absolute!important;top:0;width:90%;height:110px}</style></head><body>"
        f'<h1>{escape(record["name"])}</h1><div id="crest">The Vale families</div>'
        f"<p>Born in <b>{record['born in']}</b></p><div class=weddings>{weddings}</div><p>Kept by Una Wren</p></body>"
    )


def write_site(folder: Path, numbers: range = range(16)) -> dict[str, list[Record]]:
    """Returns each page's true records."""
    folder.mkdir()
    truth = {f"{at:02}.html": [person(number)] for at, number in enumerate(numbers)}
    for name, (record,) in truth.items():
        (folder / name).write_text(source(record), "utf-8")
    return truth
