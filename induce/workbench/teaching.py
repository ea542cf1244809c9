"""Learning one field again from a correction. This runs in the workbench's second process."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from induce.examples.labels import Correction
from induce.examples.training_set import TrainingSet
from induce.learning.context import Settings
from induce.pages import Page
from induce.pages.document import Document
from induce.patml import Wrapper
from induce.patml.editing.grafting import Nodes, outline_digest, unit_of, units_of
from induce.patml.profile import Profile, Standard
from induce.patml_export.wording import rule_words
from induce.records import by_field
from induce.schema import FieldPath, dotted
from induce.workflows.amending.choosing import Amendment, amendments
from induce.workflows.amending.opinions import with_opinions
from induce.workflows.drafting import chance_of, no_collection
from induce.workflows.edits import as_learned, edited_units, has_edited_outline
from induce.workflows.typed_rules import with_typed_rules

_DOCUMENTS_KEPT = 100
_SAMPLES = 3


@dataclass
class Taught:
    nodes: Nodes
    profile: Profile | None
    words: str
    found: str
    samples: list[str]
    missed: list[str]
    """The pages whose labels of the field it does not give."""
    disturbed: list[str]
    """Those that it reads otherwise than before, in a way that no correction asked for."""
    is_exception: bool


class Teacher:
    """Keeps the pages parsed from one correction to the next."""

    def __init__(self) -> None:
        self._document_of = lru_cache(_DOCUMENTS_KEPT)(Document)
        self._settings = Settings()
        self._rest: Iterator[Taught] = iter(())

    def prepare(self, pages: list[Page]) -> None:
        with no_collection():
            for document in map(self._document_of, pages):
                _ = document.dom, document.texts, document.marks

    def teach(self, old: Wrapper | None, labels: TrainingSet, path: FieldPath, latest: Correction | None) -> Taught:
        found = amendments(old, labels, path, latest, self._settings, self._document_of)
        self._rest = (_taught(old, new, labels, path) for new in found)
        with no_collection():
            return next(self._rest)

    def runners_up(self) -> list[Taught]:
        return list(self._rest)


def _taught(old: Wrapper | None, new: Amendment, labels: TrainingSet, path: FieldPath) -> Taught:
    name = dotted(path)
    new = replace(new, wrapper=with_typed_rules(new.wrapper, labels, old))
    records = [new.wrapper.program.run(page).records for page in labels.pages]
    values = [by_field(own).get(name) for own in records]
    is_exception = new.is_patch and not new.rankings
    unranked = "The old rule, with an exception for this text" if is_exception else "The rule that is there now"
    return Taught(
        new.wrapper.nodes,
        _profile(old, new, path),
        rule_words(new.rankings[-1].options[0].chains) if new.rankings else unranked,
        f"{sum(map(bool, values if path else records))} of {len(values)} pages",
        list(dict.fromkeys(own[0] for own in values if own))[:_SAMPLES],
        list(dict.fromkeys(one.page for one in new.faults if one.field == name)),
        list(dict.fromkeys(new.side_effects)),
        is_exception,
    )


def _profile(old: Wrapper | None, new: Amendment, path: FieldPath) -> Profile | None:
    """The new rule is the learner's. One that keeps typed steps, or a list with another typed rule, stays an edit."""
    if old and new.wrapper is old:
        return old.profile
    record, name = new.wrapper.schema.record, dotted(path)
    ruled, edited = (units_of(old.schema.record), edited_units(old)) if old else ([], [])
    typed = [unit for unit in edited if unit in ruled and (unit != path or new.is_patch)]
    units = [unit for unit in units_of(record) if unit not in typed]
    is_outline_new = (
        not old or not has_edited_outline(old) or outline_digest(old.nodes) != outline_digest(new.wrapper.nodes)
    )
    profile = as_learned(new.wrapper, units, is_outline_new).profile
    assert profile
    if path not in record.leaves() or unit_of(record, path) not in units:
        return replace(profile, opinions=with_opinions(profile.opinions, path, ()))
    kept = next((one.chance for one in profile.standards if one.name == name and new.is_patch), 1.0)
    standard = Standard(name, 0, 0, 0, chance=round(kept * chance_of(new.rankings, name), 3))
    standards = (*(one for one in profile.standards if one.name != name), standard)
    opinions = profile.opinions if new.is_patch else with_opinions(profile.opinions, path, new.opinions)
    return replace(profile, standards=standards, opinions=opinions)
