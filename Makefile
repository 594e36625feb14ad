PYTHON ?= python3
BIN := .venv/bin
# With that variable, a test fails where hubkit leaves a file's encoding to the locale.
pytest = PYTHONWARNDEFAULTENCODING=1 $(1)/bin/pytest -q -n auto --dist loadfile

.PHONY: demo test test-newest lint install-check

demo: .venv/installed
	$(BIN)/hubkit demo

test: .venv/installed
	$(call pytest,.venv)

test-newest: .venv-newest/installed
	$(call pytest,.venv-newest)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

install-check: .venv/installed
	$(BIN)/python .ci/install_check.py

# This environment has the lowest declared versions.
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python .ci/lowest.py > .venv/lowest.txt
	$(BIN)/pip install -c .venv/lowest.txt -e ".[train,cluster,dev]"
	touch $@

# This one has the newest of all but torch, whose later builds bring gigabytes of GPU libraries.
.venv-newest/installed: pyproject.toml
	$(PYTHON) -m venv .venv-newest
	.venv-newest/bin/pip install "$$($(PYTHON) .ci/lowest.py | grep '^torch==')" -e ".[train,cluster,dev]"
	touch $@
