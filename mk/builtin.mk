# The files that are built into the program; sim/config/builtin.h finds them by path.
BUILTIN_PATTERNS = configs/*.yaml traces/*.trace workloads/lessons/*.* web/views/*.* web/report/*.*
BUILTIN_PATTERNS += workloads/studies/*.yaml workloads/suite/*.cu workloads/suite/*.sass.xz
BUILTIN_FILES := $(sort $(wildcard $(BUILTIN_PATTERNS)))

$(BUILD)/builtin_files.list: FORCE
	$(call remember,$(BUILTIN_FILES))

$(BUILD)/builtin_files.c: scripts/embed $(BUILTIN_FILES) $(BUILD)/builtin_files.list
	@scripts/embed $(BUILTIN_FILES) >$@

$(BUILD)/builtin_files.o: $(BUILD)/builtin_files.c
	@$(COMPILE) -c $< -o $@
