PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/.installed
DEV_INSTALLED := .venv/.dev-installed

.PHONY: demo test test-thorough peers bench fuzz docs
.DEFAULT_GOAL := demo

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(DEV_INSTALLED): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

# Status 1 means that findings or changes were shown, as they should be for the faulty copy.
demo: $(INSTALLED)
	$(BIN)/mdl-ls check examples/torch.mdl examples/runeblade examples/war3map.doo
	$(BIN)/mdl-ls check examples/torch-with-mistakes.mdl; test $$? -eq 1
	$(BIN)/mdl-ls check --diff examples; test $$? -eq 1
	$(BIN)/mdl-ls format --diff examples; test $$? -eq 1
	$(BIN)/mdl-ls view examples/war3map.doo

test: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto

# The property tests with 25 times the seeds, and on all of the corpus.
test-thorough: $(DEV_INSTALLED)
	MDL_THOROUGH=1 $(BIN)/pytest -q -n auto tests/edits

# With these installed, `make test` also compares our results with theirs.
peers:
	cd tests/benchmarks && npm ci --silent --ignore-scripts

bench: $(DEV_INSTALLED) peers
	$(BIN)/python -m tests.benchmarks $(ONLY)

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

fuzz: $(DEV_INSTALLED)
	$(BIN)/python -m tests.fuzz $(INPUTS)

include editors/editors.mk
