PYTHON ?= python3
BIN := .venv/bin
SAMPLE := training_configs/sample
# Where `make models` keeps its corpora, its runs and the two archives.
MODELS ?= runs/models
# What the installed package is built from, beside the source that it uses in place.
BUILD := setup.py pyproject.toml constraints.txt semparse_models/compat/build.py \
  $(wildcard semparse_models/compat/edits/*.py)
PIP_INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
# pip writes no bytecode for an editable install, and nor does Python under PYTHONDONTWRITEBYTECODE.
COMPILE := $(BIN)/python -m compileall -q build/unpacked dataset_readers predictors semparse_cli semparse_experiments semparse_models

.PHONY: install demo test test-all lint gpu models

install: .venv/installed-for-development

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: $(BUILD) | $(BIN)/pip
	$(PIP_INSTALL) .
	$(COMPILE)
	touch $@

.venv/installed-for-development: $(BUILD) | $(BIN)/pip
	$(PIP_INSTALL) '.[dev]'
	$(COMPILE)
	touch $@ .venv/installed

demo: .venv/installed
	$(BIN)/allennlp train training_configs/sample.jsonnet --serialization-dir runs/demo --force
	$(BIN)/allennlp evaluate runs/demo/model.tar.gz \
	  '{"frames": "$(SAMPLE)/framenet#test", "dm": "$(SAMPLE)/dm/dev.sdp", "trees": "$(SAMPLE)/trees/dev.mrg", "propbank": "$(SAMPLE)/propbank/dev.gold_conll"}'
	$(BIN)/allennlp predict runs/demo/model.tar.gz $(SAMPLE)/inputs.jsonl \
	  --output-file runs/demo/predictions.jsonl --silent
	$(BIN)/allennlp convert runs/demo/predictions.jsonl --from jsonl --to table
	@echo 'That model knows only the sample. For the shipped English one, try:'
	@echo '  $(BIN)/allennlp events --text "Kim did not sell the car to Lee."'

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m 'not slow'

test-all: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal

gpu: install
	$(PIP_INSTALL) '.[cuda]'
	$(BIN)/pytest tests/cuda --gpu
	$(BIN)/python -m benchmarks.gpu

models: install
	mkdir -p '$(MODELS)'
	$(MAKE) --directory '$(MODELS)' --file '$(CURDIR)/training_configs/shipped/Makefile' \
	  ALLENNLP="'$(CURDIR)/$(BIN)/allennlp'"
