# Needs Python 3 and no GPU. VALIDATEFLAGS="--only first --form trace" picks a part, and then draws nothing.
VALIDATEFLAGS ?= --plot docs/accuracy.svg

.PHONY: validate

validate: $(PROGRAM) ## score the model against real GPUs, and draw docs/accuracy.svg
	python3 -B workloads/silicon/validate.py $(PROGRAM) $(VALIDATEFLAGS)
