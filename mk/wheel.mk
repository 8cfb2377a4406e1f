# The Python package. Debian's Python is the one that has the pandas and the Jupyter of packages.txt.
WHEEL := dist/smsim-$(VERSION)-py3-none-manylinux_2_17_$(shell uname -m).whl
NOTEBOOK := dist/smsim-$(VERSION)-lessons.ipynb
SYSTEM_PYTHON ?= /usr/bin/python3
PYTHON_BUILD = $(BUILD)/python

.PHONY: wheel check-python

wheel: $(NOTEBOOK) ## pack the Python package and the notebook of lessons into dist/

$(WHEEL): $(STATIC_PROGRAM) $(wildcard sim/python/*.py sim/python/smsim/*.py) docs/python.md
	python3 -B sim/python/wheel_builder.py $< $@

$(NOTEBOOK): $(WHEEL)
	$(RM) -r $@ $(PYTHON_BUILD)/unpacked && python3 -m zipfile --extract $< $(PYTHON_BUILD)/unpacked
	chmod +x $(PYTHON_BUILD)/unpacked/smsim/bin/smsim
	PYTHONPATH=$(PYTHON_BUILD)/unpacked python3 -m smsim.lessons $@

# The first environment has nothing but the wheel. PYTHONFLAGS go to unittest: -k Errors
check-python: $(WHEEL) $(NOTEBOOK) ## install the wheel, test the package, and run the notebook in Jupyter
	$(SYSTEM_PYTHON) -m venv --clear $(PYTHON_BUILD)/clean
	$(SYSTEM_PYTHON) -m venv --clear --system-site-packages --without-pip $(PYTHON_BUILD)/jupyter
	for env in clean jupyter; do $(PYTHON_BUILD)/clean/bin/pip --quiet --python $(PYTHON_BUILD)/$$env install --no-index $(WHEEL) || exit; done
	$(WITH_CUDA) CLEAN="$(abspath $(PYTHON_BUILD)/clean)" NOTEBOOK=$(NOTEBOOK) \
		$(PYTHON_BUILD)/jupyter/bin/python -B -m unittest discover -s tests/python $(PYTHONFLAGS)
