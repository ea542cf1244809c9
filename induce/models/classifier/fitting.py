"""Fine-tuning: seeded, with early stopping, and resumable after each epoch."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import mean

import torch
from datasets import Dataset
from safetensors.torch import load_file, save_file

from induce.models.classifier.domain import Domain
from induce.models.classifier.marking import MarkedPage, MarkedSite, targets
from induce.models.classifier.network import Network
from induce.models.classifier.reading import without_markup
from induce.models.classifier.restyling import Stock, made_up_page
from induce.models.classifier.windows import Window, Windower, with_targets
from induce.reporting import Reporter
from induce.schema import FieldPath

PATIENCE = 2
REAL_WINDOWS = 100
MADE_UP_PAGES = 160
"""In each epoch."""
_BATCH = 4
_ENCODER_RATE, _HEAD_RATE = 1.2e-4, 1.5e-3


@dataclass
class Fitting:
    network: Network
    windower: Windower
    domain: Domain
    sites: list[MarkedSite]
    epochs: int
    seed: int
    checkpoints: Path
    """A folder that is named after the data and the options, so that only the same run resumes from it."""
    reporter: Reporter

    def run(self) -> list[float]:
        """Train, leave the network at its best epoch, and return each epoch's loss on the held-out pages."""
        real, held_out = self._split()
        stock = Stock(self.domain, self.sites)
        own = [value for name, value in self.network.named_parameters() if not name.startswith("encoder.")]
        pretrained = [value for value in self.network.encoder.parameters() if value.requires_grad]
        optimizer = torch.optim.AdamW([{"params": pretrained}, {"params": own}], fused=True)
        losses = self._resume(optimizer)
        while len(losses) < self.epochs and len(losses) - _best_epoch(losses) <= PATIENCE:
            draw = Random(f"{self.seed} {len(losses)}")
            torch.manual_seed(draw.getrandbits(32))
            windows = [window for site in real for window in _drawn(site, REAL_WINDOWS // len(real) + 1, draw)]
            for _ in range(MADE_UP_PAGES):
                windows += self._windows(made_up_page(stock, draw), set(self.domain.fields), draw.random() < 0.25)[:1]
            self._epoch(optimizer, _batches(windows, draw), len(losses))
            self.network.eval()
            with torch.no_grad():
                losses.append(mean(self.network.loss(batch).item() for batch in _batches(held_out, draw)))
            self._checkpoint(optimizer, losses)
        self.network.load_state_dict(load_file(self.checkpoints / f"{len(losses)}" / "best.safetensors"), strict=False)
        return losses

    def _split(self) -> tuple[list[tuple[Dataset, Dataset]], list[Window]]:
        """For each site its windows with values and without, and some windows of pages that are held out."""
        real, held_out = [], []
        for done, site in enumerate(self.sites):
            self.reporter.progress("Reading sites", done, len(self.sites))
            fields = site.fields
            pages = [self._windows(page, fields, at % 2 == 1) for at, page in enumerate(site.pages)]
            count = min(4, len(pages) // 8)
            held_out += [one for page in pages[:count] or pages[:1] for one in page if max(one["tags"]) > 0][:4]
            windows = [window for page in pages[count:] for window in page]
            filled, empty = ([one for one in windows if (max(one["tags"]) > 0) == has] for has in (True, False))
            real.append((Dataset.from_list(filled), Dataset.from_list(empty[:: len(empty) // 500 + 1])))
        return real, held_out

    def _windows(self, page: MarkedPage, labelled: set[FieldPath], is_bare: bool) -> list[Window]:
        """A model that may lean on tables and class names learns nothing else, so some pages are read without them."""
        words, tags, begins = targets(page, self.domain.fields)
        words = list(map(without_markup, words)) if is_bare else words
        outside = [1, *(int(path not in labelled) for path in self.domain.fields)]
        return [with_targets(window, tags, begins) | {"outside": outside} for window in self.windower.windows(words)]

    def _epoch(self, optimizer: torch.optim.Optimizer, batches: list[list[Window]], epoch: int) -> None:
        self.network.train()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / self.epochs
            for group, rate in zip(optimizer.param_groups, (_ENCODER_RATE, _HEAD_RATE), strict=True):
                group["lr"] = rate * min(done / 0.06, 1.05 - done)
            torch.autograd.backward(self.network.loss(batch))
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            self.reporter.progress("Training", epoch * len(batches) + step + 1, self.epochs * len(batches))

    def _checkpoint(self, optimizer: torch.optim.Optimizer, losses: list[float]) -> None:
        draft, last = self.checkpoints / "draft", self.checkpoints / str(len(losses) - 1)
        draft.mkdir(parents=True, exist_ok=True)
        weights = {name: value.detach() for name, value in self.network.named_parameters() if value.requires_grad}
        save_file(weights, draft / "latest.safetensors")
        is_best = _best_epoch(losses) == len(losses) - 1
        shutil.copyfile(
            draft / "latest.safetensors" if is_best else last / "best.safetensors", draft / "best.safetensors"
        )
        state = optimizer.state_dict()["state"]
        save_file(
            {f"{at} {name}": one for at in state for name, one in state[at].items()}, draft / "optimizer.safetensors"
        )
        (draft / "losses.json").write_text(json.dumps(losses))
        draft.rename(self.checkpoints / str(len(losses)))
        shutil.rmtree(last, ignore_errors=True)

    def _resume(self, optimizer: torch.optim.Optimizer) -> list[float]:
        done = max((int(path.name) for path in self.checkpoints.glob("[0-9]*")), default=0)
        if not done:
            return []
        folder = self.checkpoints / str(done)
        self.network.load_state_dict(load_file(folder / "latest.safetensors"), strict=False)
        saved = optimizer.state_dict()
        for key, value in load_file(folder / "optimizer.safetensors").items():
            at, name = key.split()
            saved["state"].setdefault(int(at), {})[name] = value
        optimizer.load_state_dict(saved)
        return list(json.loads((folder / "losses.json").read_text()))


def _best_epoch(losses: list[float]) -> int:
    """The last epoch that is about as good as any: the few held-out pages cannot tell small differences."""
    return max((at for at, loss in enumerate(losses) if loss <= 1.25 * min(losses) + 0.01), default=0)


def _drawn(site: tuple[Dataset, Dataset], count: int, draw: Random) -> list[Window]:
    """Windows of one site. Long pages are mostly other text, which gets at most half of them."""
    filled, empty = site
    others = min(count // 2, count * len(empty) // max(1, len(filled) + len(empty)))
    return [
        some[index]
        for some, wanted in ((filled, count - others), (empty, others))
        for index in draw.sample(range(len(some)), min(wanted, len(some)))
    ]


def _batches(windows: list[Window], draw: Random) -> list[list[Window]]:
    """Windows of about one length go together, since padding costs as much as text."""
    ordered = sorted(windows, key=lambda window: len(window["ids"]) + draw.random() * 30)
    batches = [ordered[at : at + _BATCH] for at in range(0, len(ordered), _BATCH)]
    draw.shuffle(batches)
    return batches
