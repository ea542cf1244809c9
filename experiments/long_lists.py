"""Time and memory of learning from three fully labelled pages with long lists.

    python -m experiments.long_lists

Memory is the peak of the `induce learn` process. Linux only.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import induce
from experiments.common import measure, print_table
from induce.records import Record

ROWS = (2_000, 20_000)
LAYOUTS = {
    "table": (
        "<table><tr><th>Name</th><th>Born</th><th>Parish</th></tr>\n{}</table>",
        '<tr><td class="name">{name}</td><td class="born">{born}</td><td class="parish">{parish}</td></tr>\n',
    ),
    "plain table": (
        "<table>\n{}</table>",
        "<tr><td>{name}</td><td>{born}</td><td>{parish}</td><td>{age}</td><td>{trade}</td><td>{sex}</td></tr>\n",
    ),
    "list": (
        "<ul>\n{}</ul>",
        '<li class="person"><a href="/people/{number}.html">{name}</a> <span>{born}</span> <i>{parish}</i></li>\n',
    ),
    "prose": (
        "<div>\n{}</div>",
        "<p>{name} was born on {born} in {parish}, as the register of that parish records.</p>\n",
    ),
}


def _person(rng: random.Random, row: str) -> Record:
    """With the fields that a row shows."""

    def word() -> str:
        return "".join(rng.choice("bdfghklmnprstv") + rng.choice("aeiou") for _ in range(rng.randint(2, 4))).title()

    born = f"{rng.randint(1, 28)} {rng.choice(('Jan', 'Apr', 'Jul', 'Oct'))} {rng.randint(1700, 1900)}"
    person = {"name": f"{word()} {word()}", "born": born, "parish": word(), "age": str(rng.randint(1, 90))}
    person |= {"trade": word().lower(), "sex": rng.choice("MF")}
    return {name: value for name, value in person.items() if f"{{{name}}}" in row}


def _write_site(folder: Path, layout: str, rows: int) -> dict[str, list[Record]]:
    rng = random.Random(rows)
    around, row = LAYOUTS[layout]
    truth = {f"{page}.html": [_person(rng, row) for _ in range(rows)] for page in range(3)}
    (folder / "pages").mkdir()
    for name, people in truth.items():
        body = around.format("".join(row.format(number=number, **one) for number, one in enumerate(people)))
        (folder / "pages" / name).write_text(f"<html><body><h1>Register</h1>{body}<p>End</p></body></html>", "utf-8")
    lines = (json.dumps({"page": name, "records": people}) for name, people in truth.items())
    (folder / "labels.jsonl").write_text("\n".join(lines), "utf-8")
    return truth


def learned(layout: str, rows: int) -> tuple[float, float, float]:
    """The pages' megabytes, and the seconds and megabytes that learning takes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        truth = _write_site(folder, layout, rows)
        command = [sys.executable, "-m", "induce", "learn", "pages", "--examples", "labels.jsonl", "-o", "site.patml"]
        cost = measure(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        if {one.page: one.records for one in induce.extract(folder / "site.patml", folder / "pages")} != truth:
            raise SystemExit(f"The wrapper for the {layout} of {rows} rows does not reproduce its labels.")
        return sum(page.stat().st_size for page in (folder / "pages").iterdir()) / 1e6, *cost


def main() -> None:
    table = []
    for layout in LAYOUTS:
        runs = [learned(layout, rows) for rows in ROWS]
        table += [(layout, rows, *run, run[1] / runs[0][1]) for rows, run in zip(ROWS, runs, strict=True)]
    print_table(("layout", "rows a page", "MB of pages", "s", "peak MB", "times the shortest"), table)


if __name__ == "__main__":
    main()
