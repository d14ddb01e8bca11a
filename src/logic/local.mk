libtvla3_a_SOURCES += \
  src/logic/arena.c src/logic/arena.h \
  src/logic/bits.h \
  src/logic/circuit.c src/logic/circuit.h \
  src/logic/closure.c src/logic/closure.h \
  src/logic/compile.c src/logic/compile.h \
  src/logic/compile_private.h \
  src/logic/eliminate.c \
  src/logic/embedding.c \
  src/logic/evaluate.c src/logic/evaluate.h \
  src/logic/evaluator.c src/logic/evaluator.h \
  src/logic/formula.c src/logic/formula.h \
  src/logic/formula_print.c \
  src/logic/kernel.h \
  src/logic/kernel_avx2.c \
  src/logic/kernel_portable.c \
  src/logic/kleene.h \
  src/logic/nodes.c \
  src/logic/normal_form.c src/logic/normal_form.h \
  src/logic/planes.h \
  src/logic/structure.c src/logic/structure.h \
  src/logic/vocabulary.c src/logic/vocabulary.h \
  src/logic/vocabulary_private.h

# The naive model is the reference for the tests of other folders too.
libsupport_a_SOURCES += tests/logic/model.c tests/logic/model.h
check_PROGRAMS += tests/logic/test_logic
