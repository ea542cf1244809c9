from pathlib import Path
from typing import Annotated

from typer import Option

from induce.cli.options import BrowserOption, PagesArgument, PortOption, WrapperArgument
from induce.cli.terminal import Terminal, say
from induce.extras import needing


def edit(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    schema: Annotated[str | None, Option(help="genealogy, cars or an XSD file.", show_default="beside it")] = None,
    examples: Annotated[
        Path | None, Option(help="The labels, which corrections join.", show_default="beside it")
    ] = None,
    port: PortOption = 0,
    browser: BrowserOption = True,
) -> None:
    """Review and edit a wrapper and its schema in the browser. A folder of pages is enough to start.

    Example: induce edit site.patml pages/
    """
    with needing("web"):
        from induce.serving import serve
        from induce.workbench.app import workbench
        from induce.workbench.project import Project

    project = Project(wrapper, pages, schema, examples, Terminal(bars=False))
    serve(workbench(project), "induce.workbench", port, browser, say)
