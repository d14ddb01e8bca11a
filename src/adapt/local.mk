libtvla3_a_SOURCES += \
  src/adapt/adapt.c src/adapt/adapt.h src/adapt/audit.c \
  src/adapt/audit.h src/adapt/coupling.c src/adapt/coupling.h \
  src/adapt/coupling_ties.c src/adapt/coupling_tours.c src/adapt/evidence.c \
  src/adapt/evidence.h src/adapt/excuse.c src/adapt/excuse.h \
  src/adapt/finder.c src/adapt/finder.h src/adapt/finder_exits.c \
  src/adapt/finder_plans.c src/adapt/finder_reads.c \
  src/adapt/finder_terms.c src/adapt/finder_tests.c src/adapt/fit.c \
  src/adapt/fit.h src/adapt/prototype.c src/adapt/prototype.h \
  src/adapt/prototype_near.c \
  src/adapt/prototype_run.c src/adapt/recipe.c src/adapt/recipe.h \
  src/adapt/relevance.c src/adapt/relevance.h \
  src/adapt/sample.c src/adapt/sample.h src/adapt/script.c \
  src/adapt/script.h src/adapt/task.c src/adapt/task.h \
  src/adapt/writer.c src/adapt/writer.h src/adapt/writer_recipe.c \
  src/base/each.h src/symbolic/integer/decider.c src/symbolic/integer/decider.h \
  src/symbolic/integer/declared.c src/symbolic/integer/effect.c src/symbolic/integer/effect.h \
  src/symbolic/integer/equations.c src/symbolic/integer/guesses.c src/symbolic/integer/induction.h \
  src/symbolic/integer/invariant.c src/symbolic/integer/outline.c src/symbolic/integer/outline.h \
  src/symbolic/integer/quantity.c src/symbolic/integer/quantity.h src/symbolic/integer/relation_text.c \
  src/symbolic/integer/transition.c src/symbolic/integer/walk.c src/symbolic/integer/walk.h \
  src/symbolic/integer_prover.c src/symbolic/integer_prover.h

tvla3_SOURCES += src/cli/adapt.c

if HAVE_Z3
check_PROGRAMS += tests/adapt/test_adapt tests/adapt/test_integer_prover
endif
EXTRA_DIST += tests/adapt/pairs
