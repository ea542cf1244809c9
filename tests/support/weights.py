"""Weights for a model whose tensors' names and shapes are known, so that no weights need to be kept."""

import json
import math
from pathlib import Path
from random import Random
from typing import Any

import numpy
from safetensors.numpy import load_file, save_file

WEIGHTS = "model.safetensors"
LAYOUT = "tensors.json"


def layout_of(weights: Path) -> dict[str, Any]:
    return {name: [one.dtype.name, one.shape] for name, one in sorted(load_file(weights).items())}


def write_weights(layout: Path, weights: Path, prefix: str = "") -> None:
    """With a prefix, only the tensors under it are written, without it."""
    tensors = {
        name.removeprefix(prefix): _drawn(name, shape).astype(kind)
        for name, (kind, shape) in json.loads(layout.read_text("utf-8")).items()
        if name.startswith(prefix)
    }
    save_file(tensors, weights, {"format": "pt"})


def _drawn(name: str, shape: list[int]) -> Any:
    # `random()` is the one generator that Python promises to keep, and each release's records depend on these numbers.
    draw = Random(name)
    numbers = numpy.array([2 * draw.random() - 1 for _ in range(math.prod(shape))]).reshape(shape)
    if len(shape) > 1:
        return numbers * 3 / math.sqrt(shape[-1])
    return numbers / 10 + name.endswith("weight")
