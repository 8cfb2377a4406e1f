# docs/suite.md says how to change a kernel of the suite, and how to measure it on a GPU.
SUITE_SMS ?= 132
SUITE_CASES = build/suite

.PHONY: suite suite-cases

suite: ## compile the suite's listings again; KERNELS="adam fft" picks some
	$(WITH_CUDA) python3 -B workloads/suite/pack.py $(KERNELS)

$(BUILD)/suite_cases: $(BUILD)/scripts/suite_cases.o $(LIBRARY)
	@$(LINK) -fno-lto $^ $(LIBRARIES) -o $@

suite-cases: $(BUILD)/suite_cases ## write the suite's launches for a GPU of SUITE_SMS into build/suite
	mkdir -p $(SUITE_CASES)/cuda && cp workloads/suite/*.cu $(SUITE_CASES)/cuda
	$< $(SUITE_SMS) $(SUITE_CASES) >$(SUITE_CASES)/cases.csv

-include $(BUILD)/scripts/suite_cases.d
