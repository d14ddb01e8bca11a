libtvla3_a_SOURCES += \
  src/same/bisimulation.c src/same/bisimulation.h \
  src/same/bodies.c src/same/bodies.h \
  src/same/checkpoint.c src/same/checkpoint.h \
  src/same/determinacy.c src/same/determinacy.h \
  src/same/edit.c src/same/edit.h \
  src/same/lines.c src/same/lines.h \
  src/same/relevance.c src/same/relevance.h \
  src/same/remainder.c src/same/remainder.h \
  src/same/renaming.c src/same/renaming.h \
  src/same/same_code.c src/same/same_code.h \
  src/same/statements.c src/same/statements.h \
  src/same/stretches.c src/same/stretches.h

libsupport_a_SOURCES += tests/same/disguise.c tests/same/disguise.h
check_PROGRAMS += tests/same/test_disguises tests/same/test_same_code
EXTRA_DIST += tests/same/cases
