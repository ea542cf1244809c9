"""Errors, named for what the caller has to mend. Each message names the file and the next step."""


class InduceError(Exception):
    """Base of every error that bad input causes."""


class PageError(InduceError):
    """A page cannot be found or read."""


class SchemaError(InduceError):
    """A schema is missing or is not one that induce can use."""


class ExampleError(InduceError):
    """The labels are malformed or disagree with their pages or schema."""


class WrapperError(InduceError):
    """A PatML file is missing or malformed."""


class ModelError(InduceError):
    """A trained model is missing, damaged or for another schema."""


class DatabaseError(InduceError):
    """A search index is missing, damaged or for another schema."""


class QueryError(InduceError):
    """A condition is malformed or names no field."""


class OutputError(InduceError):
    """A result cannot be written."""


class ServiceError(InduceError):
    """Something outside induce is missing or does not answer: an extra, a server or a model."""
