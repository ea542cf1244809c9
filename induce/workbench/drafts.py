"""The work that the browser holds until it is saved, which each request brings along."""

from dataclasses import replace

from pydantic import BaseModel

from induce.errors import WrapperError
from induce.examples.labels import Correction
from induce.files import parse_xml
from induce.pages import Span
from induce.patml import Wrapper
from induce.patml.editing.grafting import Nodes
from induce.patml.editing.unfinished import finished
from induce.patml.profile import Profile, profile_lines, read_profile
from induce.records import Located
from induce.workbench import running
from induce.workbench.trees import Branch, SchemaBranch, to_nodes
from induce.workflows.renaming import Renaming


class Mark(BaseModel):
    """A correction."""

    page: str
    field: str
    value: str
    span: Span
    is_wrong: bool = False
    row: Span | None = None

    @classmethod
    def of(cls, one: Correction) -> "Mark":
        return cls.model_validate({**vars(one), "span": one.span})

    def correction(self) -> Correction:
        return Correction(self.page, self.field, Located(self.value, self.span), self.is_wrong, self.row)


class Texts(BaseModel):
    """The files as they were when the work began, from which each side's changes are told."""

    wrapper: str = ""
    fields: str = ""


class Draft(BaseModel):
    nodes: list[Branch] = []
    record: SchemaBranch | None = None
    profile: str = ""
    """As PatML. It tells the learner's rules from those that were typed."""
    corrections: list[Mark] = []
    renamings: list[Renaming] = []
    opened: Texts = Texts()

    @property
    def tree(self) -> Nodes:
        return to_nodes(self.nodes)

    def wrapper(self) -> Wrapper | None:
        """The rules that are finished, if there are any."""
        if not (nodes := finished(self.tree)):
            return None
        try:
            wrapper = running.checked(nodes)
        except WrapperError as error:
            raise WrapperError(f"The tree has an error: {running.placed(str(error))[1]}") from None
        root = parse_xml(f"<patml>{self.profile}</patml>", "The draft", WrapperError)
        return replace(wrapper, profile=read_profile(root))


def profile_text(profile: Profile | None) -> str:
    return "\n".join(profile_lines(profile)) if profile else ""
