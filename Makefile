PYTHON ?= python3
BENCHMARKS ?= sheets chapter formulas properties notebooks writeups r_scripts growth pages
ARGS ?= -m "not slow"
VERSION := $(shell cat .python-version)
BIN := .venv/bin
export ISLR_DATA ?= $(CURDIR)/.venv/islp/ISLP/data

.PHONY: demo test lint bench

demo: .venv/ready
	$(BIN)/grader grade submissions --out out

test: .venv/ready .venv/islp/ready
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal $(ARGS)

# mypy cannot follow an editable install's folder mapping, so it reads an installed copy.
lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install -q --no-deps --target build/installed .
	cd build/installed && ../../$(BIN)/mypy --config-file ../../pyproject.toml grader
	MYPYPATH=build/installed $(BIN)/mypy --follow-imports=silent benchmarks

bench: .venv/islp/ready .peers/otter/ready .peers/nbgrader/ready
	for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python benchmarks/$$name.py || exit; done

.venv/ready: pyproject.toml constraints.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))' || { \
		echo "islr-grader needs Python $(VERSION) or later, and $(PYTHON) is $$($(PYTHON) -V 2>&1)."; \
		echo "Install it, then run: make $(MAKECMDGOALS) PYTHON=python$(VERSION)"; exit 1; } >&2
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@

# Only for Caravan, whose terms do not let it be bundled.
.venv/islp/ready: .venv/ready
	$(BIN)/pip install -q --no-deps --upgrade --target $(@D) ISLP==0.6.0
	touch $@

# otter starts up to twice as slowly beside nbgrader, so each has its own environment.
.peers/%/ready: benchmarks/%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q -r $<
	touch $@
