"""GEDCOM 5.5.1. docs/genealogy.md says what becomes of each field.

`writing` is imported only when it is needed, since its expressions would slow the start of every command.
"""

from induce.errors import OutputError
from induce.output.gedcom.fields import meaning
from induce.schema import Field

# A product may have a name, a gender and a family too.
_ONLY_OF_PEOPLE = {"surname", "given", "father", "mother", "spouse", "BIRT", "CHR", "BAPM", "DEAT", "BURI", "OCCU"}


def is_people(record: Field) -> bool:
    topics = {meaning(member.name)[0] for member in record.children}
    is_marked = record.name == "person" or any(member.name.lower().startswith("marri") for member in record.children)
    return bool(topics & {"name", "given", "surname"} and (is_marked or topics & _ONLY_OF_PEOPLE))


def require_people(record: Field) -> None:
    if not is_people(record):
        raise OutputError("GEDCOM needs the fields of the genealogy schema, and these are others. Use --format csv.")
