libtvla3_a_SOURCES += \
  src/syntax/condition.c src/syntax/condition.h \
  src/syntax/includes.c src/syntax/includes.h \
  src/syntax/input_limits.h \
  src/syntax/lexeme.c src/syntax/lexeme.h \
  src/syntax/macros.c src/syntax/macros.h \
  src/syntax/preprocess.c src/syntax/preprocess.h \
  src/syntax/preprocessed.c src/syntax/preprocessed.h

libtvla3_a_SOURCES += \
  src/syntax/classic/actions.c \
  src/syntax/classic/classic_grammar.y \
  src/syntax/classic/classic_scanner.l \
  src/syntax/classic/configuration.c \
  src/syntax/classic/configuration.h \
  src/syntax/classic/declarations.c \
  src/syntax/classic/job.c \
  src/syntax/classic/job.h \
  src/syntax/classic/properties.c \
  src/syntax/classic/properties.h \
  src/syntax/classic/elaborate.h \
  src/syntax/classic/graph.c \
  src/syntax/classic/graph_check.c \
  src/syntax/classic/load.c \
  src/syntax/classic/load.h \
  src/syntax/classic/names.c \
  src/syntax/classic/parse.c \
  src/syntax/classic/parse.h \
  src/syntax/classic/reporter.c \
  src/syntax/classic/reporter.h \
  src/syntax/classic/terms.c \
  src/syntax/classic/tokens.c \
  src/syntax/classic/tree.c \
  src/syntax/classic/tree.h \
  src/syntax/classic/tvs.h \
  src/syntax/classic/tvs_read.c \
  src/syntax/classic/tvs_write.c
BUILT_SOURCES += src/syntax/classic/classic_grammar.h

tvla3_SOURCES += \
  src/cli/check_classic.c \
  src/cli/classic_report.c src/cli/classic_report.h \
  src/cli/doubts.c src/cli/doubts.h \
  src/cli/progress.c src/cli/progress.h \
  src/cli/tvla.c \
  src/cli/tvla_log.c src/cli/tvla_log.h \
  src/cli/tvla_options.c src/cli/tvla_options.h

include fuzz/local.mk

check_PROGRAMS += tests/syntax/test_preprocess tests/syntax/test_classic \
  tests/cli/test_classic_commands
EXTRA_DIST += tests/conformance
