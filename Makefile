# Needs only Python 3.11+ and make. Everything is installed inside this folder, without root.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin
SYNC := $(UV) sync --locked --inexact --compile-bytecode --quiet --python $(PYTHON)

.PHONY: run test lint bench setup

run: $(UV)  ## The service, with a demo fight. More flags: make run ARGS="--port 9000"
	@$(SYNC) --no-dev
	@CLASHLOG_DATA_DIR="$${CLASHLOG_DATA_DIR:-.data}" exec $(BIN)/clashlog serve --demo $(ARGS)

test: setup
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(UV)
	@$(SYNC) --group bench
	$(BIN)/python -m bench $(ARGS)

setup: $(UV) $(if $(shell command -v npm),clients/node_modules/.package-lock.json)
	@$(SYNC)

$(UV):
	$(PYTHON) deploy/get_uv.py .tools

clients/node_modules/.package-lock.json: clients/package-lock.json
	cd clients && npm ci --no-audit --no-fund
