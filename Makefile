PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PORT ?= 8000

.PHONY: demo test lint bench

demo: $(VENV)/.runs
	$(BIN)/newsdesk serve --demo --port $(PORT)

test: $(VENV)/.develops
	$(BIN)/pytest -n auto --maxprocesses 4 $(TESTS)

# The type checker reads the settings, which make their data folder.
lint: export NEWSDESK_HOME = $(VENV)/lint-home
lint: $(VENV)/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

bench: $(VENV)/.develops
	$(BIN)/python -m benchmarks.accuracy $(CORPORA)

# Not bin/python, which is left behind when the making of an environment fails half way.
$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --upgrade pip

$(VENV)/.runs: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.develops: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.runs
