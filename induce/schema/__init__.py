"""A domain's schema: a tree of fields, read from simplified XML Schema."""

from induce.schema.model import Field, FieldPath, Frame, Schema, Type, dotted, plain_name
from induce.schema.xsd import BUILT_IN, load_schema, to_xsd

__all__ = ["BUILT_IN", "Field", "FieldPath", "Frame", "Schema", "Type", "dotted", "load_schema", "plain_name", "to_xsd"]
