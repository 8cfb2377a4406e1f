# Stored runs are keyed by a hash of every source that can change a result, so none is served stale.
MODEL_FOLDERS = base model sm gpu memory trace sass
MODEL_SOURCES := $(sort $(filter-out sim/base/version.h,$(wildcard \
    $(foreach folder,$(MODEL_FOLDERS),sim/$(folder)/*.[ch] sim/$(folder)/*/*.[ch]))) \
    $(wildcard sim/cuda/*.[ch]) sim/job/job.c sim/job/run.c sim/job/row.c $(wildcard sim/job/suite*.c))
OBJECTS += $(BUILD)/model_version.o

$(LIBRARY): $(BUILD)/model_version.o

$(BUILD)/model_version.c: $(MODEL_SOURCES) $(BUILD)/objects.list
	@hash=$$(cat $(MODEL_SOURCES) | sha256sum) && \
	    printf 'const char model_version[] = "%.16s";\n' "$$hash" >$@

$(BUILD)/model_version.o: $(BUILD)/model_version.c
	@$(COMPILE) -c $< -o $@

STUDIES := $(wildcard workloads/studies/*.yaml)

.PHONY: studies bench-sweep check-slurm

studies: $(PROGRAM) ## redraw the plots in workloads/studies
	@for study in $(STUDIES:.yaml=); do \
	    echo "$$study.svg" && $(PROGRAM) sweep --plot $$study.svg $$study.yaml >/dev/null || exit; \
	done

bench-sweep: $(PROGRAM) ## measure sweeps on threads and in memory, and explain
	python3 -B workloads/bench/sweeps.py $(PROGRAM)

check-slurm: $(PROGRAM) ## run a sweep as a job array on a one-node Slurm; needs root or sudo
	scripts/install-packages slurm
	scripts/check-slurm $(PROGRAM)
