import json
import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument

import induce
from induce.cli.learn import learn
from induce.cli.terminal import console, say, write_out
from induce.errors import OutputError
from induce.output import jsonl

_WRAPPER_LINES_SHOWN = 32


def demo_site() -> Path:
    """A wheel carries the site inside the package, and a checkout beside it."""
    package = Path(induce.__file__).parent
    return package / "demo_site" if (package / "demo_site").is_dir() else package.parent / "data"


def demo(folder: Annotated[Path, Argument(help="Where to put the demo's files.")] = Path("induce-demo")) -> None:
    """Learn a small genealogy site from three labelled pages, and extract the rest.

    Example: induce demo
    """
    from induce.evaluation.sites import LabelledSite
    from induce.evaluation.trial import score_wrapper

    _copy_missing(demo_site(), folder)
    pages, labels, path, records = (folder / name for name in ("pages", "labels.json", "site.patml", "records.jsonl"))
    say(f"$ induce learn {pages} --examples {labels} --schema genealogy -o {path}", "bold")
    learn([str(pages)], examples=labels, output=path, schema="genealogy")
    wrapper = induce.load(path)
    say(f"\n$ head -{_WRAPPER_LINES_SHOWN} {path}", "bold")
    say("\n".join(wrapper.to_patml().splitlines()[:_WRAPPER_LINES_SHOWN]))
    say(f"\n$ induce extract {path} {pages} -o {records}", "bold")
    extractions = list(induce.extract(wrapper, pages))
    write_out(map(jsonl.line, extractions), records)
    found = [extraction for extraction in extractions if extraction.records]
    say(f"{len(found)} of {len(extractions)} pages hold a record. From {found[-1].page}:")
    console(data=True).print(json.dumps(found[-1].records[0], ensure_ascii=False, indent=2), soft_wrap=True)
    site = LabelledSite(folder)
    tally = score_wrapper(wrapper, site, site.truth).records
    say(f"{tally.right} of {tally.true} records equal those in {folder / 'truth.jsonl'}.", "bold")


def _copy_missing(source: Path, target: Path) -> None:
    try:
        for path in sorted(source.rglob("*")):
            copy = target / path.relative_to(source)
            if path.is_file() and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
    except OSError as cause:
        raise OutputError(f"{target}: cannot be written ({cause.strerror}). Give another folder.") from None
