from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from induce.cli.options import EncoderOption, EpochsOption, SchemaOption
from induce.cli.terminal import Terminal, say


def train(
    sites: Annotated[list[Path], Argument(help="Folders with pages/, and truth.jsonl (.csv, .xlsx) or a wrapper.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.", show_default=False)],
    schema: SchemaOption = None,
    encoder: EncoderOption = None,
    epochs: EpochsOption = None,
    seed: Annotated[int, Option(help="The same seed gives the same model.")] = 0,
) -> None:
    """Train the token classifier. A run that was stopped goes on from its last epoch.

    Example: induce train sites/one sites/two -o model/
    """
    from induce.workflows import train as training

    with Terminal() as terminal:
        encoder, epochs = encoder or training.ENCODER, epochs or training.EPOCHS
        training.train(sites, output, schema=schema, encoder=encoder, epochs=epochs, seed=seed, reporter=terminal)
    say(f"Wrote {output}. Its README.md says what it was trained on.")
