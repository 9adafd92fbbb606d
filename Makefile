PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin

.PHONY: setup demo test lint benchmark

setup: .venv/installed-$(EXTRAS)

.venv/installed-$(EXTRAS): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python .venv --compile-bytecode --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@

demo: setup
	rm -rf allocations network_clusters pilots/frozen revenue_models verdict_history
	$(BIN)/python -m demo
	$(BIN)/liftwell build .
	$(BIN)/liftwell report .

test: setup
	$(BIN)/pytest -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python .ci/lint_sql.py

benchmark: setup
	$(BIN)/python -m benchmarks.build
