PYTHON ?= python3
BIN := .venv/bin
WITH_TOOLS := PATH="$(CURDIR)/$(BIN):$(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/node_modules/.bin:$$PATH"

.PHONY: demo test lint test-external test-agents test-action test-wine dev docs benchmark fuzz

demo: .venv-demo/ready
	.venv-demo/bin/magi-lint check --root examples/healthy
	@echo
	@echo "The next project has three faults, so exit status 1 is expected."
	.venv-demo/bin/magi-lint check --root examples/faulty; test $$? -eq 1
	@echo
	@echo "In the last one, the code breaks a decision."
	.venv-demo/bin/magi-lint check --root examples/faulty-code; test $$? -eq 1

test: dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/magi-lint check --strict

# Chromium, Graphviz, Mermaid, actionlint, Neovim and GSD are installed first, or this fails.
test-external: dev
	$(WITH_TOOLS) tests/install-tools chromium dot actionlint mermaid nvim gsd
	$(WITH_TOOLS) pytest -q -m external

# These two run in a network namespace that has loopback alone.
test-agents: dev
	$(WITH_TOOLS) tests/install-tools agents
	$(WITH_TOOLS) tests/offline pytest -q -m real_agents tests/real_agents

test-action: dev
	$(WITH_TOOLS) tests/install-tools act wheels
	$(WITH_TOOLS) tests/offline pytest -q -m act tests/external/test_act.py

test-wine: dev
	$(WITH_TOOLS) tests/wine

dev: .venv/ready

docs: dev
	$(BIN)/magi-lint rules --format markdown > docs/rules.md

benchmark: dev
	$(WITH_TOOLS) tests/install-tools adrkit ast-grep || echo "A peer that is missing is not measured."
	$(WITH_TOOLS) python benchmarks/run.py

fuzz: dev
	$(BIN)/pytest -q -n auto tests/properties --hypothesis-profile fuzz --timeout 0

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	touch $@

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --no-compile --editable '.[code]'
	touch $@
