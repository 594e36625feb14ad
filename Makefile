PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint install-check

demo: .venv/installed
	$(BIN)/hubkit demo

# With that variable, a test fails where hubkit leaves a file's encoding to the locale.
test: .venv/installed
	PYTHONWARNDEFAULTENCODING=1 $(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

install-check: .venv/installed
	$(BIN)/python .ci/install_check.py

# This environment has the lowest declared versions, and install-check tries the newest.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python .ci/lowest.py > .venv/lowest.txt
	$(BIN)/pip install -c .venv/lowest.txt -e ".[train,cluster,dev]"
	touch $@
