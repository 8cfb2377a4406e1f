# Stored runs are keyed by a hash of every source that can change a result, so none is served stale.
MODEL_FOLDERS = base model core memory trace sass
MODEL_SOURCES := $(sort $(filter-out sim/base/version.h,$(wildcard \
    $(foreach folder,$(MODEL_FOLDERS),sim/$(folder)/*.[ch] sim/$(folder)/*/*.[ch]))) \
    sim/study/job.c sim/study/row.c)
OBJECTS += $(BUILD)/model_version.o

$(LIBRARY): $(BUILD)/model_version.o

$(BUILD)/model_version.c: $(MODEL_SOURCES) $(BUILD)/objects.list
	@hash=$$(cat $(MODEL_SOURCES) | sha256sum) && \
	    printf 'const char model_version[] = "%.16s";\n' "$$hash" >$@

$(BUILD)/model_version.o: $(BUILD)/model_version.c
	@$(COMPILE) -c $< -o $@
