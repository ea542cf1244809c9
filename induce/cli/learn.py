from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

from induce.cli.options import ForceOption, ModelOption, PagesArgument, SchemaOption, WrapperOutput
from induce.cli.terminal import Terminal, refuse_to_replace, say, shorten, show_table

if TYPE_CHECKING:
    from induce.workflows.summary import FieldSummary


def learn(
    pages: PagesArgument,
    output: WrapperOutput,
    examples: Annotated[Path | None, Option(help="JSON Lines, or a Label Studio JSON export.")] = None,
    model: ModelOption = None,
    schema: SchemaOption = None,
    force: ForceOption = False,
) -> None:
    """Learn a wrapper from a few labelled pages, or from a trained model with no labels.

    Example: induce learn pages/ --examples labels.json --schema genealogy -o site.patml
    """
    from induce.examples.training_set import gather
    from induce.workflows.from_examples import learn_from_examples, learn_into

    if (examples is None) == (model is None):
        raise BadParameter("give either --examples FILE or --model DIR.")
    refuse_to_replace(output, examples, schema, *pages)
    with Terminal() as terminal:
        if examples:
            training_set = gather(pages, examples, schema, terminal)
            taught = learn_into(
                output, lambda edited: learn_from_examples(training_set, terminal, edited=edited), force
            )
        elif model:
            from induce.workflows.from_model import teacher_for

            taught = learn_into(output, teacher_for(pages, model, schema, terminal), force)
    show_fields(taught.fields)
    if taught.kept:
        say(f"Kept the rules that were edited by hand: {', '.join(taught.kept)}. --force discards them.")
    say(f"Wrote {output}.")


def show_fields(fields: "list[FieldSummary]") -> None:
    rows = [
        (
            field.name,
            f"{field.reproduced} of {field.labelled}",
            f"{field.pages_covered} of {field.pages}",
            " | ".join(shorten(sample, 28) for sample in field.samples),
        )
        for field in fields
        if field.labelled or field.has_rule
    ]
    show_table(("field", "examples", "pages", "samples"), rows)
    if unlabelled := [field.name for field in fields if not field.labelled and not field.has_rule]:
        say(f"Not labelled, so not learned: {', '.join(unlabelled)}.", "yellow")
