PREFIX ?= /usr/local
# The shell does not expand the ~ in PREFIX=~/.local within quotes.
ROOT = $(DESTDIR)$(patsubst ~%,$(HOME)%,$(PREFIX))
TARBALL := dist/smsim-$(VERSION).tar.gz
NOT_SHIPPED = ./.git ./build ./dist ./smsim node_modules __pycache__ .mypy_cache

.PHONY: install uninstall dist check-install

install: $(PROGRAM) $(BUILD)/smsim.1 $(BUILD)/smsim.bash ## install under PREFIX (default /usr/local)
	install -D -m 755 $(PROGRAM) "$(ROOT)/bin/smsim"
	install -D -m 644 $(BUILD)/smsim.1 "$(ROOT)/share/man/man1/smsim.1"
	install -D -m 644 $(BUILD)/smsim.bash "$(ROOT)/share/bash-completion/completions/smsim"
	install -d "$(ROOT)/share/doc/smsim" "$(ROOT)/share/smsim"
	cp -R README.md LICENSE docs "$(ROOT)/share/doc/smsim"
	cp -R configs traces $(filter-out workloads/silicon workloads/bench,$(wildcard workloads/*)) "$(ROOT)/share/smsim"

uninstall: ## remove what install put under PREFIX
	$(RM) -r "$(ROOT)/bin/smsim" "$(ROOT)/share/man/man1/smsim.1" "$(ROOT)/share/doc/smsim" \
		"$(ROOT)/share/bash-completion/completions/smsim" "$(ROOT)/share/smsim"

dist: $(TARBALL) ## pack a release into dist/

# In a checkout it takes the tracked files, so that nothing private slips in.
$(TARBALL): FORCE
	@mkdir -p dist
	if [ -e .git ]; then git ls-files -z; else printf '.\0'; fi | \
		tar -czf $@ $(NOT_SHIPPED:%=--exclude=%) --owner=0 --group=0 --sort=name \
		--transform 's,^\(\./\?$$\|\./\)\?,smsim-$(VERSION)/,' --null -T -

check-install: $(TARBALL)
	+scripts/check-install $(TARBALL)
