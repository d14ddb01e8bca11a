libtvla3_a_SOURCES += \
  src/run/adopt.c src/run/adopt.h \
  src/run/bind.c \
  src/run/bytes.c src/run/bytes.h \
  src/run/callbacks.c src/run/callbacks.h \
  src/run/client_call.c src/run/client_call.h \
  src/run/describe.c src/run/describe.h \
  src/run/domain.c src/run/domain.h \
  src/run/endless.c \
  src/run/facts.c src/run/facts.h \
  src/run/failure.c src/run/failure.h \
  src/run/fingerprint.c src/run/fingerprint.h \
  src/run/handles.c src/run/handles.h \
  src/run/heap.c src/run/heap.h \
  src/run/held_nodes.c src/run/held_nodes.h \
  src/run/interleave.c src/run/interleave.h \
  src/run/invariants.c src/run/invariants.h \
  src/run/leaks.c src/run/leaks.h \
  src/run/machine.c src/run/machine.h \
  src/run/memory.c src/run/memory.h \
  src/run/pair.c src/run/pair.h \
  src/run/pair_state.c \
  src/run/pairing.c src/run/pairing.h \
  src/run/primitives.c src/run/primitives.h \
  src/run/problem.h \
  src/run/program_run.c src/run/program_run.h \
  src/run/random.c src/run/random.h \
  src/run/race.c src/run/race.h \
  src/run/replay.c src/run/replay.h \
  src/run/scenario.c src/run/scenario.h \
  src/run/scenario_parse.c \
  src/run/sequence.c src/run/sequence.h \
  src/run/ropes.c src/run/ropes.h \
  src/run/strings.c src/run/strings.h \
  src/run/thread_nodes.c src/run/thread_nodes.h \
  src/run/world.c src/run/world.h

check_PROGRAMS += tests/run/test_machine tests/run/test_search tests/run/test_threads \
  tests/run/test_command tests/run/test_strategies
libsupport_a_SOURCES += tests/run/fixture.c tests/run/fixture.h
