PYTHON ?= python3
BIN := .venv/bin
# TORCH=cpu takes torch without CUDA, from PyTorch's own index.
TORCH ?=

.PHONY: run test lint

run: .venv/.app
	$(BIN)/streamlit run app.py

test: .venv/.dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.app: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
ifeq ($(TORCH),cpu)
	$(BIN)/pip install $$(grep ^torch requirements.txt) --index-url https://download.pytorch.org/whl/cpu
endif
	$(BIN)/pip install -r requirements.txt
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/pip install -e ".[dev]"
	touch $@
