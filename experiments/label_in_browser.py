"""Label sites in the real Label Studio with the mouse, correcting from their truth, until the page says stop.

    python -m experiments.label_in_browser CORPUS SUITE/SITE...

The script reads nothing but the browser while it labels. It moves no value between groups, so a saved line that
differs from the truth is a page that a person would have had to regroup.
"""

import os
import tempfile
from pathlib import Path

import typer

import induce
from experiments.common import arguments, labelled_pages, print_table
from induce.evaluation.metrics import Score
from induce.evaluation.sites import LabelledSite
from induce.examples.inferring import infer_schema
from induce.examples.reading import read_examples
from induce.pages import Span
from induce.pages.document import Document, Fragment
from induce.patml import Wrapper, located_records
from induce.records import Record, located_leaves
from induce.reporting import Quiet
from induce.schema import FieldPath, load_schema
from induce.schema.listed import spelled
from labeling.server import Server
from labeling.tasks import LAST_TASK
from tests.support.editor import Editor, chromium
from tests.support.label_studio import labelling
from tests.support.spans import true_spans
from tests.support.watching import fake_browser, wait_for

MOST_PAGES = 12


def is_true(found: list[Record], true: list[Record]) -> bool:
    score = Score("")
    score.add("", found, true)
    return score.records.f1 == 1


def places(site: LabelledSite, name: str) -> list[tuple[FieldPath, Span]]:
    """Where a page repeats a value, a person takes the one in its usual place, which a learned wrapper knows."""
    page, true = site.page(name), site.records(name)
    document = Document(page)
    examples = [site.truth[one] for one in dict.fromkeys([*labelled_pages(site), name])]
    found = located_records(induce.learn(site.folder / "pages", examples, reporter=Quiet()).run(page, spans=True))
    spans = [(path, value.span) for path, value in located_leaves(found)]
    is_shown = not any(Fragment(document, *span).is_in_tag for _, span in spans)
    return spans if is_shown and is_true(found, true) else true_spans(document, true)


def options(site: LabelledSite) -> list[str]:
    """The fields, and a page with two marriages if there is one."""
    record = infer_schema(list(site.truth.values())).record
    is_genealogy = set(record.leaves()) <= set(load_schema("genealogy").record.leaves())
    fields = ",".join(spelled(record, path) for path in record.leaves())
    marriages = {name: [one.get("marriages", []) for one in site.records(name)] for name in site.truth}
    twice = [name for name, some in marriages.items() if any(len(own) > 1 for own in some)]
    return [
        *(["--schema", "genealogy"] if is_genealogy else ["--fields", fields]),
        *(["--page", twice[0]] if twice else []),
    ]


def label(site: LabelledSite, home: Path, folder: Path) -> tuple[list[int], bool]:
    """The changes that each page took, and whether the panel said stop."""
    words = [site.folder / "pages", "-o", folder / "site.patml", *options(site)]
    changes: list[int] = []
    with labelling(home, folder / "log", *words, **fake_browser(folder / "opened")) as studio, chromium() as page:
        editor = Editor(page, Server(studio.url, studio.token, studio.login), wait_for(folder / "opened", r"http\S+"))
        while len(changes) < MOST_PAGES and (name := editor.open_page()) != LAST_TASK["name"]:
            changes.append(editor.correct(site.page(name).source, places(site, name)))
            editor.submit()
            editor.open_page(other_than=name)
            advice = editor.advice(name)
            warnings = editor.in_panel("#last").locator(".warning").all_inner_texts()
            print(f"{site.name}/{name}: {changes[-1]} changes. {advice}", *warnings, flush=True)
            if "stop" in advice:
                return changes, True
    return changes, False


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("sites", nargs="+")
    given = parser.parse_args()
    home = Path(os.environ.get("INDUCE_HOME") or typer.get_app_dir("induce"))
    rows = []
    for site in (LabelledSite(given.corpus / name) for name in given.sites):
        with tempfile.TemporaryDirectory() as folder:
            changes, said_stop = label(site, home, Path(folder))
            saved = read_examples(Path(folder, "site.labels.jsonl"), site.directory)
            wrapper = Wrapper.load(Path(folder, "site.patml"))
        wrong = [one for one in saved if not is_true(one.records, site.records(one.page))]
        for one in wrong:
            print(f"{site.name}/{one.page} was saved as {one.records}, not {site.records(one.page)}")
        score = Score(site.name)
        for name in site.truth.keys() - {one.page for one in saved}:
            found = wrapper.run(site.page(name)).records
            score.add(name, found, site.records(name, found))
        true_lines = f"{len(saved) - len(wrong)} of {len(saved)}"
        rows.append((site.name, ", ".join(map(str, changes)), said_stop, true_lines, score.value_f1, score.record_f1))
    print_table(("site", "changes on each page", "said stop", "true lines", "value F1", "record F1"), rows)


if __name__ == "__main__":
    main()
