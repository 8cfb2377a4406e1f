# FILES="sim/base/text.c sim/base/text.h" limits these targets to some files.
FILES ?= $(shell find sim tests scripts web/playground -name '*.[ch]')
TIDY_STAMPS := $(patsubst %.c,build/lint/%.passed,$(filter %.c,$(FILES)))
TIDY_FLAGS = $(LANGUAGE_FLAGS) $(WARNING_FLAGS) -Itests

.PHONY: format lint lint-format

format: ## rewrite the C files with clang-format
	clang-format -i $(filter %.c %.h,$(FILES))

lint: lint-format $(TIDY_STAMPS) ## check the C files with clang-format and clang-tidy

lint-format:
	@clang-format --dry-run --Werror $(filter %.c %.h,$(FILES))

# clang-tidy is slow, so a file that passed is checked again only when it or a header changes.
build/lint/%.passed: %.c .clang-tidy tests/.clang-tidy
	@mkdir -p $(@D) && echo "clang-tidy $<"
	@$(CC) $(TIDY_FLAGS) -MM -MP -MT $@ -MF $(@:.passed=.d) $<
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) -fno-caret-diagnostics
	@touch $@

-include $(TIDY_STAMPS:.passed=.d)

# Other languages. A file in mk/ can add its own: `lint-scripts: lint-web`.
OWN_FILES = $(shell git ls-files --cached --others --exclude-standard)
PYTHON_FILES = $(filter %.py,$(OWN_FILES))
SHELL_FILES = $(shell grep -lIE '^.!(/usr)?/bin/(env )?(ba)?sh' \
	$(wildcard .ci/* scripts/* $(filter %.sh %.sbatch,$(OWN_FILES))))

.PHONY: lint-scripts lint-python lint-shell

lint-scripts: lint-python lint-shell ## check all that is not C

lint-python:
	flake8 --max-line-length 120 $(PYTHON_FILES)
	mypy --strict --cache-dir build/mypy $(PYTHON_FILES)

lint-shell:
	shellcheck $(SHELL_FILES)
