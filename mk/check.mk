# What CI checks beyond the tests and the linters. A file in mk/ can add its own: `check: check-web`.
.PHONY: check check-threads coverage

check: check-layers check-wasm check-docs check-install ## check layering, wasm, docs and installing

check-threads: ## run each use of threads under ThreadSanitizer; needs clang
	$(MAKE) CC=clang VARIANT=threads BUILD=build/threads build/threads/smsim
	$(WITH_CUDA) scripts/check-threads build/threads/smsim

coverage: ## run the tests, and print the share of lines that they reach
	$(RM) build/coverage/sim/*/*.gcda build/coverage/sim/*/*/*.gcda
	$(MAKE) VARIANT=coverage BUILD=build/coverage CC=gcc test
	@gcov -n $(SOURCES:%.c=build/coverage/%.o) >build/coverage/lines.txt
	@sed -n "/^File 'sim.*\.c'/{N;s/File '\(.*\)'\nLines executed:/\1 /p}; \$$p" build/coverage/lines.txt
