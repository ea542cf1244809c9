"""A model's folder: safetensors, the encoder's settings and tokenizer, the schema and a model card."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from transformers import AutoConfig, AutoModel, AutoTokenizer

from induce.errors import ModelError, OutputError, ServiceError
from induce.files import StrPath, read_text
from induce.models.classifier.decoding import Chances
from induce.models.classifier.domain import Domain
from induce.models.classifier.network import Network, best_device
from induce.models.classifier.reading import Word
from induce.models.classifier.windows import Windower
from induce.schema import Field, Frame, Schema, to_xsd

VERSION = 1
SETTINGS = "tagger.json"
_READABLE = ("README.md", "schema.xsd")

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


@dataclass
class Model:
    network: Network
    windower: Windower
    domain: Domain

    def predict(self, words: list[Word]) -> Chances:
        return self.network.predict(self.windower, words)

    @classmethod
    def untrained(cls, encoder: str, domain: Domain, seed: int) -> "Model":
        torch.manual_seed(seed)
        try:
            tokenizer = AutoTokenizer.from_pretrained(encoder)
            pretrained = AutoModel.from_pretrained(encoder, use_safetensors=True, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise ServiceError(
                f"The encoder '{encoder}' cannot be downloaded or read ({str(error).splitlines()[0][:120]})."
                " Check the name and the connection, or give its folder with --encoder."
            ) from None
        return cls(Network(pretrained, domain.fields).to(best_device()), Windower(tokenizer), domain)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        folder = Path(path)
        if not (folder / SETTINGS).is_file():
            raise ModelError(f"{folder}: is not a trained model. Give a folder that `induce train` wrote.")
        try:
            settings = json.loads(read_text(folder / SETTINGS, ModelError, 10_000_000))
            if settings["version"] != VERSION:
                raise ModelError(
                    f"{folder}: is a model of version {settings['version']}, not {VERSION}. Upgrade induce."
                )
            schema = Schema(settings["schema"], _field(settings["record"]))
            domain = Domain(schema, frozenset(settings["usual"]), settings["has_lists"], settings["heading"])
            network = Network(AutoModel.from_config(AutoConfig.from_pretrained(folder)), domain.fields)
            load_model(network, folder / "model.safetensors")
            return cls(network.to(best_device()), Windower(AutoTokenizer.from_pretrained(folder)), domain)
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"{folder}: is damaged ({str(error).splitlines()[0][:120]}). Train it again.") from None

    def save(self, folder: Path, card: str) -> None:
        draft = folder / ".draft"
        draft.mkdir(parents=True, exist_ok=True)
        save_model(self.network, str(draft / "model.safetensors"))
        self.network.encoder.config.save_pretrained(draft)
        self.windower.tokenizer.save_pretrained(draft)
        schema = self.domain.schema
        for name, text in zip(_READABLE, (card, to_xsd(schema)), strict=True):
            (draft / name).write_text(text, "utf-8")
        settings = {
            "version": VERSION,
            "schema": schema.name,
            "record": _plain(schema.record),
            "digest": _digest(draft),
        }
        settings |= {
            "usual": sorted(self.domain.usual),
            "has_lists": self.domain.has_lists,
            "heading": self.domain.heading,
        }
        (draft / SETTINGS).write_text(json.dumps(settings, indent=1), "utf-8")
        # The settings go last, so a folder that has them is whole.
        (folder / SETTINGS).unlink(missing_ok=True)
        for path in sorted(draft.iterdir(), key=lambda path: path.name == SETTINGS):
            path.replace(folder / path.name)
        shutil.rmtree(draft)


def refuse_other_folder(folder: Path) -> None:
    """Raise OutputError if writing a model there would lose someone's work."""
    if folder.is_file() or any((folder / name).exists() for name in (*_READABLE, "config.json", "model.safetensors")):
        is_ours = (folder / SETTINGS).is_file() and _digest(folder) in (folder / SETTINGS).read_text("utf-8", "replace")
        if not is_ours and not (folder / ".draft").is_dir():
            raise OutputError(f"{folder}: holds other files, or a model whose card was edited. Choose another folder.")


def _digest(folder: Path) -> str:
    texts = ((folder / name).read_bytes() for name in _READABLE if (folder / name).is_file())
    return hashlib.sha256(b"".join(texts)).hexdigest()[:16]


def _plain(field: Field) -> list[Any]:
    return [
        field.name,
        [_plain(child) for child in field.children],
        field.repeats,
        field.required,
        field.frame.keywords,
    ]


def _field(plain: list[Any]) -> Field:
    name, children, repeats, required, keywords = plain
    return Field(name, tuple(map(_field, children)), repeats, required, Frame(keywords=tuple(keywords)))
