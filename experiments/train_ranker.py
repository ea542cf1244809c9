"""Fit every weight of the ranker, on all families and with each of a few folds of them left out.

    python -m experiments.train_ranker CORPUS FOLDER

FOLDER gets all.json, which can replace induce/models/trained.json, a file for each fold, and folds.json, which names
for each family the file that was fitted without it.
"""

import json
import random
import re
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import mean

from experiments.common import SUITES, arguments, in_parallel, labelled_pages, print_table, suite_of
from experiments.ranker_evidence import Choice, choices_on
from experiments.ranker_fitting import chosen, fitted
from induce.evaluation.sites import LabelledSite, find_sites
from induce.models.ranker import HAND_SET, Ranker

FOLDS = 5
CASES = Path(__file__).parent.parent / "tests" / "fixtures" / "cases"

_SCRIPT = re.compile(rb"(?is)<script\b.*?</script\s*>")

Evidence = list[tuple[LabelledSite, list[Choice]]]


def choices_of(site: LabelledSite) -> list[Choice]:
    """With the pages that a well-informed user would label, and once more where that shows other choices."""
    names = labelled_pages(site)
    found = choices_on(site, names)
    if len(names) == 1:
        # One labelled page says little, and the JSON in its scripts would settle nearly every choice.
        found += _without_scripts(site, [name for name in site.truth if name not in names][:1])
    elif suite_of(site) in ("genealogy", "archives"):
        found += choices_on(site, random.Random(0).sample(list(site.truth), 3))
    return found


def _without_scripts(site: LabelledSite, names: list[str]) -> list[Choice]:
    with tempfile.TemporaryDirectory() as folder:
        (pages := Path(folder, "pages")).mkdir()
        for file in [*site.folder.glob("*.json*"), *(site.folder / "pages").iterdir()]:
            is_page = file.parent != site.folder
            (pages if is_page else pages.parent).joinpath(file.name).write_bytes(_SCRIPT.sub(b"", file.read_bytes()))
        return choices_on(LabelledSite(Path(folder)), names)


def folds_of(sites: list[LabelledSite]) -> dict[str, int]:
    """Each suite's families are dealt out in turn, so that every fold has some of each."""
    return {family: at % FOLDS for at, family in enumerate(dict.fromkeys(site.family for site in sites))}


def write_rankers(evidence: Evidence, folder: Path) -> None:
    folds = folds_of([site for site, _ in evidence])
    subsets = [
        [(suite_of(site), own) for site, own in evidence if folds[site.family] != out] for out in range(FOLDS + 1)
    ]
    rankers = in_parallel(fitted, subsets)
    names = [*(f"without-{fold}.json" for fold in range(FOLDS)), "all.json"]
    folder.mkdir(parents=True, exist_ok=True)
    for name, ranker in zip(names, rankers, strict=True):
        (folder / name).write_text(json.dumps({"version": 2, **asdict(ranker)}, indent=2) + "\n")
    (folder / "folds.json").write_text(json.dumps({family: names[fold] for family, fold in folds.items()}, indent=2))

    hand_set = Ranker.load(HAND_SET)
    rows = [
        (suite_of(site), chosen(hand_set, one)[0], *chosen(rankers[folds[site.family]], one))
        for site, own in evidence
        for one in own
    ]
    suites = {suite: [row for row in rows if row[0] == suite] for suite, *_ in rows}
    means = (
        (suite, len(own), mean(row[1] for row in own), mean(row[2] for row in own)) for suite, own in suites.items()
    )
    print_table(("suite", "choices", "F1 of the chosen rule: hand-set", "fitted without its family"), means)
    print_table(("stated chance", "choices", "mean chance", "mean F1"), _calibration([row[2:] for row in rows]))


def _calibration(outcomes: list[tuple[float, float]]) -> Iterator[tuple[str, int, float, float]]:
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 1)):
        if own := [(f1, chance) for f1, chance in outcomes if low < chance <= high]:
            yield f"{low} to {high}", len(own), mean(chance for _, chance in own), mean(f1 for f1, _ in own)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    sites = find_sites([*(options.corpus / suite for suite in SUITES), CASES])
    write_rankers(list(zip(sites, in_parallel(choices_of, sites), strict=True)), options.folder)


if __name__ == "__main__":
    main()
