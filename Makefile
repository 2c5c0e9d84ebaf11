PYTHON ?= python3
BIN := .venv/bin

# The shims are built when the package is installed.
INSTALL_INPUTS := pyproject.toml $(wildcard device/*.py device/src/*/*)

.PHONY: demo test quick lint

demo: .venv-demo/installed
	.venv-demo/bin/conformance run --device simulated --tag smoke

test: lint
	$(BIN)/pytest -n auto --dist loadgroup

quick: lint
	$(BIN)/pytest -n auto -q -m 'not slow'

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

.venv-demo/installed: $(INSTALL_INPUTS)
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --no-compile --editable .
	touch $@

.venv/installed: $(INSTALL_INPUTS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
