PYTHON ?= python3
VENV ?= .venv
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test clean

demo: $(VENV)/.installed
	$(VENV)/bin/pyopt --linalg-fuse-elementwise examples/fuse.mlir

test: $(VENV)/.installed-for-tests
	$(VENV)/bin/lit -sv -j $(JOBS) test
	$(VENV)/bin/pytest -q -n $(JOBS) --dist worksteal

clean:
	rm -rf $(VENV) build dist

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-for-tests: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --editable '.[lit,weights]' pytest pytest-xdist
	touch $@
