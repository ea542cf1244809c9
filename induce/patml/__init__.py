"""PatML, the language of wrappers, and its standard runtime. Nothing here knows of learning."""

from induce.patml.nodes import Choice, Data, Expression, Node, Pattern, Unit
from induce.patml.runtime.program import Extraction, located_records
from induce.patml.wrapper import Wrapper
from induce.records import Record

__all__ = [
    "Choice",
    "Data",
    "Expression",
    "Extraction",
    "Node",
    "Pattern",
    "Record",
    "Unit",
    "Wrapper",
    "located_records",
]
