"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

PagesArgument = Annotated[list[str], Argument(help="Saved pages, or folders of them.", show_default=False)]
WrapperArgument = Annotated[Path, Argument(help="A PatML file.", show_default=False)]
SchemaOption = Annotated[str | None, Option(help="genealogy, cars or an XSD file. Inferred if left out.")]
WrapperOutput = Annotated[Path, Option("--output", "-o", help="The PatML file to write.", show_default=False)]
OutputOption = Annotated[Path | None, Option("--output", "-o", help="A file to write in place of standard output.")]
ForceOption = Annotated[bool, Option("--force", help="Replace a wrapper that was edited by hand.")]
BrowserOption = Annotated[bool, Option(help="Open the page in a browser.")]
