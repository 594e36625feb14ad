PYTHON ?= python3
BIN := .venv/bin
# With that variable, a test fails where hubkit leaves a file's encoding to the locale.
pytest = PYTHONWARNDEFAULTENCODING=1 $(1)/bin/pytest -q -n auto --dist loadfile

.PHONY: demo test test-newest lint messages install-check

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

# Brings every pack's .po files in step with the English. NEW=pt also starts those of a new language.
PACKS := src/hubkit/languages
FROM_messages := --sort-output src/hubkit
FROM_help := src/hubkit/cli/main.py
FROM_cards := $(PACKS)/en/cards.yaml
FROM_community := $(PACKS)/en/community.yaml
messages: messages.pot help.pot cards.pot community.pot

%.pot: .venv/installed
	mkdir -p build $(NEW:%=$(PACKS)/%)
	PYTHONPATH=.ci:src $(BIN)/pybabel -q extract -F pyproject.toml --project hubkit --no-location -o build/$@ $(FROM_$*)
	for po in $(wildcard $(PACKS)/*/$*.po) $(NEW:%=$(PACKS)/%/$*.po); do \
	  $(BIN)/pybabel -q update -i build/$@ -o $$po -l $$(basename $$(dirname $$po)) \
	    --init-missing --no-wrap --ignore-obsolete --ignore-pot-creation-date || exit 1; \
	done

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
