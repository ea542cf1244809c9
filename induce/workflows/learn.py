"""Learning a wrapper: a draft, with a person's edits put back, checked by the runtime that will run it."""

from dataclasses import dataclass

from induce.doubts.forecast import Forecast
from induce.errors import ExampleError
from induce.examples.reading import Examples
from induce.examples.training_set import gather
from induce.files import StrPath
from induce.learning.rankings import Ranking
from induce.pages import Pages
from induce.patml import Wrapper
from induce.reporting import Reporter
from induce.schema import dotted
from induce.workflows.drafting import Draft, draft_from_examples
from induce.workflows.edits import edited_units, known_from, sealed, with_edits, wrapper_to_update
from induce.workflows.from_model import draft_from_model
from induce.workflows.summary import FieldSummary, summarise
from induce.workflows.typed_rules import with_typed_rules


@dataclass(frozen=True)
class LearnResult:
    wrapper: Wrapper
    fields: list[FieldSummary]
    rankings: tuple[Ranking, ...]
    kept: list[str]
    """The fields whose rules a person edited."""
    problems: list[str]
    forecast: Forecast


def learn(
    pages: Pages,
    examples: Examples | None = None,
    *,
    model: StrPath | None = None,
    schema: StrPath | None = None,
    reporter: Reporter | None = None,
) -> Wrapper:
    """Learn a wrapper from a few examples, or from a trained model. Fields that it cannot learn are reported."""
    reporter = reporter or Reporter()
    if examples is not None and model is None:
        draft = draft_from_examples(gather(pages, examples, schema, reporter), reporter)
    elif model is not None and examples is None:
        draft = draft_from_model(pages, model, schema, reporter)
    else:
        raise ExampleError("Give either examples or a model to learn from.")
    result = finished(draft)
    for problem in result.problems:
        reporter.problem(problem)
    return result.wrapper


def finished(draft: Draft, edited: Wrapper | None = None) -> LearnResult:
    """Keep whatever a person changed in `edited`, add the profile, and run the result on the examples."""
    training_set = draft.training_set
    wrapper = with_typed_rules(draft.wrapper, training_set, draft.base)
    wrapper = with_edits(wrapper, edited, training_set.schema.record) if edited else wrapper
    known = known_from(training_set, wrapper)
    wrapper = sealed(
        wrapper, training_set.pages, edited or draft.base, known, draft.beliefs, training_set.schema.record
    )
    summary = summarise(wrapper, training_set)
    fields, problems = summary.fields, summary.problems
    kept = [dotted(unit) for unit in edited_units(edited)] if edited else []
    if not draft.is_from_model:
        # A field that a person deleted is not one that could not be learned, and one that they added has no labels.
        taught = [field for field in fields if field.name in map(dotted, training_set.schema.record.leaves())]
        problems += filter(None, (field.problem() for field in taught if field.has_rule or field.name not in kept))
    return LearnResult(wrapper, fields, draft.rankings, kept, problems, summary.forecast)


def finish_into(path: StrPath, draft: Draft, reporter: Reporter, force: bool = False) -> LearnResult:
    """Finish a draft and save it. Unless forced, what a person edited in the file is kept."""
    edited = None if force else wrapper_to_update(path)
    result = finished(draft, edited)
    # The file may have been edited meanwhile.
    while not force and (latest := wrapper_to_update(path)) != edited:
        result = finished(draft, edited := latest)
    result.wrapper.save(path, overwrite=True)
    for problem in result.problems:
        reporter.problem(problem)
    return result
