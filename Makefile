PYTHON ?= python3
# The release that the tests run on. torchcog itself takes any from 2.11.
TORCH ?= torch==2.13.0
BIN := .venv/bin

.PHONY: demo docs test lint wheel bench weights

demo: .venv/.base
	$(BIN)/python train.py model=online_pmi m=256 alpha=0.7

docs: .venv/.base
	$(BIN)/python docs/generate.py

test: .venv/.dev
	OMP_WAIT_POLICY=passive $(BIN)/pytest --numprocesses 2

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

wheel: .venv/.dev
	.ci/check-install

bench: .venv/.bench
	$(BIN)/python -m benchmarks

weights: .venv/.base
	for model in online_pmi batch_pmi online_phmm batch_phmm pmi_lang; do \
		data=$$([ $$model = pmi_lang ] && echo asjp17 || echo asjp_pairs); \
		$(BIN)/python train.py model=$$model data=$$data out=runs/shipped/$$model overwrite=true && \
		cp runs/shipped/$$model/model.safetensors torchcog/data/weights/$$model.safetensors || exit; \
	done
	$(BIN)/python train.py experiment=adaptive_sounds out=runs/shipped/sounds overwrite=true
	cp runs/shipped/sounds/model.safetensors torchcog/data/weights/pmi_out_of_family.safetensors
	$(BIN)/python train.py model=adaptive data=cleaned out=runs/shipped/adaptive overwrite=true
	cp runs/shipped/adaptive/model.safetensors torchcog/data/weights/adaptive.safetensors
	$(BIN)/python -m torchcog.tagging.models.cipher.refit
	$(BIN)/python -m torchcog.tagging.models.transfer.parents

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)" --editable .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: .venv/.base
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[$*]"
	touch $@
