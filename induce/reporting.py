"""How long work tells its caller of problems and of progress."""

import warnings


class InduceWarning(UserWarning):
    """Something was skipped or could not be learned, and the work went on."""


class Reporter:
    """Turns problems into Python warnings and ignores progress. Subclass it to show them another way."""

    def problem(self, message: str) -> None:
        warnings.warn(message, InduceWarning, stacklevel=3)

    def progress(self, task: str, done: int, total: int | None) -> None:
        """`total` is None while it is unknown."""


class ProblemsOnly(Reporter):
    """Passes problems on, for a step of some larger work that shows its own progress."""

    def __init__(self, outer: Reporter) -> None:
        self.outer = outer

    def problem(self, message: str) -> None:
        self.outer.problem(message)


class Quiet(Reporter):
    """Keeps problems for its owner to read."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def problem(self, message: str) -> None:
        self.problems.append(message)
