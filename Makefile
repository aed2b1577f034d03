PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
NODE_MODULES := node_modules/.package-lock.json
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadscope

.PHONY: book serve test test-fast data lab lint bundle refresh bench pdf

# The site, in _build/html. It starts afresh, so that no stale page is ever published.
book: .venv/book-installed
	rm -rf _build/html _build/.doctrees _build/jupyter_execute
	$(BIN)/jupyter-book build . --warningiserror --keep-going

# The same, served to this computer alone: dragging and exercises need a server.
serve: book
	$(BIN)/python -m scripts.serve $(if $(PORT),--port $(PORT))

# Unit tests, doctests, strict nbval and browser tests. TESTFLAGS goes to pytest.
test: .venv/dev-installed $(NODE_MODULES)
	$(PYTEST) $(TESTFLAGS)

# The same, less the slow kinds: browsers, builds of the site, nbval and the grader's sandbox.
test-fast: .venv/dev-installed
	$(PYTEST) -m 'not heavy and not clean_install' $(TESTFLAGS)

data: .venv/book-installed
	$(BIN)/python -m mlcourse.datasets

lab: .venv/book-installed
	sh postBuild
	$(BIN)/jupyter lab book/intro.ipynb --ServerApp.root_dir=.

lint: .venv/dev-installed $(NODE_MODULES)
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.size
	node_modules/.bin/eslint --max-warnings 0
	node scripts/bundle.mjs --check

# After a change to JavaScript that a Python package ships. Commit what it writes.
bundle: $(NODE_MODULES)
	node scripts/bundle.mjs

# Re-execute every chapter and lab, or only those in NOTEBOOKS.
refresh: .venv/book-installed
	$(BIN)/python -m scripts.refresh $(NOTEBOOKS)

bench: .venv/dev-installed $(NODE_MODULES)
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

$(NODE_MODULES): package-lock.json
	@command -v npm >/dev/null || { echo 'This needs Node.js and npm. On Debian: apt install npm'; exit 1; }
	npm ci
