libtvla3_a_SOURCES += src/logic/kleene.h src/logic/vocabulary.h src/logic/formula.h \
  src/logic/structure.h src/logic/evaluate.h
