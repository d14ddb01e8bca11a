libtvla3_a_SOURCES += \
  src/engine/analysis.c src/engine/analysis.h \
  src/engine/arithmetic.c src/engine/arithmetic.h \
  src/engine/blur.c src/engine/blur.h \
  src/engine/code.c src/engine/code.h \
  src/engine/coerce.c src/engine/coerce.h \
  src/engine/cycles.c src/engine/cycles.h \
  src/engine/dead_ends.c src/engine/dead_ends.h \
  src/engine/events.c src/engine/events.h \
  src/engine/fixpoint.c src/engine/fixpoint.h \
  src/engine/flow.c src/engine/flow.h \
  src/engine/focus.c src/engine/focus.h \
  src/engine/focus_plan.c src/engine/focus_plan.h \
  src/engine/focus_scan.c src/engine/focus_scan.h \
  src/engine/incompleteness.c src/engine/incompleteness.h \
  src/engine/join.c src/engine/join.h \
  src/engine/result.c \
  src/engine/stages.c src/engine/stages.h \
  src/engine/statistics.c src/engine/statistics.h \
  src/engine/stopwatch.h \
  src/engine/store.h \
  src/engine/transformer.c src/engine/transformer.h \
  src/engine/transition_graph.c src/engine/transition_graph.h \
  src/engine/update.c src/engine/update.h \
  src/engine/worker_pool.c src/engine/worker_pool.h

check_PROGRAMS += tests/engine/test_engine tests/engine/test_numbers tests/engine/test_properties
THREAD_TESTS += tests/engine/test_properties

# CORPUS names a folder of TVLA's examples with their results. For BENCH_FLAGS see bench.py --help.
CORPUS = $(abs_top_srcdir)/../shared/tvla-corpus
EXTRA_PROGRAMS += bench/measure
bench_measure_LDADD =
CLEANFILES += bench/measure$(EXEEXT)
EXTRA_DIST += bench/bench.py bench/libraries.py bench/libraries

.PHONY: bench
bench: all bench/measure$(EXEEXT)
	@python3 $(srcdir)/bench/bench.py . --corpus '$(CORPUS)' $(BENCH_FLAGS)
