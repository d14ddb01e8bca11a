libtvla3_a_SOURCES += \
  src/tvp/preprocessor/condition.c \
  src/tvp/preprocessor/includes.c src/tvp/preprocessor/includes.h \
  src/tvp/preprocessor/input_limits.h \
  src/tvp/preprocessor/lexeme.c src/tvp/preprocessor/lexeme.h \
  src/tvp/preprocessor/macros.c src/tvp/preprocessor/macros.h \
  src/tvp/preprocessor/preprocess.c src/tvp/preprocessor/preprocess.h \
  src/tvp/preprocessor/preprocessed.c src/tvp/preprocessor/preprocessed.h

libtvla3_a_SOURCES += \
  src/tvp/derive/closure_delta.c \
  src/tvp/derive/constraints.c src/tvp/derive/constraints.h \
  src/tvp/derive/definitions.c src/tvp/derive/definitions.h \
  src/tvp/derive/delta.c src/tvp/derive/delta.h \
  src/tvp/derive/differencing.c src/tvp/derive/differencing.h \
  src/tvp/derive/edge_change.c \
  src/tvp/derive/instances.c src/tvp/derive/instances.h \
  src/tvp/derive/miniscope.c src/tvp/derive/miniscope.h \
  src/tvp/derive/new_nodes.c src/tvp/derive/new_nodes.h \
  src/tvp/derive/removed_nodes.c src/tvp/derive/removed_nodes.h \
  src/tvp/derive/simplify.c src/tvp/derive/simplify.h

libtvla3_a_SOURCES += \
  src/tvp/classic/actions.c \
  src/tvp/classic/calls.c \
  src/tvp/classic/classic_grammar.y \
  src/tvp/classic/classic_scanner.l \
  src/tvp/classic/configuration.c src/tvp/classic/configuration.h \
  src/tvp/classic/declarations.c \
  src/tvp/classic/elaborate.h \
  src/tvp/classic/formulas.c \
  src/tvp/classic/graph.c \
  src/tvp/classic/graph_check.c \
  src/tvp/classic/holes.c \
  src/tvp/classic/job.c src/tvp/classic/job.h \
  src/tvp/classic/library.c src/tvp/classic/library.h \
  src/tvp/classic/load.c src/tvp/classic/load.h \
  src/tvp/classic/names.c \
  src/tvp/classic/numbers.c \
  src/tvp/classic/parse.c src/tvp/classic/parse.h \
  src/tvp/classic/properties.c src/tvp/classic/properties.h \
  src/tvp/classic/reporter.c src/tvp/classic/reporter.h \
  src/tvp/classic/template.h \
  src/tvp/classic/tokens.c \
  src/tvp/classic/tree.h \
  src/tvp/classic/tvp_write.c src/tvp/classic/tvp_write.h \
  src/tvp/classic/tvs.h \
  src/tvp/classic/tvs_read.c \
  src/tvp/classic/tvs_write.c

BUILT_SOURCES += src/tvp/classic/classic_grammar.h

include fuzz/local.mk

check_PROGRAMS += tests/tvp/test_preprocess tests/tvp/test_classic tests/tvp/test_library \
  tests/cli/test_classic_commands
EXTRA_DIST += tests/conformance

check_PROGRAMS += tests/derive/test_derive tests/derive/test_focus tests/derive/test_libraries
DERIVE_TEST_SOURCES = tests/derive/worlds.c tests/derive/worlds.h
tests_derive_test_derive_SOURCES = tests/derive/test_derive.c $(DERIVE_TEST_SOURCES)
tests_derive_test_focus_SOURCES = tests/derive/test_focus.c $(DERIVE_TEST_SOURCES)
tests_derive_test_libraries_SOURCES = tests/derive/test_libraries.c $(DERIVE_TEST_SOURCES)
