libtvla3_a_SOURCES += \
  src/smt/batch.c src/smt/batch.h \
  src/smt/integer/choice.c \
  src/smt/integer/decider.c src/smt/integer/decider.h \
  src/smt/integer/declared.c \
  src/smt/integer/effect.c src/smt/integer/effect.h \
  src/smt/integer/equations.c \
  src/smt/integer/guesses.c \
  src/smt/integer/induction.h \
  src/smt/integer/invariant.c \
  src/smt/integer/object_graph.c src/smt/integer/object_graph.h \
  src/smt/integer/quantity.c src/smt/integer/quantity.h \
  src/smt/integer/relation_text.c \
  src/smt/integer/symbolic_execution.c src/smt/integer/symbolic_execution.h \
  src/smt/integer/transition.c \
  src/smt/integer_prover.c src/smt/integer_prover.h \
  src/smt/solver.c src/smt/solver.h \
  src/smt/terms.c src/smt/terms.h \
  src/smt/z3_plugin.h

if HAVE_Z3
plugin_PROGRAMS += plugins/z3.so
plugins_z3_so_SOURCES = src/smt/z3_plugin.c
plugins_z3_so_CFLAGS = $(PLUGIN_CFLAGS)
plugins_z3_so_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_z3_so_LDADD = -lz3 $(GLIB_LIBS)
endif
