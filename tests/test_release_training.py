"""A release's ways to train, on the tiny encoder inside its model."""

import shutil

import pytest

import induce
from tests.support.commands import command
from tests.support.comparing import Listener
from tests.support.weights import LAYOUT, WEIGHTS, write_weights

pytestmark = [pytest.mark.model, pytest.mark.usefixtures("one_thread")]
CARDS = "optional-in-cards"


@pytest.fixture
def encoder(release, tmp_path):
    folder = shutil.copytree(release / "model", tmp_path / "encoder")
    write_weights(release / LAYOUT, folder / WEIGHTS, prefix="encoder.")
    return folder


def test_the_function_and_the_command_train_alike_by_seed(release, encoder, tmp_path):
    site, schema, listener = release / f"sites/{CARDS}", release / "books.xsd", Listener()
    induce.train(
        sites=site, output=tmp_path / "a", schema=schema, encoder=str(encoder), epochs=1, seed=5, reporter=listener
    )
    words = ["train", site, "--schema", schema, "--encoder", encoder, "--epochs", 1]
    command(*words, "--seed", 5, "--output", tmp_path / "b")
    # The release's own model is one that may be replaced.
    command(*words, "-o", shutil.copytree(release / "model", tmp_path / "c"))
    first, same_seed, other_seed = ((tmp_path / name / WEIGHTS).read_bytes() for name in "abc")
    assert first == same_seed != other_seed and listener.steps
    assert "<book>" in command("extract", site / "pages", "--model", tmp_path / "c", "--format", "xml").stdout


def test_evaluating_the_classifier_on_other_sites(release, encoder, tmp_path):
    sites = [shutil.copytree(release / "sites/legacy-encoding", tmp_path / name) for name in ("east", "west")]
    words = ["evaluate", *sites, "--split", "sites", "--encoder", encoder, "--epochs", 1, "--seed-sites"]
    printed = command(*words, 1).stdout
    assert all(f"{site.name}, {reader}" in printed for site in sites for reader in ("model", "wrapper"))
    command(*words, 2, status=2)
