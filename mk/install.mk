PREFIX ?= /usr/local
# The shell does not expand the ~ in PREFIX=~/.local within quotes.
ROOT = $(DESTDIR)$(patsubst ~%,$(HOME)%,$(PREFIX))
INSTALLED := $(PROGRAM) $(BUILD)/smsim.1 $(BUILD)/smsim.bash
INSTALLED_WORKLOADS = $(filter-out workloads/silicon workloads/bench,$(wildcard workloads/*))

.PHONY: install uninstall

# So that `sudo make install` builds nothing, and leaves no file of root's in the checkout.
all: $(INSTALLED)

install: $(INSTALLED) ## install under PREFIX (default /usr/local)
	install -D -m 755 $(PROGRAM) "$(ROOT)/bin/smsim"
	install -D -m 644 $(BUILD)/smsim.1 "$(ROOT)/share/man/man1/smsim.1"
	install -D -m 644 $(BUILD)/smsim.bash "$(ROOT)/share/bash-completion/completions/smsim"
	install -d "$(ROOT)/share/doc/smsim" "$(ROOT)/share/smsim"
	cp -R README.md LICENSE docs "$(ROOT)/share/doc/smsim"
	cp -R configs traces $(INSTALLED_WORKLOADS) "$(ROOT)/share/smsim"
	$(if $(wildcard $(PLAYGROUND)),cp $(PLAYGROUND) "$(ROOT)/share/smsim")
	chmod -R u=rwX,go=rX "$(ROOT)/share/doc/smsim" "$(ROOT)/share/smsim"

uninstall: ## remove what install put under PREFIX
	$(RM) -r "$(ROOT)/bin/smsim" "$(ROOT)/share/man/man1/smsim.1" "$(ROOT)/share/doc/smsim" \
		"$(ROOT)/share/bash-completion/completions/smsim" "$(ROOT)/share/smsim"
