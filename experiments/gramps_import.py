"""Import each site's GEDCOM into Gramps, and count its errors and the dates that it reads as dates.

    python -m experiments.gramps_import CORPUS [--wrappers FOLDER] [--keep FOLDER]

Wrappers are learned from three pages, unless --wrappers has those that `score.py --keep` left.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import induce
from experiments.common import arguments, labelled_pages, print_table, suite_of
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, learn_site
from induce.output.gedcom import is_people
from tests.support.gramps import dates_read, imported

SUITES = ("genealogy", "genealogy-lists", "archives")


def wrapper_of(site: LabelledSite, kept: Path | None) -> induce.Wrapper:
    if kept:
        return induce.Wrapper.load(kept / f"{suite_of(site)}-{site.name}.patml")
    return learn_site(site, examples_of(site, labelled_pages(site), Protocol()), Protocol()).wrapper


def exported(site: LabelledSite, wrapper: induce.Wrapper, folder: Path) -> Path:
    wrapper.save(path := folder / f"{site.name}.patml")
    gedcom = path.with_suffix(".ged")
    words = ["extract", path, site.folder / "pages", "--format", "gedcom", "--workers", "1", "-o", gedcom]
    done = subprocess.run([sys.executable, "-m", "induce", *map(str, words)], capture_output=True, text=True)
    # 1 stands for a page that was skipped or reported.
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return gedcom


def errors_in(report: str) -> int:
    counted = re.search(r"report: (No|\d+) errors detected", report)
    if not counted:
        raise SystemExit(f"Gramps gave no report:\n{report}")
    return 0 if counted[1] == "No" else int(counted[1])


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--wrappers", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder for the GEDCOM files")
    options = parser.parse_args()
    counts: dict[str, list[int]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        for site in find_sites([options.corpus / suite for suite in SUITES]):
            if not is_people((wrapper := wrapper_of(site, options.wrappers)).schema.record):
                print(f"{site.name}: its records are not people")
                continue
            report, tree = imported(exported(site, wrapper, folder))
            read, unread = dates_read(tree)
            counts[site.name] = [len(tree.findall("people/person")), errors_in(report), read + len(unread), read]
            if unread:
                print(f"{site.name}: kept as text: {', '.join(unread)}", flush=True)
    counts[f"all {len(counts)}"] = [sum(column) for column in zip(*counts.values(), strict=True)]
    rows = [(name, *own, own[3] / own[2] if own[2] else "") for name, own in counts.items()]
    print_table(("site", "people", "errors", "dates with a year", "read as dates", "share"), rows)


if __name__ == "__main__":
    main()
