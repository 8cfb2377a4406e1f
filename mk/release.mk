TARBALL := dist/smsim-$(VERSION).tar.gz
STATIC_PROGRAM := dist/smsim-$(VERSION)-linux-$(shell uname -m)
DEBIAN_ARCHITECTURE := $(shell dpkg --print-architecture 2>/dev/null)
DEBIAN_PACKAGE := $(DEBIAN_ARCHITECTURE:%=dist/smsim_$(VERSION)_%.deb)
RELEASE_PLAYGROUND := dist/smsim-$(VERSION)-playground.html
NOT_SHIPPED = ./.git ./build ./dist ./smsim node_modules __pycache__ .mypy_cache

.PHONY: dist check-install check-static check-shipped

dist: $(TARBALL) ## pack the sources, a Debian package, a static program, the wheel and the playground into dist/
	scripts/install-packages build release playground
	$(MAKE) $(STATIC_PROGRAM) $(DEBIAN_PACKAGE) $(RELEASE_PLAYGROUND) wheel

# In a checkout it takes the tracked files, so that nothing private slips in.
$(TARBALL): FORCE
	@mkdir -p dist $(BUILD)
	if [ -e .git ]; then git ls-files -z; else printf '.\0'; fi >$(BUILD)/shipped.list
	tar -czf $@ $(NOT_SHIPPED:%=--exclude=%) --owner=0 --group=0 --sort=name \
		--transform 's,^\(\./\?$$\|\./\)\?,smsim-$(VERSION)/,' --null -T $(BUILD)/shipped.list

# The linker warns of SQLite's dlopen, which loads extensions. smsim loads none.
$(STATIC_PROGRAM): $(BUILD)/sim/main.o $(LIBRARY)
	@mkdir -p dist
	$(LINK) -static -s $^ $(LIBRARIES) -o $@

$(DEBIAN_PACKAGE): $(INSTALLED) FORCE
	@mkdir -p dist && $(RM) -r $(BUILD)/package
	$(MAKE) install DESTDIR=$(BUILD)/package PREFIX=/usr
	scripts/pack-debian $(BUILD)/package $(VERSION) $@

check-install: $(TARBALL) $(DEBIAN_PACKAGE) $(STATIC_PROGRAM)
	+scripts/check-install $^

# Another link is another program, so the tests of the command line run on this one too.
check-static: $(STATIC_PROGRAM) ## run the tests of the command line on the static program
	$(MAKE) test-cli test-sass test-differential TESTED=$<

check-shipped: $(PROGRAM) $(STATIC_PROGRAM) ## run the differential test on the gcc, static and clang programs
	$(MAKE) CC=clang BUILD=build/release-clang build/release-clang/smsim
	$(MAKE) differential TESTED="$^ build/release-clang/smsim"
