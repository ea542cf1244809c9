"""PatML's units, each as docs/patml.md describes it."""

import pytest

import induce
from induce.errors import WrapperError


def wrapper_of(body, version=2):
    return induce.Wrapper.parse(f'<patml version="{version}">{body}</patml>')


def values(units, source, data='<data name="v"/>', take="all"):
    wrapper = wrapper_of(f'<pattern take="{take}">{units}{data}</pattern>')
    found = wrapper.run(source)
    assert wrapper.run(source, spans=True).records == found.records
    return [record["v"] for record in found.records]


@pytest.mark.parametrize(
    ("selector", "source", "wanted"),
    [
        ("div.a", '<div class="b a">1<div>2</div>3</div>4<div class="ab">5</div>', ["1 2 3"]),
        ("li", "<ul><li>1<ul><li>2</ul><li>3</ul>4", ["1 2", "3"]),
        ("p", "<div><p>1<p>2</div>3", ["1", "2"]),
        ("b", "<!-- <b>1</b> --><template><b>2</b></template><script>'<b>3</b>'</script><b>4</b>", ["4"]),
        ("a[href=/p/*]", "<a href='/q/1'>1</a><a title='>' href=/p/2>2</a>", ["2"]),
        ("li:not(.ad)", '<li>1<li class="ad">2<li>3', ["1", "3"]),
        ("tr td:nth(2)", "<table><tr><td>1<td>2<tr><td>3<td>4</table>", ["2", "4"]),
        ("i:last", "<i>1</i><i>2</i>", ["2"]),
        ("div#x_* img@src", '<img src="1"><div id="x_9"><img alt=""><img data-src="2" src="3"></div>', ["3"]),
    ],
)
def test_elements(selector, source, wanted):
    assert values(f"<element>{selector}</element>", source) == wanted


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("shop.name", ["Wold & Sons"]),
        ("shop.teas.price", ["12.50", "3"]),
        ("shop.teas[1].price", ["3"]),
        ("[kind=green].price", ["12.50"]),
        ("..price", ["12.50", "3"]),
        ("shop.teas..title|text", ["Steep it.", "Pour", "Slowly."]),
        ('"a.b"', ["1"]),
        ("shop.none", []),
    ],
)
def test_json(path, wanted):
    source = """<script>window.state = {"a.b": 1, "shop": {"name": "Wold \\u0026 <b>Sons</b>", "none": null, "teas": [
        {"kind": "green", "price": 12.50, "text": "Steep it.", "title": "Steep..."},
        {"price": 3, "text": "Slowly.", "title": "Pour"}]}}; start();</script>"""
    assert values(f"<json>{path}</json>", source) == wanted


@pytest.mark.parametrize(
    ("lines", "rows", "wanted"),
    [
        (
            "row",
            "<tr><td colspan=2>Title<tr><td>Name<td>Age<tr><td>A<td>1<tr><td>Name<td>Age<tr><td>B<td>2",
            ["1", "2"],
        ),
        ("row", "<tr><td>Age in years<td>Name<tr><td rowspan=2>7<td>A<tr><td>B", ["7", "7"]),
        ("row", "<tr><td>Name<td>Age<tr><td><table><tr><td>A<td>9</table><td>1", ["1"]),
        ("row", "<tr><td>Names<td>Age<tr><td>A<td>1", []),
        ("column", "<tr><td>Name<td>A<td>B<tr><td>Age<td>1<td>2", ["1", "2"]),
    ],
)
def test_tables(lines, rows, wanted):
    cell = '<pattern take="first"><cell>Age|Age in years</cell><data name="v"/></pattern>'
    assert values(f"<{lines}>Name</{lines}>", f"<table>{rows}</table>", cell) == wanted


def test_a_carried_value_reaches_the_records_after_it():
    carried = '<pattern take="carry"><element>h2</element><data name="v"/></pattern>'
    assert values("<element>p</element>", "<p>0<h2>A</h2><p>1<p>2<h2>B</h2><p>3", carried) == ["A", "A", "B"]


