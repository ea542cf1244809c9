"""Fit the ranker's model of whether a part is right, on all families and with each one left out.

    python -m experiments.train_ranker CORPUS FOLDER

FOLDER gets all.json, which is the project's induce/models/trained.json, and a file for each family that was left out.
The learner runs with the fixed weights, so nothing of a left-out family reaches its ranker.
"""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from experiments.common import SUITES, arguments, in_parallel
from induce.evaluation.sites import LabelledSite, find_sites
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site
from induce.learning.document import squeeze
from induce.learning.judging import PART_FEATURES, Candidate, Judge
from induce.learning.study import Settings
from induce.learning.values import Task
from induce.models.ranker import Ranker
from induce.records import by_field

FEATURES = (*PART_FEATURES, "votes")
RULES_SEEN = 60
# The fixed weights enter as one more feature, scaled up so that the penalty draws the model to them and not to zero.
PRIOR_SCALE = 10

Rows = dict[tuple[float, ...], float]
"""From features, with the label last, to their weight."""


def rows_of(site: LabelledSite) -> Rows:
    rows: Rows = {}
    truth = {name: by_field(example.records) for name, example in site.truth.items()}

    def observe(task: Task, judge: Judge, ranked: list[Candidate]) -> None:
        fit = max(candidate.features[1] for candidate in ranked)
        pairs = [pair for pair in zip(ranked, judge.votes(ranked), strict=True) if pair[0].features[1] == fit]
        own: Counter[tuple[float, ...]] = Counter()
        for candidate, shares in pairs[:RULES_SEEN] if task.name else ():
            profile = judge.profile(candidate)
            for part, share in zip(candidate.unlabelled, shares, strict=True):
                if part:
                    true = {squeeze(value) for path in task.paths for value in truth[part[0].name].get(path, ())}
                    features = (round(feature, 1) for feature in (*profile.features(part), share))
                    own[*features, judge.site.squeezed(part) in true] += 1
        for row, count in own.items():
            rows[row] = rows.get(row, 0) + 30 * count / (own.total() + 900)

    protocol = Protocol(settings=Settings(Ranker.load("fixed"), observe=observe))
    learn_site(site, examples_of(site, informative_pages(site, 3), protocol), protocol)
    return rows


def fitted(sites: list[Rows]) -> Ranker:
    fixed = Ranker.load("fixed")
    prior = np.array([fixed.part[name] for name in FEATURES]) * PRIOR_SCALE
    table = np.array([row for rows in sites for row in rows])
    inputs = np.column_stack([table[:, :-1], table[:, :-1] @ prior])
    weights = [weight for rows in sites for weight in rows.values()]
    model = LogisticRegression(C=0.03, solver="newton-cholesky").fit(inputs, table[:, -1], weights)
    combined = model.coef_[0][:-1] + model.coef_[0][-1] * prior
    part = dict(zip((*FEATURES, "bias"), (*combined, model.intercept_[0]), strict=True))
    return Ranker({name: round(float(weight), 2) for name, weight in part.items()}, fixed.rule)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    sites = find_sites([options.corpus / suite for suite in SUITES])
    rows = in_parallel(rows_of, sites)
    options.folder.mkdir(parents=True, exist_ok=True)
    for family in ["all", *sorted({site.family for site in sites})]:
        ranker = fitted([own for site, own in zip(sites, rows, strict=True) if site.family != family])
        (options.folder / f"{family}.json").write_text(json.dumps({"version": 1, **asdict(ranker)}, indent=2) + "\n")


if __name__ == "__main__":
    main()
