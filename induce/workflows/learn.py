"""The verbs that reach across packages."""

from induce.errors import ExampleError
from induce.examples.reading import Examples
from induce.examples.training_set import gather
from induce.files import StrPath
from induce.pages import Pages
from induce.patml import Wrapper
from induce.reporting import Reporter
from induce.workflows.from_examples import learn_from_examples
from induce.workflows.from_model import teacher_for


def learn(
    pages: Pages,
    examples: Examples | None = None,
    *,
    model: StrPath | None = None,
    schema: StrPath | None = None,
    reporter: Reporter | None = None,
) -> Wrapper:
    """Learn a wrapper from a few examples, or from a trained model. Fields that it cannot learn are reported."""
    reporter = reporter or Reporter()
    if examples is not None and model is None:
        return learn_from_examples(gather(pages, examples, schema, reporter), reporter).wrapper
    if model is not None and examples is None:
        return teacher_for(pages, model, schema, reporter)(None).wrapper
    raise ExampleError("Give either examples or a model to learn from.")
