"""Trying the smallest changes first, until one agrees with the labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from induce.errors import ExampleError, WrapperError
from induce.examples.labels import Correction
from induce.examples.locating import occurrences
from induce.examples.training_set import TrainingSet
from induce.learning.context import Settings
from induce.learning.propose.gates import gate
from induce.learning.rankings import Ranking
from induce.learning.rules import Emit, Narrow
from induce.pages import Page
from induce.pages.document import Document
from induce.patml import Data, Pattern, Wrapper
from induce.patml.editing.grafting import Nodes, behind, gate_of, ordered
from induce.patml.editing.members import data_at
from induce.patml.profile import SecondOpinion
from induce.patml_export import export_within
from induce.records import by_field, leaves
from induce.schema import Field, FieldPath, dotted
from induce.workflows.amending import fields, rows
from induce.workflows.amending.lessons import Lessons
from induce.workflows.amending.patches import Patch
from induce.workflows.amending.side_effects import SideEffects
from induce.workflows.amending.site import Site, Variant
from induce.workflows.edits import edited_units, has_edited_outline
from induce.workflows.summary import agrees_on, missed_corrections, wrong_fields


class Fault(NamedTuple):
    """A label that a wrapper does not give."""

    page: str
    field: str


@dataclass(frozen=True)
class Amendment:
    wrapper: Wrapper
    rankings: tuple[Ranking, ...]
    opinions: tuple[SecondOpinion, ...]
    faults: list[Fault]
    side_effects: list[str]
    """The page of each value that changes in another way than the corrected ones."""
    is_patch: bool = False


def amendments(
    wrapper: Wrapper | None,
    training_set: TrainingSet,
    path: FieldPath,
    latest: Correction | None = None,
    settings: Settings | None = None,
    document_of: Callable[[Page], Document] = Document,
) -> Iterator[Amendment]:
    """The wrapper with a field learned again, and then the runners-up. Each agrees with the `latest` correction.

    The empty path stands for the rejected rows. Raises ExampleError if no rule fits.
    """
    own = [one for _, one in training_set.corrections if one.path == path and one != latest]
    site = Site(wrapper, training_set, path, [*own, latest] if latest else own, settings or Settings(), document_of)
    before = faults_of(wrapper, training_set) if wrapper else None
    is_kept = wrapper and latest and before is not None and all(one.field != dotted(path) for one in before)
    if wrapper and is_kept:
        # A rule that gives every label is not risked for another, which may read other pages worse.
        yield Amendment(wrapper, (), (), before or [], [])
    judge = _Judge(site, latest, SideEffects(site) if not is_kept and _is_trusted(site) else None)
    tried: list[tuple[Amendment, Variant]] = []
    for variant in _from_the_gentlest(site) if judge.side_effects else _variants(site):
        if amendment := judge.amendment(variant):
            tried.append((amendment, variant))
            is_own = any(one.field == dotted(path) for one in amendment.faults)
            if not amendment.side_effects and (not is_own or len(amendment.faults) < len(before or ())):
                break
    if not tried and is_kept:
        return
    tried.sort(key=lambda one: (len(one[0].faults), len(one[0].side_effects)))
    if not tried or (before and not latest and len(tried[0][0].faults) > len(before)):
        raise ExampleError(_refusal(site, latest))
    (best, variant), *others = tried
    yield best
    yield from (one for one, _ in others[: fields.RUNNERS_UP] if one.faults == best.faults)
    yield from filter(None, map(judge.amendment, variant.runners_up))


def _from_the_gentlest(site: Site) -> Iterator[Variant]:
    patch = Patch.at_latest(site)
    if patch and patch.keeps_a_step:
        yield from patch.relearned()
        yield from patch.excepted()
    for variant in _variants(site):
        yield from (variant, *variant.runners_up)
    if patch and not patch.keeps_a_step:
        yield from patch.excepted()


def _is_trusted(site: Site) -> bool:
    """Whether the old rule gives the field's values on a page that is labelled whole."""
    name, old = dotted(site.path), site.wrapper
    whole = ((page, one) for page, one in site.training_set.labelled if name in by_field(one.records))
    return bool(old and site.corrections and any(name not in wrong_fields(old, page, one) for page, one in whole))


def faults_of(wrapper: Wrapper, training_set: TrainingSet) -> list[Fault]:
    faults = [
        Fault(page.name, name) for page, one in training_set.labelled for name in wrong_fields(wrapper, page, one)
    ]
    return faults + [Fault(one.page, dotted(one.path)) for one in missed_corrections(wrapper, training_set)]


def _variants(site: Site) -> Iterator[Variant]:
    full = (site.record.name, *site.path)
    home, *outer = site.homes()
    has_row = any(one.row for one in site.corrections)
    nodes = site.nodes or ((Data(site.record.name),) if len(home) > 1 or not has_row else ())
    own = _lessons(site, nodes, home, full[len(home) :])
    outside = [one for one in site.corrections if not (one.is_wrong or (own and own.holding_of(one)))]
    is_listed = not site.wrapper and any(len(one.records) > 1 for _, one in site.training_set.labelled)
    is_new_list = (has_row or is_listed) and not (own and own.node and rows.is_list(nodes, own.node))
    around = _lessons(site, nodes, outer[0], home[len(outer[0]) :])
    if own and not site.path:
        yield from rows.without_rejected(own)
    elif own and not is_new_list:
        if outside and not any(one.row for one in outside):
            yield from filter(None, [fields.carried(own)])
        if not outside or len(outside) < len(site.corrections):
            yield from filter(None, [fields.within(own)])
            yield from fields.beside_the_old(own)
    for outline in rows.outlines(around) if around and has_row and (outside or is_new_list or not site.path) else ():
        yield from _keeping_values(site, outline, home)
    # Only a value that the items leave out is a reason to learn a whole list again.
    for inner, wider in pairwise([home, *outer]) if site.path and (outside or is_new_list) else ():
        if lessons := _lessons(site, nodes, wider, inner[len(wider) :]):
            yield from filter(None, [None if _is_typed(site, inner) else fields.within(lessons)])
            if all(map(lessons.holding_of, outside)):
                break


