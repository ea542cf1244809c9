"""The tuned runtime against a plain reading of docs/patml.md and against a browser's tree, on generated input."""

import os

import pytest
import turbohtml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from induce.errors import WrapperError
from induce.patml import Choice, Data, Expression, Pattern, Unit, Wrapper
from induce.records import leaves
from tests import plain_reading

EXAMPLES = int(os.environ.get("INDUCE_EXAMPLES", "300"))
seeded = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)

ATOMS = (
    r"<b> </b> <i\b[^>]*> a B é \d+ \s* [^<]* [^<]+ .*? .* \w+ \b (?:a|<b>) (?=<) (?<=>) (?:</i>|$) a? (?>.*?<b>){2}"
    r" (?:\s|<[^>]*>)*+ \W \B [^\W\d]+ [\W\d] [\w-]+ (?:^|>) \ba a\b i İ [a-z]+ [^a-z] (?-i:I) (b)? $"
    r" (?<!a) (?<=\w) (?-i:\p{Lu}) (?=<b)<"
)
fragments = st.lists(st.sampled_from(ATOMS.split()), max_size=2).map("".join)
bodies = st.sampled_from(["(.*?)", "(.*)", "([^<]+)", "(a)?", ".", r"(\w+)"])
regexes = st.one_of(
    st.tuples(st.sampled_from(["", "^", "<b>", "a|"]), fragments, bodies, fragments).map("".join),
    fragments.map(lambda mark: f"^(?=.*?(?:<i|a{mark})).*"),
    st.just("(.+?)(?:<br>|$)"),
).map(Expression)


def of_unit(unit, texts):
    return st.sampled_from(texts).map(lambda text: Expression(text, unit))


selector_words = "b div div.x div:not(.x) li li:nth(2) li:last td p".split()
elements = st.one_of(
    of_unit(Unit.ELEMENT, [*selector_words, "div:whole", "div@class", "div i@x"]),
    st.tuples(*[st.sampled_from(selector_words)] * 2).map(lambda words: Expression(" ".join(words), Unit.ELEMENT)),
)
paths = of_unit(Unit.JSON, ["a", "..a", "b.a", "b[1]", "[t=x].a", "..t|a"])
HEADERS = ["a", "b", "a|b", r"\d+"]


def some(nodes):
    return st.lists(nodes, min_size=1, max_size=2).map(tuple)


def patterns(expressions, children):
    takes = st.sampled_from([(True, False)] * 6 + [(False, False)] * 5 + [(True, True)])
    exceptions = st.sampled_from([(), (), (), (Expression("12"),), (Expression("^a"), Expression(r"\bb"))])
    alternatives = st.one_of(st.tuples(expressions), st.tuples(expressions), some(expressions))
    return st.builds(
        lambda own, below, take, but: Pattern(own, below, *take, but), alternatives, children, takes, exceptions
    )


def trees(expressions):
    values = st.builds(
        lambda name, children, attribute: Data(name, children, name == "list", attribute),
        st.sampled_from(["one", "two", "list", "count"]),
        st.just(()) | some(patterns(expressions, st.just(()))),
        st.sampled_from([False, False, True]),
    )

    def around(inner):
        names = st.sampled_from(["g", "rows"])
        groups = st.builds(lambda name, children: Data(name, children, name == "rows"), names, some(inner))
        return patterns(expressions, some(inner)) | st.builds(Choice, some(inner)) | groups

    return st.recursive(values, around, max_leaves=4)


cells = st.builds(
    Pattern, some(of_unit(Unit.CELL, HEADERS)), some(trees(regexes)), st.sampled_from([True] * 3 + [False])
)
lines = st.builds(
    Pattern,
    st.tuples(of_unit(Unit.ROW, HEADERS) | of_unit(Unit.ROW, HEADERS) | of_unit(Unit.COLUMN, HEADERS)),
    some(cells).map(lambda own: (Data("rows", own, True),)),
    st.booleans(),
)

