# Needs clang with libFuzzer. FUZZFLAGS go to libFuzzer. docs/building.md says more.
FUZZ_TARGETS = trace config study listing log launch cubin tensor channel
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 60
FUZZ_BUILD = build/fuzz
FUZZ_OBJECTS = $(patsubst %,$(BUILD)/tests/fuzz/%.o,targets program_targets client checks)
# Tracing comparisons of integers would cost a third of the time, and text has few to learn from.
FUZZ_CFLAGS = -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp
# No path in an input reaches the disk; see tests/fuzz/targets.c and client.c.
FUZZ_LINK_FLAGS = -Wl,--wrap=input_read,--wrap=toolkit_unpack

.PHONY: fuzz fuzzers

fuzz: $(FUZZ:%=run-fuzzer/%) ## fuzz each reader for FUZZ_SECONDS; FUZZ="trace log" picks some

fuzzers:
	@$(MAKE) --no-print-directory CC=clang VARIANT=sanitize BUILD=$(FUZZ_BUILD) \
		CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ:%=$(FUZZ_BUILD)/fuzz-%)

run-fuzzer/%: fuzzers
	tests/fuzz/libfuzzer/run.sh $(FUZZ_BUILD) $* -max_total_time=$(FUZZ_SECONDS) $(FUZZFLAGS)

$(FUZZ_TARGETS:%=$(BUILD)/fuzz-%): $(BUILD)/fuzz-%: $(wildcard tests/fuzz/libfuzzer/*.c) $(FUZZ_OBJECTS) $(LIBRARY)
	@$(LINK) $(LANGUAGE_FLAGS) -Itests -DFUZZ_TARGET=fuzz_$* -fsanitize=fuzzer $(FUZZ_LINK_FLAGS) \
		$^ $(LIBRARIES) -o $@

$(BUILD)/test-fuzz: TEST_LIBRARIES += $(FUZZ_LINK_FLAGS)
