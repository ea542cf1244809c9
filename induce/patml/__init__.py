"""PatML, the language of wrappers, and its standard runtime. Nothing here knows of learning."""

from induce.patml.nodes import Choice, Data, Node, Pattern, Regex
from induce.patml.records import Record
from induce.patml.runtime import Extraction
from induce.patml.wrapper import Wrapper

__all__ = ["Choice", "Data", "Extraction", "Node", "Pattern", "Record", "Regex", "Wrapper"]
