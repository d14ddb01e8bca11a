libtvla3_a_SOURCES += \
  src/base/each.h src/symbolic/integer/decider.c src/symbolic/integer/decider.h \
  src/symbolic/integer/declared.c src/symbolic/integer/effect.c src/symbolic/integer/effect.h \
  src/symbolic/integer/equations.c src/symbolic/integer/guesses.c src/symbolic/integer/induction.h \
  src/symbolic/integer/invariant.c src/symbolic/integer/outline.c src/symbolic/integer/outline.h \
  src/symbolic/integer/quantity.c src/symbolic/integer/quantity.h src/symbolic/integer/relation_text.c \
  src/symbolic/integer/transition.c src/symbolic/integer/walk.c src/symbolic/integer/walk.h \
  src/symbolic/integer_prover.c src/symbolic/integer_prover.h

if HAVE_Z3
check_PROGRAMS += tests/adapt/test_integer_prover
endif
EXTRA_DIST += tests/adapt/pairs
