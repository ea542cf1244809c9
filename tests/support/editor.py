"""Driving Label Studio's editor in Chromium, for the experiments and the tests."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeout

from labeling.server import Server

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
  anchors.find(one => offsetOf(one) === start[0]).scrollIntoView({block: 'center'});
  const [first, last] = [box(start), box(end)];
  return [first.left + 1, first.top + first.height / 2, last.right - 1, last.top + last.height / 2];
}"""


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
    def __init__(self, page: Page, server: Server) -> None:
        assert server.login
        self.page = page
        page.goto(f"{server.url}/user/login/")
        page.fill("#email", server.login[0])
        page.fill("#password", server.login[1])
        page.click("button[type=submit]")
        page.wait_for_url(lambda url: "login" not in url)

    def open(self, link: str, regions: int = 0) -> None:
        """Open a task. On a first visit to a project the editor may leave predictions out, so it gets three tries."""
        for _ in range(3):
            self.page.goto(link)
            shown = self.page.frame_locator("iframe.lsf-richtext__iframe").locator(
                ".htx-highlight" if regions else "body *"
            )
            with suppress(BrowserTimeout):
                shown.first.wait_for(state="attached", timeout=20_000)
                self.page.wait_for_timeout(300)
                return
        raise TimeoutError(f"{link} does not open")

    @property
    def frame(self) -> Any:
        return self.page.locator("iframe.lsf-richtext__iframe").element_handle().content_frame()

    def highlights(self) -> list[str]:
        """The text of each highlighted stretch, in page order."""
        return list(self.frame.locator(".htx-highlight").all_text_contents())

    def highlighted_regions(self) -> dict[str, str]:
        """The highlighted text of each region, by its id."""
        texts: dict[str, str] = {}
        script = "spans => spans.map(span => [span.className, span.textContent])"
        for classes, text in self.frame.locator(".htx-highlight").evaluate_all(script):
            region = classes.split("htx-highlight-")[1].split("-")[0]
            texts[region] = texts.get(region, "") + text
        return texts

    def drag(self, label: str, first: tuple[int, int], last: tuple[int, int]) -> None:
        """Label with the mouse. A character is given as its run's source offset and its index in the run."""
        self.page.locator(".lsf-label__text").get_by_text(label, exact=True).click()
        left, top, right, bottom = self.frame.evaluate(_CORNERS, [first, last])
        box = self.page.locator("iframe.lsf-richtext__iframe").bounding_box()
        assert box
        self.page.mouse.move(box["x"] + left, box["y"] + top)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + right, box["y"] + bottom, steps=4)
        self.page.mouse.up()

    def delete(self, region: str) -> None:
        self.frame.locator(f"[class*='htx-highlight-{region}-']").first.click()
        self.page.keyboard.press("Backspace")

    def submit(self) -> Any:
        """Submit the annotation, and return it as the server stored it."""
        with self.page.expect_response(lambda r: "/annotations" in r.url and r.request.method == "POST") as answer:
            self.page.get_by_role("button", name="submit").first.click()
        return answer.value.json()
