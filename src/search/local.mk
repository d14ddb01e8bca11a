libtvla3_a_SOURCES += \
  src/search/breadth_first.c \
  src/search/call_system.c src/search/call_system.h \
  src/search/choices.c src/search/choices.h \
  src/search/fact_candidates.c src/search/fact_candidates.h \
  src/search/findings.c src/search/findings.h \
  src/search/infer.c src/search/infer.h \
  src/search/long_runs.c src/search/long_runs.h \
  src/search/places.c src/search/places.h \
  src/search/prepare.c src/search/prepare.h \
  src/search/program_search.c src/search/program_search.h \
  src/search/propose.c src/search/propose.h \
  src/search/race_search.c src/search/race_search.h \
  src/search/race_shrink.c src/search/race_shrink.h \
  src/search/random_walk.c \
  src/search/sampler.c src/search/sampler.h \
  src/search/search.c src/search/search.h \
  src/search/shrink.c \
  src/search/steer.c src/search/steer.h \
  src/search/strategies.h \
  src/search/system.c src/search/system.h
