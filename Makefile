PYTHON ?= python3
BIN := .venv/bin
SCENARIOS ?= ../shared/data/scenarios
SLOW := aws evaluation web/test_browser.py ledger/test_crashes.py ledger/test_exports.py ledger/test_figures.py \
	ledger/test_commit_outcomes.py router/test_harness.py specialists/test_hosted_providers.py \
	ledger/test_debts_machine.py specialists/test_ensemble.py specialists/test_hosted_quotas.py \
	web/test_browser_forms.py web/test_suggestions.py test_docs.py

.PHONY: demo test quick lint docs bench

demo: .venv/installed
	$(BIN)/adjudica demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4

quick: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 -q -k 'not postgres' $(addprefix --ignore=tests/,$(SLOW))

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint deploy/template.yaml

docs: .venv/installed-dev
	$(BIN)/python tools/api_reference.py
	$(BIN)/python tools/command_reference.py

bench: .venv/installed
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[bench]'
	$(BIN)/python -m benchmarks.speed $(SCENARIOS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[web]'
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@ .venv/installed
