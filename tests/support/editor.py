"""Driving Label Studio's editor in Chromium, for the experiments and the tests."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from playwright.sync_api import Locator, Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

from induce.pages import Span
from induce.pages.display import display_copy, pieces, shown_characters
from induce.pages.text import squeeze, visible_text
from induce.schema import FieldPath, dotted
from labeling.prepared import prepared_offsets
from labeling.server import Server
from labeling.tasks import LAST_TASK

_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

_CORNERS = """([start, end]) => {
  const anchors = [...document.querySelectorAll('*')].filter(element => /^x-\\d+$/.test(element.localName));
  const offsetOf = element => Number(element.localName.slice(2));
  const box = ([anchor, index]) => {
    const walker = document.createTreeWalker(anchors.find(one => offsetOf(one) === anchor), NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && index >= walker.currentNode.length) index -= walker.currentNode.length;
    const range = document.createRange();
    range.setStart(walker.currentNode, index);
    range.setEnd(walker.currentNode, index + 1);
    return range.getBoundingClientRect();
  };
  // A drag near the frame's edge would scroll it.
  anchors.find(one => offsetOf(one) === start[0]).scrollIntoView({block: 'center', inline: 'center'});
  const [first, last] = [box(start), box(end)];
  return [first.left + 1, first.top + first.height / 2, last.right - 1, last.top + last.height / 2];
}"""

_READY = """other => {
  const page = window.Htx?.annotationStore?.selected?.names.get('page');
  const name = window.Htx?.task?.dataObj.name;
  const frame = document.querySelector('iframe.lsf-richtext__iframe');
  return page?.isReady && !Htx.isLoading && frame?.style.height && name !== other && name;
}"""
_MARKS = """() => Htx.annotationStore.selected.regions.filter(one => one.globalOffsets)
  .map(one => [one.cleanId, one.labels[0], one.globalOffsets.start, one.globalOffsets.end])"""
_PAGE_FRAME = "iframe.lsf-richtext__iframe"
_PATIENCE = 240_000


class Mark(NamedTuple):
    """A region, at Label Studio's own offsets."""

    id: str
    label: str
    start: int
    end: int


@contextmanager
def chromium() -> Iterator[Page]:
    """A browser page that reaches nothing but loopback."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        # The server answers /heidi-tips by asking GitHub.
        page.route(lambda url: "//127.0.0.1" not in url or "heidi-tips" in url, lambda route: route.abort())
        yield page
        browser.close()


class Editor:
    def __init__(self, page: Page, server: Server, link: str = "") -> None:
        """Log in, as whoever opens a link is asked to."""
        assert server.login
        self.page = page
        page.goto(link or f"{server.url}/user/login/")
        page.fill("#email", server.login[0])
        page.fill("#password", server.login[1])
        page.click("button[type=submit]")
        page.wait_for_url(lambda url: "login" not in url)

    def open(self, link: str, regions: int = 0) -> None:
        """Open a task. On a first visit to a project the editor may leave predictions out, so it gets three tries."""
        for _ in range(3):
            self.page.goto(link)
            shown = self.page.frame_locator(_PAGE_FRAME).locator(".htx-highlight" if regions else "body *")
            with suppress(BrowserTimeout):
                shown.first.wait_for(state="attached", timeout=20_000)
                self.page.wait_for_timeout(300)
                return
        raise TimeoutError(f"{link} does not open")

    def open_page(self, other_than: str = "") -> str:
        """The name of the page in the editor, once it is ready for the mouse."""
        return str(self.page.wait_for_function(_READY, arg=other_than, timeout=_PATIENCE).json_value())

    @property
    def frame(self) -> Any:
        return self.page.locator(_PAGE_FRAME).element_handle().content_frame()

    def in_panel(self, selector: str, text: str | re.Pattern[str] = "") -> Locator:
        """Wait for something in induce's panel."""
        while not (frames := [frame for frame in self.page.frames if "?page=" in frame.url]):
            self.page.wait_for_event("framenavigated")
        shown = frames[0].locator(selector, has_text=text)
        shown.first.wait_for(timeout=_PATIENCE)
        return shown

    def advice(self, submitted: str) -> str:
        """What the panel says once it has learned from a page. The open page then has the newest predictions."""
        self.in_panel("#last p", submitted)
        said = self.in_panel("#advice .state", re.compile("You can stop|Go on")).inner_text()
        if self.open_page() != LAST_TASK["name"] and (newer := self.in_panel("#open").get_by_text("newer")).count():
            with self.page.expect_navigation():
                newer.click()
            self.open_page()
        return said

    def highlighted_regions(self) -> dict[str, str]:
        """The highlighted text of each region, by its id."""
        texts: dict[str, str] = {}
        script = "spans => spans.map(span => [span.className, span.textContent])"
        for classes, text in self.frame.locator(".htx-highlight").evaluate_all(script):
            region = classes.split("htx-highlight-")[1].split("-")[0]
            texts[region] = texts.get(region, "") + text
        return texts

    def marks(self) -> list[Mark]:
        return [Mark(*one) for one in self.page.evaluate(_MARKS)]

    def drag(self, label: str, source: str, span: Span) -> None:
        """Label a span of the page's source with the mouse."""
        runs = [shown_characters(source, run) for is_text, run in pieces(source) if is_text]
        letters = [
            (run[0][1], at) for run in runs for at, (_, start, _) in enumerate(run) if span[0] <= start < span[1]
        ]
        self.page.locator(".lsf-label__text").get_by_text(label, exact=True).click()
        left, top, right, bottom = self.frame.evaluate(_CORNERS, [letters[0], letters[-1]])
        box = self.page.locator(_PAGE_FRAME).bounding_box()
        assert box
        self.page.mouse.move(box["x"] + left, box["y"] + top)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + right, box["y"] + bottom, steps=4)
        self.page.mouse.up()

    def delete(self, region: str) -> None:
        shown = self.frame.locator(f"[class*='htx-highlight-{region}-']").first
        shown.evaluate("span => span.scrollIntoView({block: 'center'})")
        # The editor ignores the first click after a drag.
        for _ in range(2):
            if not self.page.evaluate("Htx.annotationStore.selected.selectedRegions.length"):
                shown.click()
        self.page.keyboard.press("Backspace")

    def correct(self, source: str, wanted: list[tuple[FieldPath, Span]]) -> int:
        """Delete the marks that are wrong, and add what they lack. Returns how many changes that took."""
        missing = [(dotted(path), squeeze(visible_text(source[slice(*span)])), span) for path, span in wanted]
        offsets, wrong = prepared_offsets(display_copy(source), source), []
        for mark in self.marks():
            start, end = offsets.to_source(mark.start, mark.end) or (0, 0)
            same = [one for one in missing if one[:2] == (mark.label, squeeze(visible_text(source[start:end])))]
            if same:
                missing.remove(min(same, key=lambda one: abs(one[2][0] - start)))
            else:
                wrong.append(mark.id)
        for region in wrong:
            self.delete(region)
        for label, _, span in missing:
            self.drag(label, source, span)
        return len(wrong) + len(missing)

    def submit(self) -> Any:
        """Submit or update the annotation, and return it as the server stored it."""
        with self.page.expect_response(lambda r: "/annotations" in r.url and r.request.method != "GET") as answer:
            self.page.get_by_role("button", name="submit").first.click()
        assert answer.value.ok, answer.value.text()
        return answer.value.json()
