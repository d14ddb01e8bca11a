libtvla3_a_SOURCES += \
  src/apps/preserve/divergence.c src/apps/preserve/divergence.h \
  src/apps/preserve/calling_out.c src/apps/preserve/calling_out.h \
  src/apps/preserve/canonical.c src/apps/preserve/canonical.h \
  src/apps/preserve/reachable_classes.c src/apps/preserve/reachable_classes.h \
  src/apps/preserve/choices.c src/apps/preserve/choices.h \
  src/apps/preserve/choices_read.c \
  src/apps/preserve/copier.c src/apps/preserve/copier.h \
  src/apps/preserve/copier_body.c \
  src/apps/preserve/entry_methods.c src/apps/preserve/entry_methods.h \
  src/apps/preserve/equivalence.c src/apps/preserve/equivalence.h \
  src/apps/preserve/slice.c src/apps/preserve/slice.h \
  src/apps/preserve/execution.c src/apps/preserve/execution.h \
  src/apps/preserve/facade.c src/apps/preserve/facade.h \
  src/apps/preserve/forward.c src/apps/preserve/forward.h \
  src/apps/preserve/trace_search.c src/apps/preserve/trace_search.h \
  src/apps/preserve/choice_system.c src/apps/preserve/choice_system.h \
  src/apps/preserve/lockstep.c src/apps/preserve/lockstep.h \
  src/apps/preserve/external_calls.c src/apps/preserve/external_calls.h \
  src/apps/preserve/outcome.c src/apps/preserve/outcome.h \
  src/apps/preserve/revision.c src/apps/preserve/revision.h \
  src/apps/preserve/splice.c src/apps/preserve/splice.h \
  src/apps/preserve/suspension.c src/apps/preserve/suspension.h \
  src/apps/preserve/transcript.c src/apps/preserve/transcript.h \
  src/apps/preserve/unit.c src/apps/preserve/unit.h

check_PROGRAMS += tests/preserve/test_claims tests/preserve/test_theorem
