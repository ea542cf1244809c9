"""Time from a keystroke in the workbench to its highlights being painted, on the corpus's largest page.

python -m experiments.keystrokes CORPUS
"""

import tempfile
from pathlib import Path
from statistics import median

from experiments.common import arguments
from induce.evaluation.sites import LabelledSite
from induce.evaluation.trial import Protocol, examples_of, informative_pages, learn_site
from tests.support.editor import chromium
from tests.support.hosts import serving

TYPED = "<a [^>]*>(.*?)</a>"
_WATCH = """async () => {
  const {on} = await import('./state.js');
  window.delays = [];
  let pressed = 0;
  addEventListener('keydown', event => { pressed = event.timeStamp; }, true);
  on('lit', () => requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - pressed))));
}"""


def main() -> None:
    corpus = arguments(__doc__).parse_args().corpus
    largest = max(corpus.glob("*/*/pages/*"), key=lambda path: path.stat().st_size)
    site = LabelledSite(largest.parent.parent)
    with tempfile.TemporaryDirectory() as scratch, chromium() as page:
        wrapper = Path(scratch, "site.patml")
        learn_site(site, examples_of(site, informative_pages(site, 3), Protocol()), Protocol()).wrapper.save(wrapper)
        with serving("edit", wrapper, largest) as address:
            page.goto(address)
            page.locator("textarea").last.fill("")
            page.locator("#rules[aria-busy=false]").wait_for()
            page.wait_for_timeout(1000)
            page.evaluate(_WATCH)
            for letter in TYPED:
                page.keyboard.type(letter)
                page.wait_for_timeout(500)
            delays = page.evaluate("delays")
    print(
        f"{site.name}, {largest.stat().st_size // 1000} kB:"
        f" median {median(delays):.0f} ms, longest {max(delays):.0f} ms"
    )


if __name__ == "__main__":
    main()
