"""JSON Lines: a line for each page, in the format of an examples file."""

import json
from typing import Any

from induce.output.links import by_text
from induce.patml import Extraction


def line(extraction: Extraction) -> str:
    content: dict[str, Any] = {"page": extraction.page, "records": extraction.records}
    if extraction.spans is not None:
        content["spans"] = extraction.spans
    for key in ("model", "engine", "problems", "doubts", "address", "title"):
        if value := getattr(extraction, key):
            content[key] = value
    if extraction.links and (links := by_text(extraction.records, extraction.links)):
        content["links"] = links
    return json.dumps(content, ensure_ascii=False) + "\n"
