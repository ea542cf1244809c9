"""`induce label` with a real Label Studio, which it installs, and a real browser."""

import os

import httpx
import jwt
import pytest
from conftest import DEMO, TRUTH, needs_program, read_lines, records_of, run

import induce
from induce.pages import Page
from induce.pages.display import pieces, shown_characters
from induce.pages.document import Document
from induce.records import leaves
from induce.schema import dotted
from labeling.server import Server
from tests.support.editor import Editor, chromium
from tests.support.label_studio import labelling
from tests.support.spans import true_spans
from tests.support.watching import wait_for

PAGES = DEMO / "pages"


def drag_over(editor, source, label, span):
    runs = [shown_characters(source, run) for is_text, run in pieces(source) if is_text]
    letters = [(run[0][1], at) for run in runs for at, (_, start, _) in enumerate(run) if span[0] <= start < span[1]]
    editor.drag(label, letters[0], letters[-1])


def label_page(editor, name, predicted):
    """Delete the predictions that are wrong, and add what they lack."""
    page = Page.from_bytes(name, (PAGES / name).read_bytes())
    wanted = true_spans(Document(page), TRUTH[name])
    for number, ((path, _), start, end) in enumerate(predicted):
        if (path, (start, end)) in wanted:
            wanted.remove((path, (start, end)))
        else:
            editor.delete(f"r{number}")
    for path, span in wanted:
        drag_over(editor, page.source, dotted(path), span)
    editor.submit()


@pytest.mark.browser
@pytest.mark.install
@needs_program("chromium")
def test_from_pages_to_a_wrapper_with_the_mouse(label_home, tmp_path):
    output, log = tmp_path / "site.patml", tmp_path / "log"
    words = [PAGES, "--schema", "genealogy", "-o", output, "--no-browser"]
    with labelling(label_home, log, *words) as studio:
        with chromium() as browser:
            editor = Editor(browser, Server(studio.url, studio.token, studio.login))
            for done in range(6):
                name, link = wait_for(log, r"Next: (\S+) .*\n\s+(\S+)", done + 1)
                if done > 1 and records_of(output, PAGES) == TRUTH:
                    break
                editor.open(link, regions=done)
                predicted = []
                if done:
                    found = next(induce.extract(output, PAGES / name, spans=True))
                    edges = [edge for _, edge in leaves(found.spans)]
                    predicted = list(zip(leaves(found.records), edges[::2], edges[1::2], strict=True))
                    assert sorted(editor.highlights()) == sorted(value for _, value in leaves(found.records)) != []
                if os.environ.get("INDUCE_SCREENSHOTS"):
                    browser.screenshot(path=f"{os.environ['INDUCE_SCREENSHOTS']}/label-{done}.png")
                label_page(editor, name, predicted)
        assert records_of(output, PAGES) == TRUTH
        saved = read_lines((tmp_path / "site.labels.jsonl").read_text("utf-8"))
        assert saved == {name: TRUTH[name] for name in saved} and len(saved) == done

        def label_with(token, *more):
            return run("label", *words, *more, env=os.environ | studio.variables | {"LABEL_STUDIO_API_KEY": token})

        project = studio.project_in(link)
        before = studio.tasks(project).keys()
        personal = studio.personal_token()
        assert jwt.decode(personal, options={"verify_signature": False})["token_type"] == "refresh"
        again = label_with(personal, "--once")
        assert (again.returncode, studio.tasks(project).keys()) == (0, before)
        assert link in again.stderr
        studio.revoke_personal_tokens()
        for token in (personal, "0" * 40):
            refused = label_with(token, "--once")
            assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
            assert "refuses the token" in refused.stderr and token not in refused.stderr
        assert studio.token not in log.read_text("utf-8") + output.read_text("utf-8")
    with pytest.raises(httpx.ConnectError):
        httpx.get(studio.url)
    down = label_with(studio.token)
    assert (down.returncode, down.stderr.count("\n")) == (2, 1)
    assert "does not answer" in down.stderr
