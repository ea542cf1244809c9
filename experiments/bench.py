"""Score every suite with the independent scorer, and show each site that moved since the last saved run.

    python -m experiments.bench CORPUS --scorer score.py [--save] [--suite NAME]... [-- SCORER OPTIONS]

A run is saved with --save, or where there is none to compare with. Each set of scorer options has its own saved run.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from experiments.common import arguments, print_table
from induce.files import write_text

_SITE_LINE = re.compile(r"(\S+/\S+?) *(\d\.\d{3}) +(\d\.\d{3}) +([\d.]+)s(?:  (.*))?")
_DOUBTS_LINE = re.compile(r"doubted: ([\d.]+)% of (\d+) wrong cells, ([\d.]+)% of (\d+) right")
_SUMMARY_LINE = re.compile(r"\d+ sites: value F1 ([\d.]+), record F1 ([\d.]+),.*")


class SiteScore(NamedTuple):
    values: float
    records: float
    seconds: float
    remark: str


class Doubted(NamedTuple):
    caught: int
    wrong: int
    noise: int
    right: int


Scores = dict[str, SiteScore]


def score_folder(
    scorer: Path, folder: Path, command: list[str], options: list[str], cells: list[Doubted] | None = None
) -> tuple[Scores, tuple[str, str]]:
    """Each site's score, and the scorer's own means of value and record F1. Its counts of doubts go to `cells`."""
    done = subprocess.run(
        [sys.executable, scorer, folder, "--command", shlex.join(command), *options], capture_output=True, text=True
    )
    lines = done.stdout.splitlines()
    if not (lines and (summary := _SUMMARY_LINE.fullmatch(lines[-1]))):
        raise SystemExit(f"{scorer} did not score {folder}:\n{done.stdout}{done.stderr}")
    if cells is not None and (counts := _DOUBTS_LINE.search(done.stdout)):
        caught, wrong, noise, right = map(float, counts.groups())
        cells.append(Doubted(round(caught * wrong / 100), int(wrong), round(noise * right / 100), int(right)))
    rows = filter(None, map(_SITE_LINE.fullmatch, lines))
    scores = {row[1]: SiteScore(float(row[2]), float(row[3]), float(row[4]), row[5] or "") for row in rows}
    return scores, (summary[1], summary[2])


def moved(before: Scores, now: Scores) -> list[tuple[str, str, str, str]]:
    """A row for each site whose value or record F1 differs, from the greatest loss."""
    changes = {
        site: (score.values - before[site].values, score.records - before[site].records)
        for site, score in now.items()
        if site in before
    }
    return [
        (site, f"{now[site].values:.3f} ({values:+.3f})", f"{now[site].records:.3f} ({records:+.3f})", now[site].remark)
        for site, (values, records) in sorted(changes.items(), key=lambda entry: sum(entry[1]))
        if values or records
    ]


def suite_row(name: str, means: tuple[str, str], before: Scores, now: Scores) -> tuple[str, ...]:
    seconds = f"{median(score.seconds for score in now.values()):.1f}"
    if not now.keys() <= before.keys():
        return name, *means, seconds
    values = mean(now[site].values - before[site].values for site in now)
    records = mean(now[site].records - before[site].records for site in now)
    were = median(before[site].seconds for site in now)
    return name, f"{means[0]} ({values:+.3f})", f"{means[1]} ({records:+.3f})", f"{seconds} (was {were:.1f})"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--scorer", type=Path, required=True)
    parser.add_argument("--runs", type=Path, default=Path(".bench"), help="the folder of saved runs")
    parser.add_argument("--suite", action="append", help="score only this suite")
    parser.add_argument("--save", action="store_true", help="compare later runs with this one")
    parser.add_argument("--jobs", default="2")
    own, _, passed = shlex.join(sys.argv[1:]).partition(" -- ")
    options, passed_on = parser.parse_args(shlex.split(own)), shlex.split(passed)
    if not options.scorer.is_file():
        parser.error(f"{options.scorer}: no such scorer. Give the path of score.py.")
    labelled = {truth.parent.parent for truth in options.corpus.glob("*/*/truth.jsonl")}
    # The redesigns are for `check`, and have too few pages to learn from.
    suites = sorted(
        one for one in labelled if (one.name in options.suite if options.suite else one.name != "redesigns")
    )
    if not suites:
        parser.error(f"{options.corpus}: holds no such suite of labelled sites. Give the unpacked corpus.")

    name = re.sub(r"\W+", "-", " ".join(passed_on)).strip("-") or "plain"
    saved = options.runs / f"{name}.json"
    before = {site: SiteScore(*row) for site, row in json.loads(saved.read_text()).items()} if saved.exists() else {}
    now: Scores = {}
    rows = []
    for suite in suites:
        print(f"Scoring {suite.name}", file=sys.stderr)
        kept = ["--jobs", options.jobs, "--keep", str(options.runs / f"{name}-wrappers")]
        scores, means = score_folder(options.scorer, suite, [sys.executable, "-m", "induce"], [*kept, *passed_on])
        rows.append(suite_row(suite.name, means, before, scores))
        now |= scores
    print_table(("suite", "value F1", "record F1", "median seconds"), rows)
    if changed := moved(before, now):
        print_table(("moved", "value F1", "record F1", "weak fields"), changed)
    else:
        print("No site moved." if now.keys() & before.keys() else "There was no saved run to compare with.")
    write_text(saved, json.dumps(before | now if options.save else now | before, indent=1))


if __name__ == "__main__":
    main()