def _keeping_values(site: Site, outline: Variant, home: FieldPath) -> Iterator[Variant]:
    """An outline with the rules as they are, and then with the field's learned within it."""
    if not site.path or (data_at(outline.nodes, (*home[:1], *site.path)) and site.wrapper):
        yield outline
    inside = _lessons(site, outline.nodes, home, (site.record.name, *site.path)[len(home) :]) if site.path else None
    if inside and (variant := fields.within(inside)):
        yield variant._replace(rankings=outline.rankings + variant.rankings)


def _lessons(site: Site, nodes: Nodes, home: FieldPath, member: FieldPath) -> Lessons | None:
    """For that node of a group which holds the latest corrections. None if the group has no rule."""

    def merit(lessons: Lessons) -> tuple[list[bool], bool]:
        has_member = bool(member and lessons.node and data_at(lessons.node.children, member))
        return [bool(lessons.holding_of(one)) for one in reversed(site.corrections)], has_member

    groups: list[Data | None] = [*data_at(nodes, home)] if home else [None]
    every = [Lessons(site, nodes, home, group, member) for group in groups]
    return max(every, key=merit) if len(every) > 1 else next(iter(every), None)


def _is_typed(site: Site, home: FieldPath) -> bool:
    """Whether learning a whole list again would drop what a person typed in it."""
    if not site.wrapper or not data_at(site.nodes, home):
        return False
    others = (unit for unit in edited_units(site.wrapper) if unit != site.path)
    is_outline = len(home) == 1 and has_edited_outline(site.wrapper)
    return is_outline or any(unit[: len(home) - 1] == home[1:] or home[1:][: len(unit)] == unit for unit in others)


@dataclass
class _Judge:
    site: Site
    latest: Correction | None
    side_effects: SideEffects | None

    def __post_init__(self) -> None:
        self.gate = _gate(self.site)

    def amendment(self, variant: Variant) -> Amendment | None:
        """None if the tree is unsound, disagrees with the latest correction, or loses the other fields' values."""
        site, old = self.site, self.site.wrapper
        nodes = behind(self.gate, ordered(variant.nodes, site.page))
        wrapper = replace(old, nodes=nodes, checksum=None) if old else Wrapper(nodes, site.training_set.schema.name)
        try:
            if not wrapper.schema.record.children:
                return None
        except WrapperError:
            return None
        if self.latest and not agrees_on(wrapper, site.documents[self.latest.page].page, self.latest):
            return None
        if self._loses_a_field(wrapper):
            return None
        effects = self.side_effects.of(variant.nodes) if self.side_effects else []
        faults = faults_of(wrapper, site.training_set)
        return Amendment(wrapper, variant.rankings, variant.opinions, faults, effects, variant.is_patch)

    def _loses_a_field(self, wrapper: Wrapper) -> bool:
        def found(one: Wrapper | None) -> set[str]:
            return {name for page in self.site.labelled if one for name in by_field(one.program.run(page.page).records)}

        return bool(found(self.site.wrapper) - found(wrapper) - {dotted(self.site.path)})


def _gate(site: Site) -> Pattern | None:
    """The old gate if it lets every labelled page in. A new list needs none, since other pages lack its rows."""
    if not site.wrapper and any(one.row and "[]." not in one.field for one in site.corrections):
        return None
    if site.wrapper and all(map(site.is_let_in, site.labelled)):
        return gate_of(site.wrapper.nodes)
    kind = site.labelled + site.unlabelled
    strangers = [one for one in site.documents.values() if one not in kind]
    values = [value for _, value in leaves(site.records_of(kind[0]))][:6]
    values += [one.value for one in site.corrections if one.page == kind[0].name]
    places = [place for value in values for place in occurrences(kind[0].whole, value, 1)]
    context = site.context()
    if not (step := gate(context, kind, strangers, places)):
        return None
    wholes = [one.whole for one in site.documents.values()]
    (node,) = export_within((Narrow(step, (Emit("page"),)),), context, Field(""), wholes, len(wholes))
    assert isinstance(node, Pattern)
    return node


def _refusal(site: Site, latest: Correction | None) -> str:
    name = dotted(site.path)
    if not site.path:
        return "No rule tells this row from the others. Add an exception to the list's pattern with + Except."
    if not latest:
        return f"No rule for '{name}' fits its labels. Select a right value in a page, or type its expression."
    aim = "leaves out" if latest.is_wrong else "finds"
    return (
        f"No rule for '{name}' was found that {aim} {str(latest.value)[:60]!r} and keeps the other fields."
        " Select a right value on another page, or type its expression."
    )
