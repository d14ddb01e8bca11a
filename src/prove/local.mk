libtvla3_a_SOURCES += \
  src/prove/alarm.h \
  src/prove/candidates.c src/prove/candidates.h \
  src/prove/client.c \
  src/prove/constants.c src/prove/constants.h \
  src/prove/events.c src/prove/events.h \
  src/prove/extract.c src/prove/extract.h \
  src/prove/flow.c src/prove/flow.h \
  src/prove/int_names.c \
  src/prove/lowering.h \
  src/prove/model.c src/prove/model.h \
  src/prove/monotone.c src/prove/monotone.h \
  src/prove/objects.c src/prove/objects.h \
  src/prove/plan.c src/prove/plan.h \
  src/prove/proof.c src/prove/proof.h \
  src/prove/prover.c src/prove/prover.h \
  src/prove/ranks.c src/prove/ranks.h \
  src/prove/registers.c src/prove/registers.h \
  src/prove/routine.c src/prove/routine.h \
  src/prove/schedule.c \
  src/prove/script.c src/prove/script.h \
  src/prove/script_actions.c \
  src/prove/script_graph.c \
  src/prove/script_private.h \
  src/prove/sorts.c src/prove/sorts.h \
  src/prove/termination.c src/prove/termination.h \
  src/prove/variables.h

libtvla3_a_SOURCES += \
  src/prove/abstractions/abstraction.c src/prove/abstractions/abstraction.h \
  src/prove/abstractions/brands.c src/prove/abstractions/brands.h \
  src/prove/abstractions/data.c src/prove/abstractions/data.h \
  src/prove/abstractions/data_arithmetic.c \
  src/prove/abstractions/data_comparison.c \
  src/prove/abstractions/data_vocabulary.c \
  src/prove/abstractions/distinct.c \
  src/prove/abstractions/flags.c \
  src/prove/abstractions/garbage.c \
  src/prove/abstractions/order.c \
  src/prove/abstractions/partners.c \
  src/prove/abstractions/pins.c src/prove/abstractions/pins.h \
  src/prove/abstractions/reachability.c src/prove/abstractions/reachability.h \
  src/prove/abstractions/reachability_vocabulary.c \
  src/prove/abstractions/remembered.c \
  src/prove/abstractions/rings.c \
  src/prove/abstractions/sentinels.c \
  src/prove/abstractions/sizes.c src/prove/abstractions/sizes.h \
  src/prove/abstractions/sizes_arithmetic.c \
  src/prove/abstractions/stale.c \
  src/prove/abstractions/storage.c

libtvla3_a_SOURCES += \
  src/prove/fused/adopt.c \
  src/prove/fused/correspondence.c \
  src/prove/fused/encoding.c \
  src/prove/fused/facts.c \
  src/prove/fused/formula.c src/prove/fused/formula.h \
  src/prove/fused/fused.h \
  src/prove/fused/invariants.c \
  src/prove/fused/paths.c src/prove/fused/paths.h

libtvla3_a_SOURCES += \
  src/prove/two_heap/encoding.c \
  src/prove/two_heap/exit.c \
  src/prove/two_heap/two_heap.h \
  src/prove/two_heap/vocabulary.c

libtvla3_a_SOURCES += \
  src/prove/safety/accesses.c \
  src/prove/safety/backbone.c src/prove/safety/backbone.h \
  src/prove/safety/encode.c src/prove/safety/encode.h \
  src/prove/safety/heap_program.c src/prove/safety/heap_program.h \
  src/prove/safety/integers.c \
  src/prove/safety/layout.c src/prove/safety/layout.h \
  src/prove/safety/meanings.c src/prove/safety/meanings.h \
  src/prove/safety/meeting.c \
  src/prove/safety/recursion.c \
  src/prove/safety/safety_prover.c src/prove/safety/safety_prover.h \
  src/prove/safety/specialize.c src/prove/safety/specialize.h \
  src/prove/safety/specializer.h \
  src/prove/safety/state.c src/prove/safety/state.h \
  src/prove/safety/vacuity.c src/prove/safety/vacuity.h \
  src/prove/safety/value.h \
  src/prove/safety/vocabulary.c src/prove/safety/vocabulary.h

libsupport_a_SOURCES += tests/prove/claims.c tests/prove/claims.h \
  tests/prove/mutate.c tests/prove/mutate.h tests/prove/oracle.c tests/prove/oracle.h \
  tests/prove/mutant_judge.c tests/prove/mutant_judge.h \
  tests/prove/plant.c tests/prove/plant.h tests/prove/walk.c tests/prove/walk.h
check_PROGRAMS += tests/prove/test_concrete tests/prove/test_ints tests/prove/test_mutants \
  tests/prove/test_core tests/prove/test_prover tests/prove/test_termination
EXTRA_DIST += tests/prove/cases

# The long mutation tests. These numbers may be set on the command line.
MUTANTS = 5000
C_MUTANTS = 2000
JAVA_MUTANTS = 1000
SEED = 1
MUTANT_SETTINGS = TVLA3_SEED=$(SEED) TVLA3_SOURCE_DIR='$(abs_top_srcdir)' \
  TVLA3_BUILD_DIR='$(abs_top_builddir)'
.PHONY: check-mutants check-paired-mutants check-c-mutants check-java-mutants
check-mutants: check-paired-mutants check-c-mutants check-java-mutants
check-paired-mutants: tests/prove/test_mutants$(EXEEXT)
	TVLA3_MUTANTS=$(MUTANTS) $(MUTANT_SETTINGS) tests/prove/test_mutants$(EXEEXT)
check-c-mutants: tests/c/test_c_mutants$(EXEEXT) $(plugin_PROGRAMS)
	TVLA3_MUTANTS=$(C_MUTANTS) $(MUTANT_SETTINGS) tests/c/test_c_mutants$(EXEEXT)
check-java-mutants: tests/java/test_java_mutants$(EXEEXT) $(plugin_PROGRAMS) $(plugin_DATA)
	TVLA3_MUTANTS=$(JAVA_MUTANTS) $(MUTANT_SETTINGS) tests/java/test_java_mutants$(EXEEXT)

check_PROGRAMS += tests/two_heap/test_two_heap
EXTRA_DIST += tests/two_heap/planted_bugs.tvp

check_PROGRAMS += tests/safety/test_alone tests/safety/test_safety
EXTRA_DIST += tests/safety/cases
