# FILES="sim/base/text.c sim/base/text.h" limits these targets to some files.
FILES ?= $(shell find sim tests scripts web/playground -name '*.[ch]')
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
