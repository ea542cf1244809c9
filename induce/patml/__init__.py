"""PatML, the language of wrappers, and its standard runtime. Nothing here knows of learning."""

from induce.patml.nodes import Choice, Data, Node, Pattern, Regex
from induce.patml.runtime.program import Extraction, located_records
from induce.patml.wrapper import Wrapper
from induce.records import Record

__all__ = ["Choice", "Data", "Extraction", "Node", "Pattern", "Record", "Regex", "Wrapper", "located_records"]
