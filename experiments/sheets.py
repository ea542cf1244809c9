"""The `induce` command, but learning from a sheet with no page column in place of the examples that it is given.

    score.py CORPUS/swde CORPUS/archives --examples 5 --command "python -m experiments.sheets"

The sheet has a row for each record, and is written as a person would: dotted titles, `[]` after each list, and a list's
items in one cell.
"""

import csv
import json
import sys
from pathlib import Path
from typing import Any

from induce.cli import main
from induce.examples.inferring import infer_schema
from induce.examples.reading import label_of
from induce.output.csv import rows
from induce.patml import Extraction
from induce.schema import Field
from induce.schema.listed import spelled


def write_sheet(lines: list[dict[str, Any]], path: Path) -> None:
    record = infer_schema([label_of(line, "examples") for line in lines]).record
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(spelled(record, leaf) for leaf in record.leaves())
        for line in lines:
            writer.writerows(_cells(line["records"], record))


def _cells(records: list[dict[str, Any]], record: Field) -> list[list[str]]:
    """Our own rows, without the columns that we add before and after the fields."""
    return [row[1:-1] for row in csv.reader(rows(Extraction("", records), record).splitlines(keepends=True))]


if __name__ == "__main__":
    if "--examples" in sys.argv:
        at = sys.argv.index("--examples") + 1
        given = Path(sys.argv[at])
        sys.argv[at] = str(given.with_suffix(".csv"))
        write_sheet([json.loads(line) for line in given.read_bytes().splitlines()], Path(sys.argv[at]))
    main()
