PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: test lint demo benchmark reference

test: lint
	$(BIN)/lorehooks status --strict
	$(BIN)/pytest -n auto

lint: $(VENV)/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(VENV)/installed
	PATH="$(BIN):$$PATH" sh scripts/demo.sh

# Installed as users have it: an editable install slows every start of Python, which flatters the ratios.
benchmark:
	$(PYTHON) -m venv $(VENV)/benchmark
	$(VENV)/benchmark/bin/pip install --quiet . docrot==0.1.0
	$(VENV)/benchmark/bin/python -m benchmarks

reference: $(VENV)/installed
	$(BIN)/python -m tests.reference

$(VENV)/installed: setup.cfg pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/dev-installed: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
