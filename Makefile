PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# Every extra that setup.cfg declares, joined by commas.
EXTRAS = $(shell $(PYTHON) -c "import configparser; c = configparser.ConfigParser(); c.read('setup.cfg'); print(','.join(c['options.extras_require']))")

.PHONY: demo test lint

demo: .venv/.installed
	$(BIN)/spacy-learner analyze assets/samples/essays

# One thread for each process: the tests' matrices are small, and threads that share a core wait for one another.
test: .venv/.installed-extras
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/.installed-extras
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit('Python 3.11 or later is needed, as in: make PYTHON=python3.12' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv

.venv/.installed: setup.cfg | $(BIN)/python
	$(INSTALL) --editable .
	$(BIN)/spacy-learner download
	touch $@

.venv/.installed-extras: setup.cfg constraints.txt | $(BIN)/python
	$(INSTALL) --editable ".[$(EXTRAS)]"
	$(BIN)/spacy-learner download
	touch .venv/.installed $@
