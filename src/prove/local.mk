libtvla3_a_SOURCES += \
  src/prove/candidates.c src/prove/candidates.h \
  src/prove/client.c \
  src/prove/constants.c src/prove/constants.h \
  src/prove/extract.c src/prove/extract.h \
  src/prove/flow.c src/prove/flow.h \
  src/prove/fused.h \
  src/prove/fused_adopt.c \
  src/prove/fused_arithmetic.c \
  src/prove/fused_balance.c \
  src/prove/fused_call.c \
  src/prove/fused_counts.c \
  src/prove/fused_data.c \
  src/prove/fused_exit.c \
  src/prove/fused_explain.c \
  src/prove/fused_facts.c \
  src/prove/fused_formula.c \
  src/prove/fused_partners.c \
  src/prove/fused_pointers.c \
  src/prove/fused_storage.c \
  src/prove/fused_tokens.c \
  src/prove/fused_vocabulary.c \
  src/prove/lowering.h \
  src/prove/model.c src/prove/model.h \
  src/prove/objects.c src/prove/objects.h \
  src/prove/plan.c src/prove/plan.h \
  src/prove/proof.c src/prove/proof.h \
  src/prove/prover.c src/prove/prover.h \
  src/prove/ranks.c src/prove/ranks.h \
  src/prove/registers.c src/prove/registers.h \
  src/prove/routine.c src/prove/routine.h \
  src/prove/schedule.c \
  src/prove/script.c src/prove/script.h \
  src/prove/sorts.c src/prove/sorts.h \
  src/prove/termination.c src/prove/termination.h \
  src/prove/two_heap.h \
  src/prove/two_heap_call.c \
  src/prove/two_heap_exit.c \
  src/prove/two_heap_vocabulary.c \
  src/prove/variables.h

libsupport_a_SOURCES += tests/prove/claims.c tests/prove/claims.h \
  tests/prove/mutate.c tests/prove/mutate.h tests/prove/walk.c tests/prove/walk.h
check_PROGRAMS += tests/prove/test_concrete tests/prove/test_ints tests/prove/test_mutants \
  tests/prove/test_core tests/prove/test_prover
EXTRA_DIST += tests/prove/cases

# The long mutation test. MUTANTS and SEED may be set on the command line.
MUTANTS = 5000
SEED = 1
.PHONY: check-mutants
check-mutants: tests/prove/test_mutants$(EXEEXT)
	TVLA3_MUTANTS=$(MUTANTS) TVLA3_SEED=$(SEED) TVLA3_SOURCE_DIR='$(abs_top_srcdir)' \
	  tests/prove/test_mutants$(EXEEXT)

check_PROGRAMS += tests/two_heap/test_two_heap
EXTRA_DIST += tests/two_heap/planted_bugs.tvp
