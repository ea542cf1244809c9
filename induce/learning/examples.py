"""Where plug-ins of the group "induce.example_formats" that were written for release a9957ca find `Example`."""

from induce.examples.labels import Example

__all__ = ["Example"]
