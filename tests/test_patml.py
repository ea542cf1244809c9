import pytest
from conftest import data, patml, pattern

import induce
from induce.errors import OutputError, WrapperError

NAME = pattern("<b>(.*?)</b>", data("name"))


def found(body, source):
    return patml(body).run(source).records


@pytest.mark.parametrize(
    ("body", "source", "records"),
    [
        (data("r", NAME), "<B>A</B><b>B</b>", [{"name": "A"}]),
        (data("r", NAME), "<p>nothing</p>", []),
        (data("r", pattern("<b>(.*?)</b>", data("name"), "all")), "<b>A</b>", [{"name": ["A"]}]),
        (pattern("<li>(.*?)</li>", data("r", NAME), "all"), "<li><b>A</b></li><li></li>" * 2, [{"name": "A"}] * 2),
        (data("r", data("n", pattern(r"\d+", take="all"))), "1 and 22", [{"n": "1 22"}]),
        (data("r", pattern("a(.*)", pattern("^b(?<!ab)(.)$", data("x")))), "abc", [{"x": "c"}]),
        (data("r", pattern("(?-i)B(.)", data("x"))), "b1B2", [{"x": "2"}]),
        (data("r", f"<choice>{NAME}{pattern('<i>(.*)', data('other'))}</choice>"), "<b> </b><i>x", [{"other": "x"}]),
        (
            data("r", f"<pattern take='first'><regex>x(.)</regex><regex>y(.)</regex>{data('v')}</pattern>"),
            "y1x2",
            [{"v": "2"}],
        ),
        (
            data("r", pattern('href="(.*?)"', data("link", attributes='attribute="true"'))),
            '<a href="?id=1&copy=2&amp;x">',
            [{"link": "?id=1&copy=2&x"}],
        ),
    ],
)
def test_semantics(body, source, records):
    assert found(body, source) == records


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Wal<b>ker</b>", "Walker"),
        ("a<br>b<p>c</p>d", "a b c d"),
        ("a<!-- <b>x</b> -->b<script>1<2</script><style>p{}</style>", "ab"),
        (" &Eacute;&nbsp;\r\n &#233; &lt;b&gt;", "É é <b>"),
        ('<a title="1>2">x</a> 1 < 2', "x 1 < 2"),
    ],
)
def test_a_value_reads_as_on_screen(source, text):
    assert found(data("r", data("v")), source) == [{"v": text}]


def test_two_lists_join_on_a_key():
    def listed(tag, field):
        fields = pattern(r"^\w", data("spouse")) + pattern(":(.*)", data(field))
        return pattern(f"<{tag}>(.*?)</{tag}>", data("marriages", fields, 'key="spouse"'), "all")

    records = found(data("r", listed("p", "child") + listed("i", "date")), "<p>A:x</p><p>B:y</p><i>B:2</i><i>C:3</i>")
    assert records[0]["marriages"] == [
        {"spouse": "A", "child": "x"},
        {"spouse": "B", "child": "y", "date": "2"},
        {"spouse": "C", "date": "3"},
    ]


def test_spans_point_into_the_source():
    source = "é<b> <i>A&amp;B</i> </b>"
    start, end = patml(data("r", NAME)).run(source, spans=True).spans[0]["name"]
    assert source[start:end] == "A&amp;B"


def test_a_runaway_expression_is_named_and_the_run_goes_on():
    wrapper = patml(data("r", "\n" + pattern("^(a|aa)+$", data("slow")) + NAME))
    extraction = wrapper.run("a" * 80 + "!<b>A</b>!!.")
    assert extraction.records == [{"name": "A"}]
    assert ["test.patml, line 2" in problem for problem in extraction.problems] == [True]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (data("r", "\n" + pattern("(", data("x"))), "line 2: the expression"),
        (data("r", pattern(r"a\Kb", data("x"))), "outside PatML's dialect"),
        ("\n\n<data name='r'>", "line 3"),
        ("<dta name='r'/>", "not expected"),
        (pattern("x"), "no <data>"),
        (data("a") + data("b"), "second kind of record"),
        (data("r", "<choice>" * 70 + data("x") + "</choice>" * 70), "deep"),
    ],
)
def test_errors_name_file_and_line(body, message):
    with pytest.raises(WrapperError, match=message) as error:
        patml(body)
    assert "test.patml" in str(error.value)


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    text = f'<!DOCTYPE patml [<!ENTITY e SYSTEM "file://{tmp_path}/secret">]><patml version="1">&e;</patml>'
    with pytest.raises(WrapperError, match="DOCTYPE"):
        induce.Wrapper.parse(text)


def test_a_later_version_asks_for_an_upgrade():
    with pytest.raises(WrapperError, match="Upgrade"):
        induce.Wrapper.parse('<patml version="3"/>')


def test_comments_survive_reading_and_writing():
    text = patml(f"<!-- one -->{data('r', f'<!-- two -->{NAME}<!-- three -->')}").to_patml()
    assert [word in text for word in ("one", "two", "three")] == [True] * 3
    assert induce.Wrapper.parse(text).to_patml() == text


def test_an_edited_file_is_not_overwritten(demo_wrapper, wrapper_file):
    other = patml(data("r", NAME))
    other.save(wrapper_file)
    with pytest.raises(OutputError, match="by hand"):
        demo_wrapper.save(wrapper_file)
    assert induce.load(wrapper_file) == other
