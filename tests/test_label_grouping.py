"""How marks become records, when some were predicted and others are added by hand."""

import pytest

from induce.pages import Page
from induce.pages.display import display_copy
from induce.pages.document import Document
from induce.records import Located, map_values
from induce.schema.listed import schema_of_fields
from labeling.grouping import to_records
from labeling.predictions import region, to_results
from labeling.prepared import prepared_offsets
from labeling.regions import read_annotation

SCHEMA = schema_of_fields("name,born,died,marriages[].spouse,marriages[].date,marriages[].children[]")
DATE, SPOUSE = "marriages.date", "marriages.spouse"


def grouped(source, predicted, added=(), relations=()):
    """A value stands where its text first does. A relation joins an added mark to a predicted one, by their numbers."""

    def span(text):
        return source.index(text), source.index(text) + len(text)

    page, offsets = Page("page.html", source), prepared_offsets(display_copy(source), source)
    results = to_results(map_values(predicted, lambda text: Located(text, span(text))), SCHEMA, Document(page), offsets)
    links = [{"from_id": f"hand{own}", "to_id": results[other]["id"]} for own, other in relations]
    results += [region(f"hand{at}", label, offsets.to_global(span(text))) for at, (label, text) in enumerate(added)]
    return to_records(read_annotation(results + links, page, [offsets], "task 1"), SCHEMA)


def married(*marriages):
    return [{"marriages": list(marriages)}]


ANN, BEA = {"spouse": "Ann"}, {"spouse": "Bea"}


BEFORE = "<p>1850 Ann<br>1860 Bea</p>"
EVENTS = "<ul><li>Ann<li>Bea</ul><ol><li>1860: wed Bea<li>1850: wed Ann</ol>"
COLUMNS = "<table><tr><th>Ann<th>Bea<tr><td>1850<td>1860</table>"


@pytest.mark.parametrize(
    ("source", "years"),
    [
        pytest.param(BEFORE, ["1850", "1860"], id="before each spouse"),
        pytest.param(BEFORE, ["1860"], id="before the second spouse"),
        pytest.param("<h3>Ann</h3><p>1850</p><h3>Bea</h3><p>1860</p>", ["1850"], id="under a heading"),
        pytest.param(EVENTS, ["1850", "1860"], id="both among the events"),
        pytest.param(EVENTS, ["1850"], id="one among the events"),
        pytest.param(COLUMNS, ["1850", "1860"], id="in columns"),
        pytest.param("<p>Ann</p><p>Bea</p><p>1850</p><p>1860</p>", ["1850", "1860"], id="in a run"),
    ],
)
def test_added_dates_go_to_their_spouses(source, years):
    dated = [one | ({"date": year} if year in years else {}) for one, year in ((ANN, "1850"), (BEA, "1860"))]
    assert grouped(source, married(ANN, BEA), [(DATE, year) for year in years]) == (married(*dated), [])


@pytest.mark.parametrize("source", [COLUMNS, "<p>Ann</p><p>Bea</p><p>1850, with Ann</p>"])
def test_a_date_that_only_its_order_places_is_warned_of(source):
    (warning,) = grouped(source, married(ANN, BEA), [(DATE, "1850")]).warnings
    assert "Only its order says where the 'marriages.date' '1850' belongs" in warning


def test_dates_go_to_spouses_whose_children_stand_elsewhere():
    source = "<ul><li>Tom<li>Sam</ul><p>1850 Ann</p><p>1860 Bea</p>"
    first, second = ANN | {"children": ["Tom"]}, BEA | {"children": ["Sam"]}
    records, _ = grouped(source, married(first, second), [(DATE, "1850"), (DATE, "1860")])
    assert records == married(first | {"date": "1850"}, second | {"date": "1860"})


def test_an_accepted_prediction_keeps_its_grouping_and_says_where_the_page_differs():
    predicted = married(ANN | {"children": ["Tom"]}, {"children": ["Sam"]})
    records, warnings = grouped("<p>Ann: Tom, Sam</p>", predicted)
    assert records == predicted and "group the 'marriages.children' 'Sam' differently" in warnings[0]


def test_a_spouse_that_the_prediction_missed_takes_her_children():
    source = "<p>Ann: Tom</p><p>Bea: Sam</p><p>Cat</p>"
    predicted = married(ANN | {"children": ["Tom", "Sam"]}, {"spouse": "Cat"})
    records, _ = grouped(source, predicted, [(SPOUSE, "Bea")])
    assert records == married(ANN | {"children": ["Tom"]}, BEA | {"children": ["Sam"]}, {"spouse": "Cat"})


def test_a_box_or_a_relation_outranks_the_prediction_and_the_page():
    source = "<p>Ann 1850</p><p>Bea: Sam</p>"
    predicted = married(ANN | {"children": ["Sam"]}, BEA)
    records, _ = grouped(source, predicted, [(DATE, "1850"), ("marriages", "Bea: Sam")], [(0, 2)])
    assert records == married(ANN, BEA | {"date": "1850", "children": ["Sam"]})


ABOUT_ADA = [{"name": "Ada", "born": "1815", "died": "1852"}]


@pytest.mark.parametrize(
    ("predicted", "added", "warning"),
    [
        (ABOUT_ADA, [("died", "1853")], "'died' takes one value and has both '1852' and '1853', which makes 2 records"),
        (ABOUT_ADA, [("died", "1853"), ("record", "Ada 1815 1852 1853")], "'1852' is kept and '1853' is not"),
        (married({"spouse": "Ada", "date": "1852"}), [(DATE, "1853")], "No 'marriages.spouse' goes with"),
    ],
    ids=["in a record", "in a box", "in a marriage"],
)
def test_a_second_value_for_a_single_field_is_warned_of(predicted, added, warning):
    assert warning in " ".join(grouped("<p>Ada 1815 1852 1853</p>", predicted, added).warnings)


def test_the_rows_of_a_list_are_no_second_values():
    added = [("name", "Ada"), ("born", "1815"), ("died", "1852"), ("name", "Bob"), ("born", "1820")]
    records, warnings = grouped("<p>Ada 1815 1852</p><p>Bob 1820</p>", [], added)
    assert (records, warnings) == ([*ABOUT_ADA, {"name": "Bob", "born": "1820"}], [])


def test_a_value_that_is_read_from_an_attribute_is_marked_in_the_text():
    assert grouped('<img alt="Ada"><h1>Ada</h1> 1815 1852', ABOUT_ADA).records == ABOUT_ADA
