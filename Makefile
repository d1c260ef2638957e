# Each target sets up its own virtual environment. Only Python 3.11 or later is needed.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test test-quick test-windows lint bench fixtures

demo: $(VENV)/.has-all
	$(BIN)/assetproc build fixtures --out build
	$(BIN)/assetproc show build/models/tank.glb.bounds.json

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto

test-quick: $(VENV)/.has-test
	$(BIN)/pytest -n auto -m "not (browser or engine or fuzz or slow)"

# Under Wine; see .ci/windows for what that needs.
test-windows: $(BIN)/python
	PYTHON=$(BIN)/python .ci/windows -n 2 tests/pipeline tests/files tests/cli tests/test_formats.py

lint: $(VENV)/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: $(VENV)/.has-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/named_shapes.py
	$(BIN)/python benchmarks/fit_models.py --volumes obb,hull
	$(BIN)/python benchmarks/colliders.py
	$(BIN)/python benchmarks/queries.py

fixtures: $(VENV)/.has-test
	$(BIN)/python fixtures/draw_sprites.py
	$(BIN)/python fixtures/build_models.py
	$(BIN)/python fixtures/build_robot.py
	$(BIN)/python fixtures/draw_platformer.py
	$(BIN)/python docs/images/draw.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# One stamp for each extra of pyproject.toml.
$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
