"""Keeping the labels file in step with a project's annotations."""

from collections.abc import Iterator
from dataclasses import replace

from induce.examples.labels import Example, Label

_IN_PROJECT = " in "


def stamp_of(updated: object, project: str) -> str:
    """A line names its annotation's project, so that only a deletion there can take the line away."""
    return f"{updated}{_IN_PROJECT}{project}"


def merged(labels: list[Label], annotated: list[Example], standing: set[str], project: str) -> list[Label]:
    """The file's labels, brought up to date. `standing` names the pages that have an annotation, readable or not.

    A line gives way only to a newer annotation than the one it came from, so edits to the file last.
    """
    new = {example.page: example for example in annotated}

    def kept() -> Iterator[Label]:
        copied = set()
        for label in labels:
            if not (isinstance(label, Example) and label.stamp):
                yield label
            elif label.page not in new:
                if label.page in standing or not label.stamp.endswith(stamp_of("", project)):
                    yield label
            # While a typo hides a line, its annotation is copied again. The line that was edited comes first.
            elif _time(label) == _time(new[label.page]) and label.page not in copied:
                copied.add(label.page)
                yield replace(label, stamp=new[label.page].stamp)
        yield from (example for example in annotated if example.page not in copied)

    return list(kept())


def _time(example: Example) -> str:
    return str(example.stamp).partition(_IN_PROJECT)[0]
