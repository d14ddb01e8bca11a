libtvla3_a_SOURCES += \
  src/program/claim.c src/program/claim.h \
  src/program/liveness.c src/program/liveness.h \
  src/program/load.h \
  src/program/print.c src/program/print.h \
  src/program/program.c src/program/program.h
