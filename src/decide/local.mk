libtvla3_a_SOURCES += \
  src/decide/decide.c src/decide/decide.h \
  src/decide/evidence.c src/decide/evidence.h \
  src/decide/facts.c src/decide/facts.h \
  src/decide/safety.c src/decide/safety.h \
  src/decide/searches.c src/decide/searches.h \
  src/decide/testing.c src/decide/testing.h

check_PROGRAMS += tests/decide/test_decide
EXTRA_DIST += tests/decide/cases
