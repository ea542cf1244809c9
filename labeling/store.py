"""The local copy of a project's labels, an ordinary examples file."""

from pathlib import Path

from induce.examples.reading import Example, read_examples
from induce.files import write_text
from induce.pages.sources.directory import Directory


def merge_and_save(path: Path, directory: Directory, annotated: list[Example], withdrawn: set[str]) -> list[Example]:
    """Bring the file up to date with the server, and return all of its examples.

    A line is replaced only by a newer annotation than the one it came from, so edits to the file last. `withdrawn`
    names the pages whose annotations were deleted on the server.
    """
    before = read_examples(path, directory) if path.exists() else []
    kept = {example.page: example for example in before if not (example.stamp and example.page in withdrawn)}
    for example in annotated:
        if example.page not in kept or kept[example.page].stamp != example.stamp:
            kept[example.page] = example
    lines = [example.to_json() for example in kept.values()]
    if lines != [example.to_json() for example in before]:
        write_text(path, "".join(f"{line}\n" for line in lines))
    return list(kept.values())
