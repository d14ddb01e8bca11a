libtvla3_a_SOURCES += \
  src/apps/refactor/attempt.c src/apps/refactor/attempt.h \
  src/apps/refactor/completion.h \
  src/apps/refactor/conditions.c src/apps/refactor/conditions.h \
  src/apps/refactor/decide.c src/apps/refactor/decide.h \
  src/apps/refactor/execute.c src/apps/refactor/execute.h \
  src/apps/refactor/guesses.c src/apps/refactor/guesses.h \
  src/apps/refactor/holes.c src/apps/refactor/holes.h \
  src/apps/refactor/induction.c src/apps/refactor/induction.h \
  src/apps/refactor/instance.c \
  src/apps/refactor/instance_program.c src/apps/refactor/instance_program.h \
  src/apps/refactor/instance_replay.c \
  src/apps/refactor/instance_text.c src/apps/refactor/instance_text.h \
  src/apps/refactor/local_search.c src/apps/refactor/local_search.h \
  src/apps/refactor/opaque.c src/apps/refactor/opaque.h \
  src/apps/refactor/semantics.c src/apps/refactor/semantics.h \
  src/apps/refactor/sketch.c src/apps/refactor/sketch.h \
  src/apps/refactor/suggest.c \
  src/apps/refactor/synthesis.c src/apps/refactor/synthesis.h \
  src/apps/refactor/verifier.c src/apps/refactor/verifier.h

if HAVE_Z3
check_PROGRAMS += tests/refactor/test_rule_properties tests/refactor/test_rules
endif
