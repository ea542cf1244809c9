"""A switch for each of the learner's mechanisms, so that a test or an experiment can show what it is needed for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from induce.learning.fit.lists import fit_splits


def _returning(value: object) -> Callable[..., object]:
    return lambda *_, **__: value


_NONE, _NOTHING, _NO, _ZERO = map(_returning, (None, (), False, 0.0))

SWITCHES: dict[str, tuple[str, Any]] = {
    # Anchors
    "captions": ("learning.propose.nearby._captions", _NOTHING),
    "captions that take turns": ("learning.propose.regions.captions_taking_turns", _NOTHING),
    "near spellings": ("pages.template.Template.near_spellings", _NOTHING),
    "counted captions": ("pages.template.Template.is_counted", _NO),
    "fixed numbers": ("pages.template.Template.has_fixed_number", _NO),
    "rare captions": ("pages.template.Template._rare_captions", frozenset()),
    "stray captions": ("learning.propose.nearby._strangeness", _ZERO),
    "words": ("learning.propose.nearby.word_anchors", _NOTHING),
    "comments": ("learning.propose.nearby.comment_anchors", _NOTHING),
    "tags just before": ("learning.propose.nearby._just_before", _NOTHING),
    "named tags before": ("learning.propose.nearby._named", _NOTHING),
    "positions": ("learning.propose.regions.by_position", _NOTHING),
    "anchors after": ("learning.propose.nearby.after", _NOTHING),
    "attributes": ("learning.fit.search.attribute_cuts", _NOTHING),
    "start cuts": ("learning.propose.cuts.start_cuts", _NOTHING),
    "end cuts": ("learning.propose.cuts.end_cuts", _NOTHING),
    "whole texts": ("learning.propose.cuts.whole_texts", _NOTHING),
    "sequences": ("learning.propose.splitters._sequences", _NOTHING),
    "separators": ("learning.propose.splitters._separators", _NOTHING),
    "gate": ("learning.learner.gate", _NONE),
    "whole units": ("learning.propose.structure.to_value", _NOTHING),
    "items in JSON": ("learning.propose.structure.to_json_items", _NOTHING),
    "exceptions": ("learning.fit.lists.excepting", _NOTHING),
    "forms": ("learning.fit.search.by_form", _NOTHING),
    # Cleaning
    "guards": ("learning.propose.cleaning._guards", _NOTHING),
    "trims": ("learning.propose.cleaning._trims", _NOTHING),
    "asides": ("learning.propose.cleaning._asides", _NOTHING),
    "leads": ("learning.propose.cleaning._leads", _NOTHING),
    "clauses": ("learning.propose.cleaning._clauses", _NOTHING),
    # Fitting
    "alternatives": ("learning.fit.values._Round._combined", _NOTHING),
    "fallbacks": ("learning.fit.values._Round._with_fallbacks", _NOTHING),
    "limits": ("learning.fit.values._Round._limited", _NOTHING),
    "later rounds": ("learning.fit.values.ROUNDS", 1),
    "known cuts": ("learning.tasks.Known.cuts_for", _NOTHING),
    "pooled groups": ("learning.levels.Level._are_alike", lambda _, one, other: one is other),
    "regions built alike": ("learning.fit.groups._ODD_ONE_OUT", 0),
    "separate values": ("learning.listing.MAX_SEPARATE_VALUES", 0),
    "other splits": ("learning.listing.fit_splits", lambda *given: fit_splits(*given)[:1]),
    "short lists": ("learning.learner._is_compact", _NO),
    "moving columns": ("learning.listing.fit_lines", _NONE),
    "carried values": ("learning.listing.carried_fields", _NOTHING),
    "passages": ("learning.learner.interrupted_fields", _returning(set())),
    "joins": ("learning.listing.find_join", _NONE),
    "shared cells": ("learning.levels.share_a_cell", _NONE),
    "shared cleaning": ("learning.learner.share_cleaning", lambda _, rules: rules),
    "whole long lists": ("learning.score.splits.SplitScorer._held_against_the_whole", lambda _, splits: splits),
    "rare items": ("learning.listing._ways_of_writing", _NOTHING),
    # Scoring
    "slips": ("learning.score.scorer.Scorer.slip", _NONE),
    "forgotten lists": ("learning.score.splits.SplitScorer._forgive", _NONE),
    "field names": ("learning.score.build.resemblance", _ZERO),
    "intruders": ("learning.score.scorer.Scorer._intruders", _ZERO),
    "claimed items": ("learning.score.features.Claimed.__contains__", _NO),
    "neighbours": ("learning.levels.neighbours", _NOTHING),
    "kin": ("learning.context.Context._compare", _NO),
    "known forms": ("learning.score.vocabulary.Vocabulary.is_well_formed", _NO),
    "slack": ("learning.score.splits.SplitScorer._slack", _returning({})),
}


@contextmanager
def without(mechanism: str) -> Iterator[None]:
    target, stand_in = SWITCHES[mechanism]
    with patch(f"induce.{target}", stand_in):
        yield
