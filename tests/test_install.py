import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, TRUTH, read_lines


def call(*words, **options):
    subprocess.run(list(map(str, words)), check=True, capture_output=True, **options)


@pytest.mark.install
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_outside_the_checkout(origin, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "__pycache__", "induce-demo", "node_modules"))
    uv = [sys.executable, "-m", "uv"]
    if origin == "wheel":
        call(*uv, "build", "--python", sys.executable, project, "--out-dir", tmp_path)
        package = next(tmp_path.glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.test"]
        for words in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            call("git", *words, cwd=project)
        package = f"git+{project.as_uri()}"
    call(*uv, "venv", "--python", sys.executable, tmp_path / "env")
    call(*uv, "pip", "install", "--python", tmp_path / "env", package)
    shutil.rmtree(project)
    call(tmp_path / "env" / "bin" / "induce", "demo", cwd=tmp_path)
    assert read_lines((tmp_path / "induce-demo" / "records.jsonl").read_text("utf-8")) == TRUTH
    assert not list((tmp_path / "env").glob("lib/*/site-packages/torch"))
