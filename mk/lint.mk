# FILES="sim/base/text.c sim/base/text.h" limits these targets to some files.
FILES ?= $(shell find sim tests -name '*.[ch]')
TIDY_TARGETS = $(patsubst %,tidy/%,$(filter %.c,$(FILES)))

.PHONY: format lint lint-format

format: ## rewrite the C files with clang-format
	clang-format -i $(filter %.c %.h,$(FILES))

lint: lint-format $(TIDY_TARGETS) ## check the C files with clang-format and clang-tidy

lint-format:
	@clang-format --dry-run --Werror $(filter %.c %.h,$(FILES))

tidy/%: FORCE
	@echo "clang-tidy $*"
	@clang-tidy --quiet $* -- $(LANGUAGE_FLAGS) $(WARNING_FLAGS) -Itests -fno-caret-diagnostics