def test_an_exception_drops_a_part_before_the_first_is_taken():
    assert values("<element>p</element><except>^Ad</except>", "<p>Advert<p>1<p>2", take="first") == ["1"]


@pytest.mark.parametrize(
    ("attributes", "text", "wanted"),
    [
        ('type="number"', "$1,234.50", "1234.50"),
        ('type="number"', "Rs. 1,23,456", "123456"),
        ('type="number"', "-.5 °C", "-0.5"),
        ('type="number"', "३४ m²", "34"),
        ('type="number" format=","', "1 234,5 €", "1234.5"),
        ('type="number"', "12,50", None),
        ('type="number"', "1½ cups", None),
        ('type="number"', "2 of 3", None),
        ('type="date"', "4. März 1821", "1821-03-04"),
        ('type="date"', "2025-07-01T09:30:00Z", "2025-07-01"),
        ('type="date" format="dmy"', "01/07/2025", "2025-07-01"),
        ('type="date" format="mdy"', "13/07/2025", None),
        ('type="date"', "01/07/2025", None),
        ('type="date"', "до 1821", None),
        ('type="address"', "../a?b=1", None),
    ],
)
def test_a_typed_value_is_read_or_else_kept_and_reported(attributes, text, wanted):
    found = wrapper_of(f'<data name="r"><data name="v" {attributes}/><data name="own"/></data>').run(text)
    assert found.records == [{"v": wanted or text, "own": text}]
    assert [text in problem for problem in found.problems] == ([] if wanted else [True])


@pytest.mark.parametrize(
    ("name", "head", "wanted"),
    [
        ("https://a.test/x/y", "", "https://a.test/x/z"),
        ("https://a.test/x/y", '<base href="/w/">', "https://a.test/w/z"),
        ("saved.html", '<link rel="canonical" href="https://b.test/x/y">', "https://b.test/x/z"),
    ],
)
def test_an_address_is_made_absolute(name, head, wanted):
    page = induce.Page(name, f'{head}<a href="z">z</a>')
    assert values("<element>a@href</element>", page, '<data name="v" attribute="true" type="address"/>') == [wanted]


@pytest.mark.parametrize(
    ("expression", "text", "wanted"),
    [
        (r"^(\w+)", "किताब घर", ["किताब"]),
        (r"^(\w+)", "தமிழ் நாடு", ["தமிழ்"]),
        (r"^(\w+)", "m² each", ["m"]),
        (r"il (\d)", "İL 1 IL 2", ["2"]),
        (r"(?:^|\W)İl (\d)", "il 1 İL 2", ["2"]),
    ],
)
@pytest.mark.parametrize("padding", [0, 5000])
def test_words_and_case_mean_one_thing(expression, text, wanted, padding):
    assert values(f"<regex>{expression}</regex>", text + " " * padding) == wanted


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<pattern><element>ul > li</element><data name="v"/></pattern>', "not of the form tag.class"),
        ('<pattern><json>a[</json><data name="v"/></pattern>', "no step of a path"),
        ('<pattern><cell>Age</cell><data name="v"/></pattern>', "needs a row or a column"),
        ('<data name="r" type="number"><data name="v"/></data>', "only a value has a type"),
        ('<data name="v" type="date" format="ymd"/>', "Use 'dmy' or 'mdy'"),
    ],
)
def test_a_bad_unit_is_refused_with_its_line(body, message):
    with pytest.raises(WrapperError, match=f"line 1: .*{message}"):
        wrapper_of(body)


def test_a_file_is_version_2_only_if_it_needs_to_be():
    assert 'version="1">' in wrapper_of('<pattern><regex>a</regex><data name="v"/></pattern>').to_patml()
    assert 'version="2">' in wrapper_of('<data name="v" type="date"/>').to_patml()
