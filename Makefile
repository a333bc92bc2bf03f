PYTHON ?= python3
BIN := .venv/bin
INSTALL := --quiet --compile-bytecode --python .venv --constraint constraints.txt
# The demo has a home of its own, so that it never touches a workspace of yours.
DEMO_HOME := $(or $(RINGI_HOME),.ringi/demo)
# The tests start hundreds of processes, and each would compile Ringi again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: frameworks demo install test test-slow drill bench lint messages constraints

demo: .venv/.server
	@RINGI_HOME="$(DEMO_HOME)" $(BIN)/ringi demo $(if $(PORT),--port $(PORT))

install: .venv/.server

test: .venv/.dev
	$(BIN)/pytest -n 3 -m "not slow" $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -n 3 -m slow $(ARGS)

drill: .venv/.dev
	$(BIN)/python -m tests.drill $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The OpenAI Agents SDK is also called `agents`, so the adapters have an environment of their own.
frameworks: .venv/frameworks/.installed
	cd client && ../.venv/frameworks/bin/mypy

bench: .venv/.dev .venv/langgraph/.installed
	@$(BIN)/python -m benchmarks.speed $(ARGS)

messages: .venv/.dev
	$(BIN)/python locale/update.py $(ARGS)

constraints: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--extra dev pyproject.toml -o constraints.txt
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--all-extras client/pyproject.toml client/frameworks.in -o client/frameworks.txt
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		benchmarks/speed/langgraph.in -o benchmarks/speed/langgraph.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv

.venv/.server: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install $(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml client/pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install $(INSTALL) --editable '.[dev]' --editable client
	@touch $@

.venv/frameworks/.installed: client/pyproject.toml client/frameworks.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/frameworks
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv/frameworks \
		--requirement client/frameworks.txt --editable client
	@touch $@

.venv/langgraph/.installed: benchmarks/speed/langgraph.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/langgraph
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv/langgraph --requirement $<
	@touch $@
