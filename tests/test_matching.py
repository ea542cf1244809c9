import random
import re

import pytest

from induce.learning.reader import Reader
from induce.pages import Page
from induce.pages.document import Document

PIECES = ["<li>", '<li class="a">', "</li>", "</ul>", "<br>", "Ada", " ", "Ω"]


@pytest.mark.parametrize(
    "expression",
    [r"<li\b[^>]*>(.*?)</li>", r"<li\b[^>]*>(.*?)(?=</ul>|<br>)", r"^.*<li\b[^>]*>(.*?)</li>", r"<br>(.*?)(?:</ul>|$)"],
)
def test_the_learner_matches_as_a_plain_engine_does(expression):
    rng, matcher = random.Random(1), Reader().matcher(expression)
    for _ in range(300):
        page = Document(Page("page.html", "".join(rng.choices(PIECES, k=10)))).whole
        matches = [match[1] for match in re.finditer(expression, page.source)]
        assert [one.source for one in matcher.split(page)] == list(filter(None, matches))
        assert (matcher[page].source if matcher[page] else "") == next(iter(matches), "")
