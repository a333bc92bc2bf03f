PYTHON ?= python3
BIN := .venv/bin
INSTALL := --quiet --compile-bytecode --python .venv --constraint constraints.txt
# The demo has a home of its own, so that it never touches a workspace of yours.
DEMO_HOME := $(or $(RINGI_HOME),.ringi/demo)

.PHONY: demo install test test-slow lint messages constraints

demo: .venv/.server
	@RINGI_HOME="$(DEMO_HOME)" $(BIN)/ringi demo $(if $(PORT),--port $(PORT))

install: .venv/.server

test: .venv/.dev
	$(BIN)/pytest -n 2 -m "not slow" $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -n 2 -m slow $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: .venv/.dev
	$(BIN)/python locale/update.py $(ARGS)

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--extra dev pyproject.toml -o constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.server: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install $(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml client/pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install $(INSTALL) --editable '.[dev]' --editable client
	@touch $@