TEXT = ["<b>", "</b>", "<I x=1>", "</i>", "a", "A", "b", "É", "12", " ", "\n", "&amp;", "<br>", "語", "&am", "p;", "<"]
# Vowel signs of two kinds, a joiner, a digit that is none, and Turkish.
TEXT += ["किताब", "தமிழ்", "\u200d", "m²", "İ", "\u0131", "i", "I", "\xa0"]
MARKUP = [
    "<div>",
    '<div class="y x">',
    "</div>",
    "<ul>",
    "</ul>",
    "<li>",
    "</li>",
    "<p>",
    "<td>",
    "<table>",
    "</table>",
]
MARKUP += ["<!--", "-->", "<i x='>'>", "<div\xa0class=x>", "é", "a", "12", "<b>", "</b>", "<script>", "</script>"]
MARKUP += ['<script>x = {"a": "<b>1\\u00e9</b>", "b": [{"t": "x", "a": 12}, {"a": ["b", null]}]};</script>']
TABLE = ["<tr>"] * 3 + ["<td>a", "<th>b</th>", "<td>12", "<td><b>a</b> é", "<td>"] * 2 + ["</tr>", "<tbody>", "<table>"]
TABLE += ["</table>", "<td colspan=2>b", "<td rowspan='2'>12", "<!--<td>-->", "<td><span>b"]


def pages(words, start="", end=""):
    # Long pages go to other engines than short ones.
    drawn = st.tuples(st.lists(st.sampled_from(words), max_size=25).map("".join), st.sampled_from([0, 450]))
    return drawn.map(lambda own: start + own[0] + end + "-" * own[1] + own[0])


def agrees(nodes, page):
    wrapper = Wrapper((Data("record", nodes),))
    try:
        record = wrapper.schema.record
    except WrapperError:
        assume(False)
    expected = plain_reading.records(nodes, page, record)
    careful = wrapper.run(page, spans=True)
    assume(not any("ran too long" in problem for problem in careful.problems))
    assert careful.records == expected
    assert wrapper.run(page).records == expected
    assert wrapper.run(page).problems == careful.problems
    if page.strip():
        assert wrapper.run(page.encode("utf-8-sig")).records == expected
    assert all(0 <= edge <= len(page) for _, edge in leaves(careful.spans))
    assert Wrapper.parse(wrapper.to_patml()) == wrapper


@seeded
@given(some(trees(regexes)), pages(TEXT))
def test_expressions_equal_a_plain_reading(nodes, page):
    agrees(nodes, page)


@seeded
@given(some(trees(st.one_of(elements, elements, paths, regexes))), pages(MARKUP))
def test_elements_and_json_equal_a_plain_reading(nodes, page):
    agrees(nodes, page)


@seeded
@given(lines, pages(TABLE, "<table>", "</table>") | pages(TABLE[:13], "<table><tr><td>a<td>b<tr>", "</table>"))
def test_tables_equal_a_plain_reading(nodes, page):
    agrees((nodes,), page)


def joined(parts, most=3):
    return st.lists(parts, min_size=1, max_size=most).map("".join)


def around(start, inner, end, may_stay_open=False):
    ends = st.sampled_from([end, ""] if may_stay_open else [end])
    return st.builds(lambda content, close: start + content + close, inner, ends)


def valid_markup(inner):
    row = around("<tr>", joined(around("<td>", inner, "</td>", True), 2), "</tr>", True)
    return joined(
        st.one_of(
            around("<div>", inner, "</div>"),
            around("<div class='x' title='a>b'>", inner, "</div>"),
            around("<ul>", joined(around("<li>", inner, "</li>", True)), "</ul>"),
            around("<dl>", joined(around("<dt>t<dd>", inner, "</dd>", True), 2), "</dl>"),
            around("<table>", joined(row, 2), "</table>"),
            around("<div>", joined(around("<p>", st.just("p <b>b</b>"), "</p>", True)), "</div>"),
            inner,
        )
    )


leaves_of_markup = st.sampled_from(["x", "y ", "<!-- <li>no</div> -->", "<script>'</div><td>'</script>", "<br>"])


@pytest.mark.parametrize("selector", ["div", "div.x", "li", "dd", "td", "tr", "p"])
@settings(seeded, max_examples=EXAMPLES // 6)
@given(st.recursive(leaves_of_markup, valid_markup, max_leaves=12))
def test_an_element_ends_where_a_browser_ends_it(selector, markup):
    tree = turbohtml.parse(f"<!DOCTYPE html><body>{markup}")
    inner = tree.select(f"{selector} {selector}")
    outermost = [one for one in tree.select(selector) if one not in inner]
    texts = ["".join(one.text.replace("'</div><td>'", "").split()) for one in outermost]
    wrapper = Wrapper((Pattern((Expression(selector, Unit.ELEMENT),), (Data("text"),)),))
    found = ["".join(one["text"].split()) for one in wrapper.run(markup).records]
    assert found == list(filter(None, texts))
