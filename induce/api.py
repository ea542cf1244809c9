"""The verbs of the library. The command line calls the same ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from induce.errors import ExampleError
from induce.learning.checking import check_labels, pair_with_pages
from induce.learning.conforming import conform, infer_schema
from induce.learning.examples import Example, Examples, read_examples
from induce.learning.learner import learn_rules
from induce.learning.study import Settings
from induce.pages import Page, Pages, find_pages, read_pages
from induce.patml import Wrapper
from induce.patml_export import export
from induce.schema import Schema, load_schema


def learn(pages, examples, schema=None, settings=None):
    sources = list(find_pages(pages))
    given = read_examples(examples, schema)
    schema = schema or infer_schema(given)
    pairs = [(p, check_labels(p, conform(e, schema), print)) for p, e in pair_with_pages(given, sources)]
    names = {p.name for p, _ in pairs}
    rules = learn_rules(pairs, list(read_pages([s for s in sources if s.name not in names], print)), schema, settings)
    return Wrapper(export(rules.tree, rules.site, schema.record))
