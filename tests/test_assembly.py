from induce.assembly import Assembly, Mention
from induce.schema import Field, load_schema

PERSON = Assembly(load_schema("genealogy").record)


def mentions(*pairs):
    return [Mention(tuple(path.split(".")), value) for path, value in pairs]


def test_values_nest_and_a_list_item_ends_where_its_lead_comes_again():
    found = mentions(
        ("name", "Ada"),
        ("birth.date", "1821"),
        ("marriages.spouse", "Ben"),
        ("marriages.children", "Cora"),
        ("marriages.children", "Dan"),
        ("marriages.spouse", "Finn"),
        ("marriages.date", "1850"),
    )
    marriages = [{"spouse": "Ben", "children": ["Cora", "Dan"]}, {"spouse": "Finn", "date": "1850"}]
    assert PERSON.group(found) == {"name": "Ada", "birth": {"date": "1821"}, "marriages": marriages}


def test_an_item_that_is_named_again_goes_on():
    found = mentions(("name", "Ada"), ("name", "Ben"), ("name", "Ada"), ("father", "Hugh"))
    assert PERSON.items(found) == [{"name": "Ada", "father": "Hugh"}, {"name": "Ben"}]


def test_a_single_field_takes_the_pages_first_value():
    assert PERSON.group(mentions(("name", "Ada"), ("father", "Hugh"), ("father", "Ben")))["father"] == "Hugh"


def test_a_record_without_a_required_field_is_dropped():
    book = Assembly(Field("book", (Field("title", required=True), Field("price"))))
    assert book.items(mentions(("price", "3"))) == []
    assert book.items(mentions(("title", "Emma"))) == [{"title": "Emma"}]
