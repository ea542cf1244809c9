VENV ?= .venv
PYTHON ?= python3
BIN = $(VENV)/bin

SCORER ?= ../shared/bench/score.py

.PHONY: demo test lint bench

demo: $(VENV)/base
	$(BIN)/induce demo

test: $(VENV)/all lint
	$(BIN)/pytest

lint: $(VENV)/all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/base
	$(if $(CORPUS),,$(error Give the unpacked corpus: make bench CORPUS=folder))
	$(BIN)/python -m experiments.bench $(CORPUS) --scorer $(SCORER) $(if $(SAVE),--save) $(addprefix --suite=,$(SUITES)) $(if $(OPTIONS),-- $(OPTIONS))

$(VENV)/base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/all: $(VENV)/base
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev,label,model,ray,web]"
	touch $@
