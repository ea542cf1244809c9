"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from induce.extraction.engines import Engine
from induce.output import Format

PagesArgument = Annotated[
    list[str], Argument(help="Files, folders, globs, archives, addresses or lists of them.", show_default=False)
]
WrapperArgument = Annotated[Path, Argument(help="A PatML file.", show_default=False)]
SchemaOption = Annotated[str | None, Option(help="genealogy, cars or an XSD file. Inferred if left out.")]
WrapperOutput = Annotated[Path, Option("--output", "-o", help="The PatML file to write.", show_default=False)]
OutputOption = Annotated[Path | None, Option("--output", "-o", help="A file to write in place of standard output.")]
ForceOption = Annotated[bool, Option("--force", help="Discard what was edited by hand in the wrapper.")]
BrowserOption = Annotated[bool, Option(help="Open the page in a browser.")]
FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="The format to write.")]
ModelOption = Annotated[Path | None, Option(help="A folder that `induce train` wrote.")]
WorkersOption = Annotated[int | None, Option(min=1, help="Processes to use.", show_default="all cores")]
EngineOption = Annotated[Engine, Option(case_sensitive=False, help="ray uses RAY_ADDRESS, or starts a cluster here.")]
EncoderOption = Annotated[str | None, Option(help="A pretrained encoder: its hub name or its folder.")]
EpochsOption = Annotated[int | None, Option(min=1, help="The most passes of training.")]
PortOption = Annotated[int, Option(min=0, max=65535, help="The port on loopback.", show_default="a free one")]
