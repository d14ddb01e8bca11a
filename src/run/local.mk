libtvla3_a_SOURCES += \
  src/run/facts.h src/run/fingerprint.h src/run/heap.h src/run/infer.h src/run/machine.h \
  src/run/pair.h src/run/pairing.h src/run/replay.h src/run/search.h src/run/sequence.h \
  src/run/subject.h
