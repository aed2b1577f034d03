PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book test data lab lint refresh bench pdf

# The site, in _build/html. It starts afresh, so that no stale page is ever published.
book: .venv/book-installed
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build . --warningiserror --keep-going

# Unit tests, doctests, strict nbval and browser tests. TESTFLAGS goes to pytest.
test: .venv/dev-installed
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadscope $(TESTFLAGS)

data: .venv/book-installed
	$(BIN)/python -m mlcourse.datasets

lab: .venv/book-installed
	sh postBuild
	$(BIN)/jupyter lab book/intro.ipynb --ServerApp.root_dir=.

lint: .venv/dev-installed node_modules/.package-lock.json
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/eslint --max-warnings 0

# Re-execute every chapter and lab, or only those in NOTEBOOKS.
refresh: .venv/book-installed
	$(BIN)/python -m scripts.refresh $(NOTEBOOKS)

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks

pdf: book .venv/dev-installed
	$(BIN)/python -m scripts.pdf

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/book-installed: requirements.txt constraints.txt pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev-installed: requirements-dev.txt .venv/book-installed
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
