"""Write the demo site in data/: a fictional family, its pages and their true records.

python -m experiments.make_demo_site
"""

import json
import random
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

MEN = "Amos Barnabas Caleb Edmund Ezra Gideon Hugh Isaac Jonas Lemuel Nathaniel Reuben Septimus Thomas Léon".split()
WOMEN = "Abigail Betsy Charity Dorcas Eliza Hester Jemima Keziah Lavinia Martha Phoebe Rhoda Tabitha Zoë".split()
SURNAMES = "Walker Pargeter O'Dell Hibberd Maundrell Tuckey Brontë Scammell Yerbury Dowding Faithfull Gale".split()
PARISHES = {
    "Wiltshire": ("Devizes", "Bradford-on-Avon", "Calne", "Market Lavington", "Pewsey"),
    "Somerset": ("Frome", "St Cuthbert's, Wells", "Bruton"),
    "Dorset": ("Sherborne", "Blandford Forum"),
}
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
TRADES = ("Wheelwright", "Cloth weaver", "Maltster", "Schoolteacher", "Carrier & coal merchant")
CAPTIONS = {"birth": "Born", "christening": "Baptised", "death": "Died", "burial": "Buried"}

Event = dict[str, str]

STYLE = """body { font: 16px/1.5 Georgia, serif; margin: 0 auto; max-width: 46em; padding: 0 1em; color: #2b2620 }
nav { border-bottom: 3px double #a58d5e; padding: .6em 0 } a { color: #7a3e1d } nav a { margin-right: 1em }
th { text-align: left; padding-right: 1.5em; color: #6b6152 } td { padding-right: 1.5em }
.family { border-left: 3px solid #d9ccb0; padding-left: 1em } .years, footer { color: #857b6b; font-size: .9em }"""


@dataclass(eq=False)
class Person:
    number: int
    name: str
    gender: str
    year: int
    events: dict[str, Event]
    trade: str | None
    parents: "Family | None"
    families: "list[Family]" = field(default_factory=list)

    @property
    def page(self) -> str:
        return f"person-{self.number:02}.html"

    @property
    def link(self) -> str:
        return f'<a href="{self.page}">{escape(self.name)}</a> <span class="years">(b. {self.year})</span>'


@dataclass(eq=False)
class Family:
    partners: tuple[Person, Person]
    wedding: Event
    children: list[Person] = field(default_factory=list)

    def spouse_of(self, person: Person) -> Person:
        return self.partners[self.partners[0] is person]


class Tree:
    def __init__(self, size: int) -> None:
        self.random = random.Random(7)
        self.people: list[Person] = []
        self.add("Male", "Walker", 1772)
        for person in self.people:
            marriages = self.random.choice((1, 1, 2, 1, 1, 0)) if person.parents else 2 * (person.number == 1)
            for marriage in range(marriages):
                if len(self.people) < size:
                    self.marry(person, person.year + 22 + 12 * marriage)

    def event(self, year: int) -> Event:
        pick = self.random.choice
        county = pick(["Wiltshire", *PARISHES])
        day = f"{self.random.randint(1, 28)} {pick(MONTHS)} {year}"
        date = pick([day, day, day, day, f"abt {year}", f"{pick(MONTHS)} {year}"])
        both = {"date": date, "place": f"{pick(PARISHES[county])}, {county}"}
        return pick([both] * 5 + [{"date": date}, {"place": both["place"]}])

    def add(self, gender: str, surname: str, year: int, parents: Family | None = None) -> Person:
        died = year + self.random.randint(48, 85)
        odds = {"birth": (year, 0.9), "christening": (year + 1, 0.4), "death": (died, 0.8), "burial": (died + 1, 0.4)}
        events = {name: self.event(when) for name, (when, chance) in odds.items() if self.random.random() < chance}
        name = f"{self.random.choice(MEN if gender == 'Male' else WOMEN)} {surname}"
        trade = self.random.choice([*TRADES, None, None, None])
        self.people.append(Person(len(self.people) + 1, name, gender, year, events, trade, parents))
        return self.people[-1]

    def marry(self, person: Person, year: int) -> None:
        gender = "Female" if person.gender == "Male" else "Male"
        spouse = self.add(gender, self.random.choice(SURNAMES[1:]), year - self.random.randint(20, 26))
        wedding = self.event(year) if self.random.random() < 0.85 else {}
        family = Family((person, spouse) if gender == "Female" else (spouse, person), wedding)
        for partner in family.partners:
            partner.families.append(family)
        surname = family.partners[0].name.split()[-1]
        for child in range(self.random.choice((0, 1, 2, 3, 3) if len(self.people) > 12 else (2, 3))):
            gender = self.random.choice(("Male", "Female"))
            family.children.append(self.add(gender, surname, year + 1 + 2 * child, family))


