# Needs Python 3 and GNU time. ACCEL_SIM=PATH runs a build of Accel-Sim too, and OLD=PROGRAM an older smsim.
# BENCHFLAGS, CHOICEFLAGS and IDENTICALFLAGS go to the scripts; try --help.
SPEED = python3 -B workloads/bench/speed.py $(PROGRAM) $(if $(ACCEL_SIM),--accel-sim "$(ACCEL_SIM)") \
	$(if $(filter-out file,$(origin OLD)),--old "$(OLD)") $(BENCHFLAGS)
IDENTICAL = python3 -B workloads/bench/identical.py
OLD ?= $(BUILD)/smsim-old

.PHONY: bench bench-programs bench-grading bench-docs bench-choice keep-old identical check-bench

bench: $(PROGRAM) ## measure speed and memory against the targets
	$(SPEED)
	$(if $(BENCHFLAGS),,$(MAKE) bench-programs)

bench-programs: $(PROGRAM) ## the part of that for `smsim run`, which needs CUDA
	$(WITH_CUDA) python3 -B workloads/bench/programs.py $(PROGRAM)

bench-grading: $(PROGRAM) ## time the marking of 300 submissions for the worked assignment
	python3 -B workloads/bench/grading.py $(PROGRAM)

bench-docs: $(PROGRAM) ## the same, and rewrite the table in docs/performance.md
	$(SPEED) --page docs/performance.md

bench-choice: $(PROGRAM) ## compare the default with --sms all on 500 random launches
	python3 -B workloads/bench/choice.py $(PROGRAM) $(CHOICEFLAGS)

keep-old: $(PROGRAM) ## keep a copy of the program, for `make identical` after a change
	cp $(PROGRAM) "$(OLD)"

identical: $(PROGRAM) ## compare all results with those of that copy, or of OLD=PROGRAM
	@test -x "$(OLD)" || { echo "$(OLD) is not a program: run \`make keep-old\` before the change" >&2; false; }
	$(IDENTICAL) "$(abspath $(OLD))" $(PROGRAM) $(IDENTICALFLAGS)

SELF_COMPARISON = $(IDENTICAL) $(PROGRAM) $(PROGRAM) --only fadd_ilp1_w4

check-bench: $(PROGRAM) ## check that the benchmark and the comparison work, whatever the times
	$(SPEED) --quick --old $(PROGRAM)
	$(SELF_COMPARISON)
	$(SELF_COMPARISON) --new-options='--set pipes.fp32.latency=9' | grep '(trace): cycles'
