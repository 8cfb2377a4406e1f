# The README's picture is lesson 4's timelines, and a test fails when it is stale.
.PHONY: picture

picture: $(PROGRAM) ## redraw docs/timeline.svg from a run
	$(PROGRAM) lesson 4 --svg docs/timeline.svg

docs: picture
