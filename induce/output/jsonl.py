"""JSON Lines: a line for each page, in the format of an examples file."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from induce.patml import Extraction


def jsonl_lines(extractions: Iterable[Extraction]) -> Iterator[str]:
    for extraction in extractions:
        line: dict[str, Any] = {"page": extraction.page, "records": extraction.records}
        if extraction.spans is not None:
            line["spans"] = extraction.spans
        if extraction.model:
            line["model"] = extraction.model
        if extraction.problems:
            line["problems"] = extraction.problems
        yield json.dumps(line, ensure_ascii=False) + "\n"
