libtvla3_a_SOURCES += src/engine/analysis.h src/engine/focus.h src/engine/fixpoint.h \
  src/engine/stages.h
