PYTHON ?= python3
BIN := .venv/bin

# The shims are built when the package is installed.
INSTALL_INPUTS := pyproject.toml $(wildcard device/*.* device/src/*)

.PHONY: demo test lint

demo: .venv/demo.installed
	$(BIN)/conformance run --device simulated --tag smoke

test: lint
	$(BIN)/pytest -n auto --dist loadgroup

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/demo.installed: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev.installed: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/demo.installed
