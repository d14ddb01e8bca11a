libtvla3_a_SOURCES += src/symbolic/z3_loader.c src/symbolic/z3_loader.h

# Refactoring rules. The headers are listed apart, since they are needed without Z3 too.
tvla3_SOURCES += src/cli/check_refactoring.c
libtvla3_a_SOURCES += \
  src/symbolic/batch.h \
  src/symbolic/terms.h \
  src/symbolic/rules/attempt.h \
  src/symbolic/rules/completion.h \
  src/symbolic/rules/conditions.h \
  src/symbolic/rules/decide.h \
  src/symbolic/rules/execute.h \
  src/symbolic/rules/guesses.h \
  src/symbolic/rules/holes.h \
  src/symbolic/rules/induction.h \
  src/symbolic/rules/inspector.h \
  src/symbolic/rules/instance_program.h \
  src/symbolic/rules/instance_text.h \
  src/symbolic/rules/opaque.h \
  src/symbolic/rules/sketch.h \
  src/symbolic/rules/synthesis.h \
  src/symbolic/rules/walk.h \
  src/symbolic/rules/semantics.h
if HAVE_Z3
libtvla3_a_SOURCES += \
  src/symbolic/batch.c \
  src/symbolic/rules/attempt.c \
  src/symbolic/rules/conditions.c \
  src/symbolic/rules/decide.c \
  src/symbolic/rules/execute.c \
  src/symbolic/rules/guesses.c \
  src/symbolic/rules/holes.c \
  src/symbolic/rules/induction.c \
  src/symbolic/rules/inspector.c \
  src/symbolic/rules/instance.c \
  src/symbolic/rules/instance_program.c \
  src/symbolic/rules/instance_replay.c \
  src/symbolic/rules/instance_text.c \
  src/symbolic/rules/opaque.c \
  src/symbolic/rules/sketch.c \
  src/symbolic/rules/suggest.c \
  src/symbolic/rules/synthesis.c \
  src/symbolic/rules/walk.c \
  src/symbolic/rules/semantics.c \
  src/symbolic/terms.c
check_PROGRAMS += tests/symbolic/test_rule_properties tests/symbolic/test_rules
endif
