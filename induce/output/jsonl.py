"""JSON Lines: a line for each page, in the format of an examples file."""

import json
from typing import Any

from induce.patml import Extraction


def line(extraction: Extraction) -> str:
    content: dict[str, Any] = {"page": extraction.page, "records": extraction.records}
    if extraction.spans is not None:
        content["spans"] = extraction.spans
    for key in ("model", "links", "engine", "problems", "doubts"):
        if value := getattr(extraction, key):
            content[key] = value
    return json.dumps(content, ensure_ascii=False) + "\n"
