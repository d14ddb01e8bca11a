libtvla3_a_SOURCES += \
  src/run/adopt.c src/run/adopt.h src/run/bind.c src/run/challenge.c src/run/challenge.h \
  src/run/describe.c src/run/describe.h src/run/domain.c src/run/domain.h src/run/endless.c \
  src/run/explore_breadth.c src/run/explore_long.c src/run/explore_random.c src/run/explorer.c \
  src/run/explorer.h src/run/facts.c src/run/facts.h src/run/fingerprint.c src/run/fingerprint.h \
  src/run/heap.c src/run/heap.h src/run/infer.c src/run/infer.h src/run/interleave.c \
  src/run/interleave.h src/run/invariants.c src/run/invariants.h src/run/machine.c \
  src/run/machine.h src/run/pair.c src/run/pair.h src/run/pair_state.c src/run/pairing.c \
  src/run/pairing.h src/run/places.c src/run/places.h src/run/propose.c src/run/propose.h \
  src/run/race.c src/run/race.h src/run/race_report.c src/run/race_report.h src/run/race_search.c \
  src/run/race_search.h src/run/replay.c src/run/replay.h src/run/replay_format.c \
  src/run/scenario.c src/run/scenario.h src/run/scenario_parse.c src/run/search.c \
  src/run/search.h src/run/sequence.c src/run/sequence.h src/run/shrink.c src/run/steer.c \
  src/run/steer.h src/run/subject.c src/run/subject.h src/run/table.c src/run/table.h \
  src/run/thread_nodes.c src/run/thread_nodes.h src/run/world.c src/run/world.h

tvla3_SOURCES += src/cli/test.c src/cli/test.h src/cli/test_generated.c src/cli/test_given.c

check_PROGRAMS += tests/run/test_machine tests/run/test_search tests/run/test_threads \
  tests/run/test_command
libsupport_a_SOURCES += tests/run/fixture.c tests/run/fixture.h
