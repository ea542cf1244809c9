"""The tuned runtime against a plain reading of docs/patml.md, on generated trees and pages."""

import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from induce.errors import WrapperError
from induce.pages.text import visible_text
from induce.patml import Choice, Data, Expression, Pattern, Wrapper
from induce.records import leaves


def plain(nodes, text, group):
    """What some nodes return: texts, or (data node, content) pairs."""
    if not nodes:
        return [value] if (value := visible_text(text)) else []
    returned = []
    for node in nodes:
        if isinstance(node, Data):
            own = group.at((node.name,))
            inner = plain(node.children, text, own)
            returned += [(node, element(inner, own))] if inner else []
        elif isinstance(node, Choice):
            returned += next(filter(None, (plain([child], text, group) for child in node.children)), [])
        else:
            found = (list(regex.finditer(one.text, text, regex.I | regex.S)) for one in node.alternatives)
            for match in next(filter(None, found), [])[: 1 if node.first else None]:
                part = match[min(1, match.re.groups)]
                returned += plain(node.children, part, group) if part else []
    return returned


def element(returned, field):
    if not field.children:
        return " ".join(returned)
    content = {}
    for node, value in returned:
        content = combined(content, {node.name: [value] if field.at((node.name,)).repeats else value})
    return content


def combined(one, other):
    if isinstance(one, dict):
        return other | {name: combined(value, other[name]) if name in other else value for name, value in one.items()}
    return one + other if isinstance(one, list) else one


ATOMS = (
    r"<b> </b> <i\b[^>]*> a B é \d+ \s* [^<]* [^<]+ .*? .* \w+ \b (?:a|<b>) (?=<) (?<=>) (?:</i>|$) a? (?>.*?<b>){2}"
)
fragments = st.lists(st.sampled_from([*ATOMS.split(), r"(?:\s|<[^>]*>)*+"]), max_size=2).map("".join)
bodies = st.sampled_from(["(.*?)", "(.*)", "([^<]+)", "(a)?", "."])
expressions = st.one_of(
    st.tuples(st.sampled_from(["", "^", "<b>", "a|"]), fragments, bodies, fragments).map("".join),
    fragments.map(lambda mark: f"^(?=.*?(?:<i|a{mark})).*"),
)


def narrowing(children):
    alternatives = st.lists(expressions.map(Expression), min_size=1, max_size=2).map(tuple)
    return st.builds(Pattern, alternatives, children, st.booleans())


def some(nodes):
    return st.lists(nodes, min_size=1, max_size=2).map(tuple)


values = st.builds(
    lambda name, children: Data(name, children, repeats=name == "list"),
    st.sampled_from(["one", "two", "list"]),
    st.just(()) | some(narrowing(st.just(()))),
)
trees = st.recursive(
    values,
    lambda inner: (
        narrowing(some(inner))
        | st.builds(Choice, some(inner))
        | st.builds(
            lambda name, children: Data(name, children, name == "rows"), st.sampled_from(["g", "rows"]), some(inner)
        )
    ),
    max_leaves=4,
)
words = st.sampled_from(["<b>", "</b>", "<I x=1>", "</i>", "a", "A", "b", "É", "12", " ", "\n", "&amp;", "<br>", "語"])
# Long pages go to other engines than short ones.
pages = st.tuples(st.lists(words, max_size=25).map("".join), st.sampled_from([0, 450])).map(
    lambda drawn: drawn[0] + "-" * drawn[1] + drawn[0]
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(some(trees), pages)
def test_the_runtime_equals_a_plain_reading(nodes, page):
    wrapper = Wrapper((Data("record", nodes),))
    try:
        record = wrapper.schema.record
    except WrapperError:
        assume(False)
    returned = plain(nodes, page, record)
    expected = [element(returned, record)] if returned else []
    careful = wrapper.run(page, spans=True)
    assume(not careful.problems)
    assert wrapper.run(page).records == expected
    if page.strip():
        assert wrapper.run(page.encode("utf-8-sig")).records == expected
    assert careful.records == expected
    assert all(0 <= edge <= len(page) for _, edge in leaves(careful.spans))
    assert Wrapper.parse(wrapper.to_patml()) == wrapper
