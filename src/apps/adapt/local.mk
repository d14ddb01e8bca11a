libtvla3_a_SOURCES += \
  src/apps/adapt/adapt.c src/apps/adapt/adapt.h \
  src/apps/adapt/audit.c src/apps/adapt/audit.h \
  src/apps/adapt/body.c src/apps/adapt/body.h \
  src/apps/adapt/coupling.c src/apps/adapt/coupling.h \
  src/apps/adapt/coupling_equations.c \
  src/apps/adapt/coupling_traversals.c \
  src/apps/adapt/failure_reason.c \
  src/apps/adapt/finder.c src/apps/adapt/finder.h \
  src/apps/adapt/finder_exits.c \
  src/apps/adapt/finder_plans.c \
  src/apps/adapt/finder_reads.c \
  src/apps/adapt/finder_terms.c \
  src/apps/adapt/finder_tests.c \
  src/apps/adapt/fit.c src/apps/adapt/fit.h \
  src/apps/adapt/prototype.c src/apps/adapt/prototype.h \
  src/apps/adapt/prototype_run.c \
  src/apps/adapt/relevance.c \
  src/apps/adapt/sample.c src/apps/adapt/sample.h \
  src/apps/adapt/scorer.c src/apps/adapt/scorer.h \
  src/apps/adapt/script.c src/apps/adapt/script.h \
  src/apps/adapt/task.c src/apps/adapt/task.h \
  src/apps/adapt/writer.c src/apps/adapt/writer.h \
  src/apps/adapt/writer_body.c

if HAVE_Z3
check_PROGRAMS += tests/adapt/test_adapt tests/adapt/test_integer_prover
endif
EXTRA_DIST += tests/adapt/pairs
