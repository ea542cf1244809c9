"""Fit the ranker's model of whether a reading is right, on all families and with each one left out.

    python -m experiments.train_ranker CORPUS FOLDER

FOLDER gets all.json, which can replace induce/models/trained.json, and a file for each family that was left out.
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
from induce.learning.context import Settings
from induce.learning.score.features import READING_FEATURES
from induce.learning.score.scorer import Candidate, Scorer
from induce.models.ranker import HAND_SET, Ranker
from induce.pages.text import squeeze
from induce.records import by_field

FEATURES = (*READING_FEATURES, "votes")
RULES_SEEN = 60
# The fixed weights enter as one more feature, scaled up so that the penalty draws the model to them and not to zero.
PRIOR_SCALE = 10

Rows = dict[tuple[float, ...], float]
"""From features, with the label last, to their weight."""


def rows_of(site: LabelledSite) -> Rows:
    rows: Rows = {}
    truth = {name: by_field(example.records) for name, example in site.truth.items()}

    def observe(scorer: Scorer, ranked: list[Candidate]) -> None:
        task, fit = scorer.task, max(candidate.features.fit for candidate in ranked)
        voted = [
            (one, shares) for one, shares in zip(ranked, scorer.votes(ranked), strict=True) if one.features.fit == fit
        ]
        own: Counter[tuple[float, ...]] = Counter()
        for candidate, shares in voted[:RULES_SEEN] if task.name else ():
            profile = scorer.profile(candidate)
            for reading, share in zip(candidate.unlabelled, shares, strict=True):
                if reading:
                    true = {
                        squeeze(value) for path in task.paths for value in truth[reading.document.name].get(path, ())
                    }
                    features = profile.features(reading) | {"votes": share}
                    own[*(round(features.get(name, 0), 1) for name in FEATURES), squeeze(reading.text) in true] += 1
        for row, count in own.items():
            rows[row] = rows.get(row, 0) + 30 * count / (own.total() + 900)

    protocol = Protocol(settings=Settings(Ranker.load(HAND_SET), observe=observe))
    learn_site(site, examples_of(site, informative_pages(site, 3), protocol), protocol)
    return rows


def fitted(sites: list[Rows]) -> Ranker:
    fixed = Ranker.load(HAND_SET)
    prior = np.array([fixed.reading[name] for name in FEATURES]) * PRIOR_SCALE
    table = np.array([row for rows in sites for row in rows])
    inputs = np.column_stack([table[:, :-1], table[:, :-1] @ prior])
    weights = [weight for rows in sites for weight in rows.values()]
    model = LogisticRegression(C=0.03, solver="newton-cholesky").fit(inputs, table[:, -1], weights)
    combined = model.coef_[0][:-1] + model.coef_[0][-1] * prior
    reading = dict(zip((*FEATURES, "bias"), (*combined, model.intercept_[0]), strict=True))
    return Ranker({name: round(float(weight), 2) for name, weight in reading.items()}, fixed.rule)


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
