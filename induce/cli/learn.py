from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from induce.cli.options import ForceOption, PagesArgument, SchemaOption, WrapperOutput
from induce.cli.terminal import Terminal, refuse_to_replace, say, shorten, show_table
from induce.patml.wrapper import refuse_if_edited

if TYPE_CHECKING:
    from induce.induction.summary import FieldSummary


def learn(
    pages: PagesArgument,
    examples: Annotated[Path, Option(help="JSON Lines, or a Label Studio JSON export.", show_default=False)],
    output: WrapperOutput,
    schema: SchemaOption = None,
    force: ForceOption = False,
) -> None:
    """Learn a wrapper from a few labelled pages.

    Example: induce learn pages/ --examples labels.json --schema genealogy -o site.patml
    """
    from induce.induction.material import gather
    from induce.induction.teaching import teach

    refuse_to_replace(output, examples, schema, *pages)
    if not force:
        refuse_if_edited(output)
    with Terminal() as terminal:
        taught = teach(gather(pages, examples, schema, terminal), terminal)
    taught.wrapper.save(output, overwrite=force)
    show_fields(taught.fields)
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
