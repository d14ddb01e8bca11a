libtvla3_a_SOURCES += \
  src/syntax/condition.c src/syntax/condition.h \
  src/syntax/includes.c src/syntax/includes.h \
  src/syntax/input_limits.h \
  src/syntax/lexeme.c src/syntax/lexeme.h \
  src/syntax/macros.c src/syntax/macros.h \
  src/syntax/preprocess.c src/syntax/preprocess.h \
  src/syntax/preprocessed.c src/syntax/preprocessed.h
