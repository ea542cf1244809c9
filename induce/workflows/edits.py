"""Keeping what a person edited when a wrapper is learned again."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from induce.doubts.standards import Beliefs, Known, with_standards
from induce.drift.observing import Observation, profile_of
from induce.errors import OutputError, WrapperError
from induce.examples.correcting import agrees
from induce.examples.training_set import TrainingSet
from induce.files import StrPath
from induce.pages import Page
from induce.patml import Wrapper, located_records
from induce.patml.editing.combining import combinations
from induce.patml.editing.grafting import outline_digest, rule_digest, unit_of, units_of
from induce.patml.profile import FieldProfile, Profile
from induce.patml.wrapper import checksum_of, refuse_if_edited
from induce.schema import Field, FieldPath, dotted

HEADING = "Learned from "


def edited_units(wrapper: Wrapper) -> list[FieldPath]:
    """The units whose rules were changed, added or removed since they were learned."""
    record = wrapper.schema.record
    learned = {field.name: field.rule for field in wrapper.profile.fields} if wrapper.profile else {}
    units = units_of(record)
    changed = [
        unit_of(record, path)
        for path in record.leaves()
        if learned.get(dotted(path)) != rule_digest(wrapper.nodes, unit_of(record, path))
    ]
    paths = [tuple(name.split(".")) for name in learned.keys() - set(map(dotted, record.leaves()))]
    removed = [path for path in sorted(paths) if not any(path[: len(unit)] == unit for unit in units)]
    return list(dict.fromkeys(changed + removed))


def has_edited_outline(wrapper: Wrapper) -> bool:
    return not wrapper.profile or wrapper.profile.outline != outline_digest(wrapper.nodes)


def as_learned(wrapper: Wrapper, units: Collection[FieldPath] | None = None, outline: bool = True) -> Wrapper:
    """The wrapper with a profile by which some units' rules, or all, are the learner's and no edits."""
    profile, record = wrapper.profile or Profile(0, ()), wrapper.schema.record
    nodes = Wrapper.parse(replace(wrapper, profile=None).to_patml()).nodes
    fields = {field.name: field for field in profile.fields}
    for path in record.leaves():
        if units is None or unit_of(record, path) in units:
            old = fields.get(dotted(path), FieldProfile(dotted(path), 0, 0, 0))
            fields[old.name] = replace(old, rule=rule_digest(nodes, unit_of(record, path)))
    digest = outline_digest(nodes) if outline else profile.outline
    return replace(wrapper, profile=replace(profile, fields=tuple(fields.values()), outline=digest))


def known_from(training_set: TrainingSet, wrapper: Wrapper) -> list[Known]:
    """On a page that has only corrections, the rules' own values count for each field that agrees with them."""
    known = [Known(page, one.records, one.partial, one.unknown) for page, one in training_set.labelled]
    names = frozenset(map(dotted, (*training_set.schema.record.leaves(), *wrapper.schema.record.leaves())))
    for page in dict.fromkeys(page for page, _ in training_set.corrections):
        records = located_records(wrapper.program.run(page, spans=True))
        own = [one for its, one in training_set.corrections if its == page]
        right = {dotted(one.path) for one in own} - {dotted(one.path) for one in own if not agrees(records, one)}
        known.append(Known(page, records, unknown=names - right, is_whole=False))
    return known


def sealed(
    wrapper: Wrapper,
    pages: list[Page],
    old: Wrapper | None = None,
    known: Sequence[Known] = (),
    beliefs: Beliefs | None = None,
    record: Field | None = None,
) -> Wrapper:
    """The wrapper with its profile, as it reads back from its file. Rules that are `old`'s edits stay marked so.

    `record` has the fields of `known`, of which some may have no rule.
    """
    # Digests are of the nodes as they are read back, which is how later ones will be taken.
    wrapper = Wrapper.parse(replace(wrapper, checksum=None).to_patml())
    seen = [Observation.of(wrapper, page) for page in pages]
    profile = profile_of(wrapper, seen)
    ruled = wrapper.schema.record
    if old:
        kept = [u for u in edited_units(old) if rule_digest(old.nodes, u) == rule_digest(wrapper.nodes, u)]
        fields = [
            replace(field, rule="") if unit_of(ruled, path) in kept else field
            for path, field in zip(ruled.leaves(), profile.fields, strict=True)
        ]
        # A field that was deleted keeps its line, or the next run would bring it back.
        gone = [field for field in (old.profile.fields if old.profile else ()) if not profile.field(field.name)]
        fields += [field for field in gone if tuple(field.name.split(".")) in kept]
        is_kept = has_edited_outline(old) and outline_digest(old.nodes) == profile.outline
        profile = replace(profile, fields=tuple(fields), outline="" if is_kept else profile.outline)
    read = [(one.page, located_records(one.extraction)) for one in seen]
    beliefs = beliefs or _lasting_beliefs(old, profile)
    profile = with_standards(replace(wrapper, profile=profile), read, known, beliefs, record or ruled)
    if old and old.profile and known and not any(one.is_whole for one in known):
        profile = _with_old_standards(profile, old.profile, known)
    wrapper = Wrapper.parse(replace(wrapper, profile=profile).to_patml())
    is_learned = all(field.rule for field in profile.fields) and profile.outline and not edited_units(wrapper)
    return replace(wrapper, checksum=checksum_of(wrapper.to_patml()) if is_learned else None)


def _with_old_standards(profile: Profile, old: Profile, known: Sequence[Known]) -> Profile:
    """The labels that set the other fields' standards are not at hand, and those standards still hold."""
    kept = {one.name: one for one in old.standards if one.values and all(one.name in own.unknown for own in known)}
    profile = replace(profile, standards=tuple(kept.get(one.name, one) for one in profile.standards))
    return replace(profile, slots=old.slots, captions=old.captions, blank=old.blank) if kept else profile


def _lasting_beliefs(old: Wrapper | None, profile: Profile) -> Beliefs:
    """What the learner thought of the rules that are still as it wrote them."""
    if not (old and old.profile):
        return Beliefs({}, ())
    rules = {(field.name, field.rule) for field in profile.fields if field.rule}
    same = {field.name for field in old.profile.fields if (field.name, field.rule) in rules}
    return Beliefs({one.name: one.chance for one in old.profile.standards if one.name in same}, old.profile.opinions)


def wrapper_to_update(path: StrPath) -> Wrapper | None:
    """The wrapper at a path, if it holds a person's work. Raises OutputError if the file is something else."""
    try:
        refuse_if_edited(path)
    except OutputError as refusal:
        try:
            return Wrapper.load(Path(path))
        except WrapperError as error:
            raise OutputError(f"{refusal} Its edits cannot be kept, because: {error}") from None
    return None


def with_edits(new: Wrapper, old: Wrapper, record: Field) -> Wrapper:
    """The new wrapper, with the old one's rules wherever a person edited them."""
    edited = edited_units(old)
    # A field that is a list or a group in one and not in the other can only move whole.
    edited += [
        unit
        for unit in units_of(new.schema.record)
        if any(unit[: len(e)] == e or e[: len(unit)] == unit for e in edited)
    ]
    trees = combinations(new, old, edited, record)
    nodes = trees.in_donor if has_edited_outline(old) else trees.in_base
    if nodes is None:
        raise OutputError(
            f"{old.name}: was edited by hand, and its edits do not fit the layouts now learned."
            " Choose another path, or use --force to replace it."
        )
    notes = tuple(comment for comment in old.comments if not comment.startswith(HEADING))
    return replace(new, nodes=nodes, comments=new.comments + notes, closing_comments=old.closing_comments)
