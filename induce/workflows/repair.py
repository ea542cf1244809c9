"""Mending a wrapper after a redesign, from values that are already known."""

from contextlib import suppress
from dataclasses import replace

from induce.doubts.standards import Known
from induce.errors import ExampleError, PageError
from induce.examples.conforming import conform
from induce.examples.inferring import infer_schema
from induce.examples.labels import Correction, Example, Label
from induce.examples.picking import most_informative
from induce.examples.reading import Examples, read_labels
from induce.examples.training_set import PAGES_SAMPLED, TrainingSet, gather_from, settled
from induce.examples.validating import check_labels
from induce.files import StrPath
from induce.pages import Page, Pages, find_pages, read_pages
from induce.pages.sources.directory import Directory
from induce.pages.text import squeeze, visible_text
from induce.patml import Wrapper
from induce.patml.editing.grafting import rule_digest
from induce.records import leaves
from induce.reporting import ProblemsOnly, Quiet, Reporter
from induce.schema import Schema, dotted
from induce.workflows.blending import Blender
from induce.workflows.drafting import draft_from_examples, try_draft
from induce.workflows.edits import edited_units, sealed
from induce.workflows.summary import fault_in, missed_corrections
from induce.workflows.typed_rules import with_typed_rules

PAGES_COMPARED = 60
PAGES_SEARCHED = 500
ROUNDS = 3
_MENDED = 0.9


def repair(
    wrapper: Wrapper | StrPath, pages: Pages, examples: Examples, *, reporter: Reporter | None = None
) -> Wrapper:
    """The wrapper with its broken fields learned again. `examples` are labels or output from before the redesign."""
    reporter = reporter or Reporter()
    old = wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper)
    directory = Directory(find_pages(pages, fresh=True))
    labels = read_labels(examples, directory, old.schema, reporter)
    given = [one for one in labels if isinstance(one, Example) and one.records]
    if not given and any(isinstance(one, Correction) for one in labels):
        raise ExampleError(
            f"{examples}: has corrections, and no whole page's records. Give output from before the redesign,"
            " or learn from the corrections with `induce learn --force`."
        )
    try:
        schema, given = old.schema, [conform(example, old.schema) for example in given]
    except ExampleError:
        # The labels have a field that the wrapper never had a rule for.
        schema = Schema(old.schema_name, replace(infer_schema(given).record, name=old.schema.record.name))
        given = [conform(example, schema) for example in given]
    known, intact = _found_again(given, directory, reporter)
    if not known:
        raise ExampleError(
            f"{given[0].origin if given else examples}: none of its values are on these pages."
            " Give examples or earlier output for pages that the site still has."
        )
    corrected = _with_corrections(known, labels, directory, schema)
    known = corrected.labelled
    partial = frozenset(example.page for _, example in known if example.partial)
    blender = Blender([(page, example.records) for page, example in known], schema.record, partial)
    by_name = {example.page: example for _, example in known}
    chosen = most_informative({name: by_name[name].records for name in intact or by_name}, 3)
    best = old
    for done in range(ROUNDS):
        reporter.progress("Repairing", done, ROUNDS)
        wrong = blender.disagreements(best)
        more = [name for name in wrong if name not in chosen and name in (intact or by_name)][: 2 if done else 0]
        if min(blender.agreement(best).values()) > 0.97 or (done and not more):
            break
        chosen += more
        # Unreadable pages are reported once, below. So is each field that is still wrong because no rule fitted.
        training_set = gather_from(directory, [by_name[name] for name in chosen], schema, Quiet())
        if draft := try_draft(training_set, ProblemsOnly(reporter)):
            best = blender.blend(best, draft.wrapper)
    if missed_corrections(best, corrected):
        training_set = gather_from(directory, [one for _, one in corrected.corrections], schema, Quiet())
        best = draft_from_examples(training_set, ProblemsOnly(reporter), base=best).wrapper
    for one in missed_corrections(best, corrected):
        reporter.problem(f"{one.origin}: on {one.page} {fault_in(one)}. Correct it in the workbench.")
    for unit, score in blender.agreement(best).items():
        if score < _MENDED:
            reporter.problem(f"'{dotted(unit)}' agrees with only {score:.0%} of its known values. Label it again.")
    for unit in edited_units(old) if old.profile else ():
        if rule_digest(old.nodes, unit) != rule_digest(best.nodes, unit):
            reporter.problem(f"'{dotted(unit)}' was edited by hand and no longer worked, so it was learned again.")
    sample = list(read_pages(directory.sample(PAGES_SAMPLED), reporter.problem))
    best = with_typed_rules(best, replace(corrected, others=sample), old)
    right = [Known(page, example.records, example.partial) for page, example in known]
    return replace(sealed(best, sample, old, right, record=schema.record), original=old.original)


def _with_corrections(
    known: list[tuple[Page, Example]], labels: list[Label], directory: Directory, schema: Schema
) -> TrainingSet:
    """Those corrections count whose values their pages still have. A whole label outranks the ones before it."""
    last = {one.page: at for at, one in enumerate(labels) if isinstance(one, Example)}
    earlier: list[Label] = []
    later: list[Label] = []
    for at, one in enumerate(labels):
        if isinstance(one, Correction):
            with suppress(ExampleError, PageError):
                settled(directory, [one], schema)
                (earlier if at < last.get(one.page, 0) else later).append(one)
    if not (earlier or later):
        return TrainingSet(known, [], schema)
    return settled(directory, [*earlier, *(example for _, example in known), *later], schema)


def _found_again(
    examples: list[Example], directory: Directory, reporter: Reporter
) -> tuple[list[tuple[Page, Example]], list[str]]:
    """The examples with the values that their pages still have, and the names of those that have them all."""
    by_name = {example.page: example for example in examples if directory.matches(example.page)}
    if not by_name:
        by_name = _by_content(examples, directory)
    fullest = most_informative({name: example.records for name, example in by_name.items()}, 5)
    known, intact = [], []
    for name in list(dict.fromkeys([*fullest, *by_name]))[:PAGES_COMPARED]:
        missing: list[str] = []
        try:
            page = directory.load(name)
        except PageError as error:
            reporter.problem(f"Skipped {error}")
            continue
        example = check_labels(page, replace(by_name[name], page=page.name, content=None), missing.append)
        if len(missing) < sum(1 for _ in leaves(example.records)):
            known.append((page, example))
            intact += [] if missing else [page.name]
    return known, intact


def _by_content(examples: list[Example], directory: Directory) -> dict[str, Example]:
    """A redesign may rename its pages. Each example goes to the page with most of its values, nearest its top."""
    pages = read_pages(directory.sample(PAGES_SEARCHED), str)
    texts = {page.name: squeeze(visible_text(page.source)) for page in pages}
    paired = {}
    for example in examples[:PAGES_COMPARED] if texts else ():
        values = [squeeze(value) for _, value in leaves(example.records)][:40]
        shared = {name: (sum(v in text for v in values), -text.find(values[0])) for name, text in texts.items()}
        best = max(shared, key=shared.__getitem__)
        if shared[best][0] >= 0.9 * len(values):
            paired[best] = example
    return paired
