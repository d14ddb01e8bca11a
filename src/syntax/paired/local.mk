libtvla3_a_SOURCES += \
  src/syntax/paired/paired_grammar.y src/syntax/paired/paired_scanner.l \
  src/syntax/paired/habits.c src/syntax/paired/habits.h src/syntax/paired/read.h \
  src/syntax/paired/reader.c src/syntax/paired/reader.h \
  src/syntax/paired/tree.c src/syntax/paired/tree.h \
  src/syntax/paired/unparse.c src/syntax/paired/unparse.h
BUILT_SOURCES += src/syntax/paired/paired_grammar.h
