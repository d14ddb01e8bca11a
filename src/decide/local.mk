libtvla3_a_SOURCES += \
  src/decide/decide.c src/decide/decide.h \
  src/decide/evidence.c src/decide/evidence.h \
  src/decide/testing.c src/decide/testing.h

check_PROGRAMS += tests/decide/test_decide
