# Text that is generated from the tables of keys, results, commands and options.
REFERENCE := $(BUILD)/reference
GENERATED_PAGES = $(shell grep -l '^<!-- generated: ' README.md docs/*.md)

.PHONY: docs check-docs

$(REFERENCE): $(BUILD)/scripts/reference.o $(LIBRARY)
	@$(LINK) -fno-lto $^ $(LIBRARIES) -o $@

docs: $(REFERENCE) ## regenerate the tables in docs/
	scripts/update-docs $(REFERENCE) $(GENERATED_PAGES)

check-docs: $(REFERENCE)
	scripts/update-docs --check $(REFERENCE) $(GENERATED_PAGES)

$(BUILD)/smsim.1: $(REFERENCE)
	$(REFERENCE) man >$@

$(BUILD)/smsim.bash: $(REFERENCE)
	$(REFERENCE) bash >$@

-include $(BUILD)/scripts/reference.d
