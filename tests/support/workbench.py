"""Using the workbench as a person does, in Chromium or Firefox, for the experiments and the tests."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

from induce.pages import Page as Source
from induce.pages import Span
from induce.workbench.shown import Shown

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_EDGES = """([start, end]) => {
  const page = document.getElementById('shown');
  const text = ([anchor]) => page.contentDocument.querySelector(`x-${anchor}`).firstChild;
  const letter = (point, at) => {
    const range = page.contentDocument.createRange();
    range.setStart(text(point), at);
    range.setEnd(text(point), at + 1);
    return range.getBoundingClientRect();
  };
  text(start).parentElement.scrollIntoView({block: 'center', inline: 'center'});
  const [frame, first, last] = [page.getBoundingClientRect(), letter(start, start[1]), letter(end, end[1] - 1)];
  const isRun = start[0] === end[0] && !start[1] && !text(end).data.slice(end[1]).trim();
  const middle = box => frame.top + box.top + box.height / 2;
  return [frame.left + first.left + 1, middle(first), frame.left + last.right - 1, middle(last), isRun];
}"""
_DROP = """(handle, row) => {
  const event = {dataTransfer: new DataTransfer(), bubbles: true, clientY: row.getBoundingClientRect().top + 2};
  handle.dispatchEvent(new DragEvent('dragstart', event));
  for (const kind of ['dragover', 'drop']) row.dispatchEvent(new DragEvent(kind, event));
}"""
_TABLE = """() => [...document.querySelectorAll('#preview > table > * > tr, #preview > table > tr')]
  .map(row => [...row.children].map(cell => cell.textContent))"""


@contextmanager
def launched(name: str) -> Iterator[Browser]:
    """The browser that the system has installed. Playwright drives a stock Firefox by WebDriver BiDi."""
    with sync_playwright() as playwright:
        if name == "chromium":
            browser = playwright.chromium.launch(executable_path=shutil.which(name), args=_QUIET)
        else:
            browser = playwright.firefox.launch(channel="moz-firefox", executable_path=shutil.which(name))
        yield browser
        browser.close()


class Bench:
    """One tab. It counts the mouse's actions: a click, a drag or a choice from a menu."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.actions = 0
        self.is_chromium = page.context.browser.browser_type.name == "chromium"  # type: ignore[union-attr]
        self.status = page.locator("#status")
        self.preview = page.locator("#preview")

    def open(self, address: str, name: str = "") -> None:
        self.page.goto(address)
        self.settle()
        if name:
            self.go_to(name)

    def go_to(self, name: str) -> None:
        self.actions += 2
        self.page.get_by_label("Page", exact=True).select_option(name)
        self.settle()

    def settle(self) -> None:
        self.page.locator("#cancel").wait_for(state="hidden", timeout=300_000)
        self.page.locator("#rules[aria-busy=false]").wait_for(state="attached")

    def click(self, name: str) -> None:
        self.actions += 1
        self.page.get_by_role("button", name=name, exact=True).locator("visible=true").click()

    def point(self, source: str, span: Span, drag: bool = False) -> None:
        """Click a text that stands alone, and drag over any other."""
        self.actions += 1
        left, top, right, bottom, is_run = self.page.evaluate(_EDGES, Shown(Source("", source)).points(span))
        if is_run and not drag:
            self.page.mouse.click(left + 2, top)
            return
        if self.is_chromium:
            # Playwright's own move, with a button held, waits for a timer that a frame with no scripts never fires.
            session = self.page.context.new_cdp_session(self.page)
            for kind, x, y in (("Pressed", left, top), ("Moved", right, bottom), ("Released", right, bottom)):
                event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "clickCount": 1}
                session.send("Input.dispatchMouseEvent", event)
            session.detach()
        else:
            self.page.mouse.move(left, top)
            self.page.mouse.down()
            self.page.mouse.move(right, bottom, steps=3)
            self.page.mouse.up()

    def drag_above(self, handle: Locator, row: Locator) -> None:
        self.actions += 1
        if self.is_chromium:
            handle.drag_to(row, target_position={"x": 50, "y": 2})
        else:
            # WebDriver's mouse never makes Firefox drop.
            handle.evaluate(_DROP, row.element_handle())

    def teach(self, source: str, span: Span, name: str | None = None, wait: bool = True, drag: bool = False) -> None:
        """With no name, the one that the workbench proposes is taken."""
        self.point(source, span, drag)
        expect(self.page.locator("#field")).to_be_focused()
        if name:
            self.page.keyboard.type(name)
        self.click("Learn")
        expect(self.page.locator("#teach")).to_be_hidden()
        if wait:
            self.settle()

    def save(self) -> str:
        """What the dialog said."""
        self.click("Save…")
        expect(self.page.locator("dialog")).to_be_visible(timeout=120_000)
        shown = self.page.locator("dialog").inner_text()
        self.click("Save")
        expect(self.status).to_contain_text("Saved", timeout=120_000)
        return shown

    def table(self) -> Any:
        return self.page.evaluate(_TABLE)

    def box_with(self, text: str) -> Locator:
        boxes = self.page.locator("textarea")
        values = boxes.evaluate_all("all => all.map(box => box.value)")
        return boxes.nth([text in value for value in values].index(True))

    def lit(self) -> Any:
        return self.page.evaluate("""() => [...document.getElementById('shown').contentWindow.CSS.highlights]
            .filter(([name]) => name.startsWith('match')).flatMap(([, all]) => [...all].map(String))""")

    def hold(self, route: str) -> None:
        """Keep the server's answers on a route from the page, until `release`."""
        self.page.evaluate(
            """route => {
              const [send, gate] = [window.fetch, Promise.withResolvers()];
              window.release = gate.resolve;
              window.fetch = async (address, options) => {
                const answer = await send(address, options);
                if (address === `api/${route}`) await gate.promise;
                return answer;
              };
            }""",
            route,
        )

    def release(self) -> None:
        self.page.evaluate("window.release()")

    def screenshot(self, name: str) -> None:
        if folder := os.environ.get("INDUCE_SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{name}.png", caret="initial")
