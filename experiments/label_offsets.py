"""Take true values to Label Studio's offsets in the real editor, and back to the source.

    python -m experiments.label_offsets CORPUS

Each value goes in as a prediction. The editor highlights the text at those offsets and submits it. A value counts if
that text is the value's, and the submitted region maps back to the span that it started from.
"""

import os
from pathlib import Path
from uuid import uuid4

import typer

from experiments.common import arguments, print_table
from induce.evaluation.sites import LabelledSite, find_sites
from induce.pages.display import display_copy
from induce.pages.document import Document
from induce.pages.text import squeeze, visible_text
from induce.schema import load_schema
from labeling.predictions import region
from labeling.prepared import prepared_offsets
from labeling.project import Project
from labeling.regions import read_annotation
from labeling.server import own_server
from tests.support.editor import Editor, chromium
from tests.support.spans import true_spans

PAGES = 5


def round_trip(site: LabelledSite, name: str, project: Project, editor: Editor) -> tuple[int, int]:
    page = site.page(name)
    spans = [span for _, span in true_spans(Document(page), site.records(name))]
    html = display_copy(page.source)
    offsets = prepared_offsets(html, page.source)
    counted = {f"r{index}": offsets.to_global(span) for index, span in enumerate(spans)}
    predicted = [region(key, "name", place) for key, place in counted.items() if place]
    task = project.add_task({"name": name, "html": html}, predicted, 0)
    print(f"{site.name}/{name}", end=": ", flush=True)
    editor.open(project.link_to(task), len(spans))
    shown = editor.highlighted_regions()
    results = editor.submit()["result"]
    back = {one.id: one.span for one in read_annotation(results, page, [offsets], name).regions}
    same = 0
    for key, span in zip(counted, spans, strict=True):
        value = visible_text(page.source[slice(*span)])
        if back.get(key) == span and squeeze(shown.get(key, "")) == squeeze(value):
            same += 1
        else:
            print(f"{value!r} at {span} was shown as {shown.get(key)!r}, back at {back.get(key)}")
    print(f"{same} of {len(spans)}", flush=True)
    return same, len(spans)


def main() -> None:
    corpus = arguments(__doc__).parse_args().corpus
    home = Path(os.environ.get("INDUCE_HOME") or typer.get_app_dir("induce"))
    rows = []
    with own_server(home, print) as server, chromium() as page:
        editor = Editor(page, server)
        project = Project(server, f"offsets {uuid4().hex}")
        project.configure(load_schema("genealogy"))
        for site in find_sites(corpus / "genealogy"):
            names = [name for name, example in site.truth.items() if example.records]
            counts = [round_trip(site, name, project, editor) for name in names[:: max(1, len(names) // PAGES)][:PAGES]]
            rows.append((site.name, sum(same for same, _ in counts), sum(values for _, values in counts)))
    print_table(
        ("site", "same span", "values"), [*rows, ("all", sum(row[1] for row in rows), sum(row[2] for row in rows))]
    )


if __name__ == "__main__":
    main()
