from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from induce.cli.guarding import refuse_to_replace
from induce.cli.options import OutputOption, SchemaOption
from induce.cli.saving import save, tell_of_notes
from induce.cli.terminal import Terminal, say
from induce.output import Format, Writer


def convert(
    records: Annotated[Path, Argument(help="JSON Lines from `induce extract`, corrected or not.", show_default=False)],
    form: Annotated[
        Format | None, Option("--format", case_sensitive=False, help="The format to write.", show_default="by -o")
    ] = None,
    output: OutputOption = None,
    schema: SchemaOption = None,
) -> None:
    """Write extracted records in another format.

    Example: induce convert people.jsonl --format gedcom -o family.ged
    """
    from induce.extraction.converting import Saved

    if not (form := form or Format.of_file(output)):
        raise BadParameter(f"give --format, as one of {', '.join(Format)}.")
    refuse_to_replace(output, records, schema)
    saved = Saved(records, schema)
    writer = Writer(form, saved.record, saved.has_doubts)
    writer.check(output)
    with Terminal(bars=False) as terminal:
        tell = say if form in (Format.GEDCOM, Format.JSONL) else lambda _: None
        save(writer, map(writer.piece, saved.extractions(terminal, tell)), output)
    say(f"Pages: {len(saved.lines)}. Records: {sum(len(example.records) for example, _ in saved.lines)}.")
    tell_of_notes(writer)
    if form == Format.GEDCOM and not saved.has_links:
        say(
            f"{records}: has no links, so each mention of a person is a person of its own."
            " If the site links its people, extract again without --no-links.",
            "yellow",
        )
    terminal.exit_if_troubled()
