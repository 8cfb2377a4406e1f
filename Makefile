# `make` builds ./smsim, and `make help` lists the other targets. Each has its rules in mk/.
#
#   VARIANT=release|debug|sanitize|threads|coverage   the flags (default release)
#   CC=clang                                          the compiler
#   BUILD=DIR                                         where objects go (default build/VARIANT[-clang])
#   WERROR=1                                          warnings are errors

VERSION := $(shell sed -n 's/^.define SMSIM_VERSION "\(.*\)"/\1/p' sim/base/version.h)
VARIANT ?= release
CLANG := $(findstring clang,$(shell $(CC) --version 2>/dev/null))
BUILD ?= build/$(VARIANT)$(CLANG:%=-%)

SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# Fat objects let the tools of the build link without optimizing the whole program again.
FLAGS_release = -O2 -g $(if $(CLANG),,-flto=auto -ffat-lto-objects)
FLAGS_debug = -O0 -g
FLAGS_sanitize = -O1 -g $(SANITIZERS)
FLAGS_threads = -O1 -g -fsanitize=thread
FLAGS_coverage = -O0 -g --coverage -fprofile-update=atomic
VARIANT_FLAGS = $(or $(FLAGS_$(VARIANT)),$(error VARIANT is release, debug, sanitize, threads or coverage))

# Without contraction, floating-point results are the same on every machine.
LANGUAGE_FLAGS = -std=c11 -D_DEFAULT_SOURCE -Isim -ffp-contract=off
WARNING_FLAGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wvla $(if $(WERROR),-Werror)
COMPILE = $(CC) $(LANGUAGE_FLAGS) $(WARNING_FLAGS) $(VARIANT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
LINK = $(CC) $(VARIANT_FLAGS) $(CFLAGS) $(LDFLAGS)
# Only the demangler is wanted of C++, and loading all of libstdc++ would slow every start.
DEMANGLER := $(if $(wildcard $(shell $(CC) -print-file-name=libsupc++.a)),-lsupc++,-lstdc++)
LIBRARIES = -lyaml -lsqlite3 -llzma $(DEMANGLER) -lm -pthread $(LDLIBS)

SOURCES := $(filter-out sim/cuda/library/%,$(wildcard sim/*/*.c sim/*/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/builtin_files.o $(BUILD)/stand_in_library.o
LIBRARY := $(BUILD)/libsmsim.a
PROGRAM := $(BUILD)/smsim

.DELETE_ON_ERROR:
.PHONY: all library clean help FORCE

all: smsim ## build ./smsim

smsim: $(PROGRAM) FORCE
	@cmp -s $< $@ || { cp $< $@.new && mv -f $@.new $@; }

library: $(LIBRARY)

$(PROGRAM): $(BUILD)/sim/main.o $(LIBRARY)
	$(LINK) $^ $(LIBRARIES) -o $@

$(LIBRARY): $(OBJECTS) $(BUILD)/objects.list
	@$(RM) $@ && $(AR) rcs $@ $(OBJECTS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D) && echo "$(CC) $<" && $(COMPILE) -c $< -o $@

# Rewrites the target only when its words change, so that removing a file causes a rebuild.
remember = @mkdir -p $(@D) && { echo '$(1)' | cmp -s - $@ || echo '$(1)' >$@; }

$(BUILD)/objects.list: FORCE
	$(call remember,$(OBJECTS))

clean: ## remove all that was built
	$(RM) -r build dist smsim

help: ## list these targets
	@sed -n 's/^\([^:# ]*\):.* ## /\1\t/p' Makefile mk/*.mk | expand -t 18

include $(sort $(wildcard mk/*.mk))
-include $(OBJECTS:.o=.d) $(BUILD)/sim/main.d