def record(person: Person) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": person.name, "gender": person.gender, **person.events}
    if person.parents:
        fields["father"], fields["mother"] = (parent.name for parent in person.parents.partners)
    for family in person.families:
        children = {"children": [child.name for child in family.children]} if family.children else {}
        fields.setdefault("marriages", []).append(
            {"spouse": family.spouse_of(person).name, **family.wedding, **children}
        )
    return fields


def page(title: str, body: list[str]) -> str:
    head = f'<meta charset="utf-8">\n<title>{escape(title)} | The Walkers of Wessex</title>\n<style>\n{STYLE}\n</style>'
    menu = '<nav><b>The Walkers of Wessex</b> &middot; <a href="index.html">All people</a></nav>'
    footer = "<footer><p>Every person on this site is fictional.</p></footer>"
    lines = ["<!DOCTYPE html>", '<html lang="en">', "<head>", head, "</head>", "<body>", menu, *body, footer]
    return "\n".join([*lines, "</body>", "</html>", ""])


def person_page(person: Person) -> str:
    body = ['<main class="person">', f"<h1>{escape(person.name)}</h1>", '<table class="facts">']
    body.append(f'<tr><th>Sex</th><td colspan="2">{person.gender}</td></tr>')
    for name, event in person.events.items():
        date, place = escape(event.get("date", "")), escape(event.get("place", ""))
        body.append(f"<tr><th>{CAPTIONS[name]}</th><td>{date or '&nbsp;'}</td><td>{place or '&nbsp;'}</td></tr>")
    if person.trade:
        body.append(f'<tr><th>Occupation</th><td colspan="2">{escape(person.trade)}</td></tr>')
    body.append("</table>")
    if person.parents:
        father, mother = person.parents.partners
        body += ["<h2>Parents</h2>", f"<p>Father: {father.link}<br>", f"Mother: {mother.link}</p>"]
        if siblings := [child.link for child in person.parents.children if child is not person]:
            body += ["<h2>Brothers and sisters</h2>", "<ul>", *(f"<li>{link}</li>" for link in siblings), "</ul>"]
    for family in person.families:
        body += ['<section class="family">', f"<h2>Family with {family.spouse_of(person).link}</h2>"]
        if family.wedding:
            words = {"date": "on" if family.wedding.get("date", " ")[0].isdigit() else "in", "place": "at"}
            clauses = (f"{words[name]} {escape(value)}" for name, value in family.wedding.items())
            body.append(f"<p>They married {' '.join(clauses).replace('in abt', 'abt')}.</p>")
        if family.children:
            body += ["<h3>Children</h3>", "<ol>", *(f"<li>{child.link}</li>" for child in family.children), "</ol>"]
        body.append("</section>")
    return page(person.name, [*body, "</main>"])


def index_page(people: list[Person]) -> str:
    body = ['<div class="index">', "<h1>All people</h1>", "<dl>"]
    for surname in sorted({person.name.split()[-1] for person in people}):
        body.append(f'<dt class="surname">{escape(surname)}</dt>')
        body += [f"<dd>{person.link}</dd>" for person in people if person.name.endswith(surname)]
    return page("All people", [*body, "</dl>", "</div>"])


def write_site(folder: Path, size: int = 40) -> None:
    people = Tree(size).people
    pages = {"index.html": index_page(people)} | {person.page: person_page(person) for person in people}
    truth: dict[str, list[Any]] = {"index.html": []}
    truth |= {person.page: [record(person)] for person in people}
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    for name, html in pages.items():
        (folder / "pages" / name).write_text(html, "utf-8")
    lines = (json.dumps({"page": name, "records": records}, ensure_ascii=False) for name, records in truth.items())
    (folder / "truth.jsonl").write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    write_site(Path("data"))
