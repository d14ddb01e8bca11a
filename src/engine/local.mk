libtvla3_a_SOURCES += \
  src/engine/analysis.c src/engine/analysis.h src/engine/fixpoint.h src/engine/focus.h \
  src/engine/stages.h
