# The playground, and the checks on it and on the HTML report. Only those checks need Node.
PLAYGROUND := build/playground.html
PLAYGROUND_SOURCES = $(PORTABLE_SOURCES) $(wildcard sim/playground/*.c) \
	$(patsubst %,sim/teach/%.c,expectation same_work wording) \
	$(filter-out %/cubin.c,$(wildcard sim/sass/*.c $(patsubst %,sim/sass/%/*.c,decode execute read))) \
	$(wildcard sim/view/page_*.c) \
	$(patsubst %,sim/view/%.c,costliest_flaw csv layout line_profile palette phrases report_data report_verdict warnings)
PLAYGROUND_OBJECTS = $(PLAYGROUND_SOURCES:%.c=build/playground/%.o)
PLAYGROUND_EXPORTS = malloc free $(shell grep -o 'session_[a-z_]*' sim/playground/session.h)
PLAYGROUND_PARTS = $(filter-out %/main.js %/worker.js,$(sort $(wildcard web/playground/*.js))) \
	web/playground/main.js web/playground/playground.css
WASM_CC = clang --target=wasm32-wasi --sysroot=/usr -O2 -flto -mbulk-memory -ftls-model=local-exec
# With the stack first, an overflow traps instead of writing over the data.
WASM_LINK_FLAGS = -mexec-model=reactor -Wl,--stack-first,-z,stack-size=2097152,--strip-all \
	$(PLAYGROUND_EXPORTS:%=-Wl,--export=%)
NODE_MODULES := web/node_modules/.package-lock.json
GECKODRIVER := $(or $(shell command -v geckodriver),$(abspath build/geckodriver/bin/geckodriver))
BROWSER_TEST = cd web && GECKODRIVER=$(GECKODRIVER) SMSIM=$(abspath $(PROGRAM)) PLAYGROUND=$(abspath $(PLAYGROUND)) node

.PHONY: playground lint-web test-browser bench-playground

playground: $(PLAYGROUND) ## build the browser playground, as the one file build/playground.html

build/playground/%.o: %.c
	@mkdir -p $(@D) && echo "wasm $<"
	@$(WASM_CC) -isystem /usr/include/wasm32-wasi $(LANGUAGE_FLAGS) $(WARNING_FLAGS) -MMD -MP -c $< -o $@

build/playground/smsim.wasm: $(PLAYGROUND_OBJECTS)
	@$(WASM_CC) $(WASM_LINK_FLAGS) $^ -lc++abi -o $@

build/playground/smsim.base64: build/playground/smsim.wasm
	@base64 <$< | tr -d '\n' >$@

build/playground/lessons.json: $(PROGRAM)
	@mkdir -p $(@D) && $(PROGRAM) lesson --json >$@

$(BUILD)/pack: $(BUILD)/web/playground/pack.o $(LIBRARY)
	@$(LINK) -fno-lto $^ $(LIBRARIES) -o $@

$(PLAYGROUND): $(BUILD)/pack web/playground/page.html build/playground/smsim.base64 \
		web/playground/worker.js build/playground/lessons.json $(PLAYGROUND_PARTS)
	@$^ >$@ && echo "Built $@"

dist/smsim-$(VERSION)-playground.html: $(PLAYGROUND)
	@mkdir -p $(@D) && cp $< $@

$(NODE_MODULES): web/package-lock.json
	cd web && npm ci --ignore-scripts

lint-scripts: lint-web

lint-web: $(NODE_MODULES)
	cd web && npm run --silent lint

# Debian has Firefox, but not its driver.
$(abspath build/geckodriver/bin/geckodriver):
	micromamba create --quiet --yes --prefix $(abspath build/geckodriver) --override-channels --channel conda-forge geckodriver

test-browser: $(PROGRAM) $(PLAYGROUND) $(NODE_MODULES) $(GECKODRIVER) ## test the report and the playground in Chromium, Firefox and WebKit
	$(BROWSER_TEST) --test --test-concurrency=1 tests/*.test.js

bench-playground: $(PROGRAM) $(PLAYGROUND) $(NODE_MODULES) ## time the playground, from a slider's move to the redraw
	$(BROWSER_TEST) tests/bench.js

-include $(PLAYGROUND_OBJECTS:.o=.d) $(BUILD)/web/playground/pack.d
