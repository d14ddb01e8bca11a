libtvla3_a_SOURCES += \
  src/search/challenge.c src/search/challenge.h \
  src/search/explore_breadth.c \
  src/search/explore_long.c \
  src/search/explore_random.c \
  src/search/explorer.c src/search/explorer.h \
  src/search/fact_candidates.c src/search/fact_candidates.h \
  src/search/infer.c src/search/infer.h \
  src/search/places.c src/search/places.h \
  src/search/prepare.c src/search/prepare.h \
  src/search/propose.c src/search/propose.h \
  src/search/race_search.c src/search/race_search.h \
  src/search/search.c src/search/search.h \
  src/search/shrink.c \
  src/search/steer.c src/search/steer.h
