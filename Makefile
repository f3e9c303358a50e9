PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml constraints.txt CMakeLists.txt $(wildcard native/*/*)
# An editable install remembers where each module was, so one that has moved calls for a new install.
MODULES := $(shell find src -name '*.py')
SOURCES += $(if $(filter-out $(MODULES),$(shell cat .venv/modules 2>/dev/null)),modules-moved)

# The tests start many processes, and each would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE
# What the chess and images extras bring. Each may lack a wheel for this machine, and then costs only its own feature.
EXTRAS := pyffish pillow resvg-py
EXAMPLES := examples/gomoku examples/draughts

.PHONY: modules-moved run test lint sanitize

run: .venv/installed
	$(BIN)/plyhall serve $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

sanitize: .venv/installed-dev
	$(BIN)/python scripts/sanitize.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	@for extra in $(EXTRAS); do $(BIN)/python -m pip install --quiet --constraint constraints.txt $$extra \
		|| echo "$$extra does not install here, so Plyhall runs without what needs it"; done
	@$(BIN)/python -m plyhall._native
	@echo $(MODULES) > .venv/modules
	touch $@

.venv/installed-dev: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]' $(EXAMPLES:%=--editable %)
	@$(BIN)/python -m plyhall._native
	@echo $(MODULES) > .venv/modules
	touch $@ .venv/installed
