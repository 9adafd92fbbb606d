PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup test

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --constraint constraints.txt --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest -n 2 --dist loadfile
