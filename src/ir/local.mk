libtvla3_a_SOURCES += \
  src/ir/aliases.c src/ir/aliases.h \
  src/ir/boxes.h \
  src/ir/builder.c src/ir/builder.h \
  src/ir/call_graph.c src/ir/call_graph.h \
  src/ir/claim.c src/ir/claim.h \
  src/ir/client.c src/ir/client.h \
  src/ir/client_input.c src/ir/client_input.h \
  src/ir/client_values.c src/ir/client_values.h \
  src/ir/client_main.c src/ir/client_main.h \
  src/ir/copy.c src/ir/copy.h \
  src/ir/failing_allocations.c src/ir/failing_allocations.h \
  src/ir/floats.c src/ir/floats.h \
  src/ir/function.c src/ir/function.h \
  src/ir/graph.c src/ir/graph.h \
  src/ir/indirect_calls.c src/ir/indirect_calls.h \
  src/ir/interface.c src/ir/interface.h \
  src/ir/liveness.c src/ir/liveness.h \
  src/ir/object_client.c src/ir/object_client.h \
  src/ir/primitive.c src/ir/primitive.h \
  src/ir/print.c src/ir/print.h \
  src/ir/program.c src/ir/program.h \
  src/ir/retype.c src/ir/retype.h \
  src/ir/texts.c src/ir/texts.h \
  src/ir/type.c src/ir/type.h \
  src/ir/value_graph.c src/ir/value_graph.h \
  src/ir/words.c src/ir/words.h

libtvla3_a_SOURCES += \
  src/ir/passes/addresses.c \
  src/ir/passes/anchors.c src/ir/passes/anchors.h \
  src/ir/passes/bindings.c src/ir/passes/bindings.h \
  src/ir/passes/buffers.c src/ir/passes/buffers.h \
  src/ir/passes/countdowns.c \
  src/ir/passes/counters.c src/ir/passes/counters.h \
  src/ir/passes/counter_analysis.h src/ir/passes/repeated_counts.c \
  src/ir/passes/decrements.c \
  src/ir/passes/destructions.c \
  src/ir/passes/class_flow.c src/ir/passes/class_flow.h \
  src/ir/passes/monomorphize.c src/ir/passes/objects.h \
  src/ir/passes/monomorphize_objects.c src/ir/passes/monomorphize_values.c \
  src/ir/passes/monomorphizer.h \
  src/ir/passes/real_clients.c \
  src/ir/passes/removals.c src/ir/passes/removals.h \
  src/ir/passes/representation.c src/ir/passes/representation.h \
  src/ir/passes/globals.c \
  src/ir/passes/held_iterators.c \
  src/ir/passes/inline.c src/ir/passes/inline.h \
  src/ir/passes/inline_entries.c \
  src/ir/passes/inline_recursion.c \
  src/ir/passes/inliner.h \
  src/ir/passes/keys.c \
  src/ir/passes/memory.h \
  src/ir/passes/passes.c src/ir/passes/passes.h \
  src/ir/passes/points_to.c src/ir/passes/points_to.h \
  src/ir/passes/range_guards.c src/ir/passes/range_guards.h \
  src/ir/passes/recursion.c src/ir/passes/recursion.h \
  src/ir/passes/restrict.c src/ir/passes/restrict.h \
  src/ir/passes/rewrite.c src/ir/passes/rewrite.h \
  src/ir/passes/scalarize.c src/ir/passes/scalarize.h \
  src/ir/passes/scalarize_boundary.c \
  src/ir/passes/scalarizer.h \
  src/ir/passes/shadows.c src/ir/passes/shadows.h \
  src/ir/passes/shared_globals.c src/ir/passes/shared_globals.h \
  src/ir/passes/sharpen.c \
  src/ir/passes/simplify.c src/ir/passes/simplify.h \
  src/ir/passes/split_pointer.c src/ir/passes/split_pointer.h \
  src/ir/passes/string_tracking.c \
  src/ir/passes/strings.c \
  src/ir/passes/stream_texts.c src/ir/passes/stream_texts.h \
  src/ir/passes/unset_analysis.c src/ir/passes/unset_analysis.h \
  src/ir/passes/unset_flags.c \
  src/ir/passes/values.h \
  src/ir/passes/widths.c \
  src/ir/passes/worklist.c src/ir/passes/worklist.h \
  src/ir/passes/wrapping.c src/ir/passes/wrapping.h

libsupport_a_SOURCES += tests/ir/c_like.c tests/ir/c_like.h \
  tests/ir/same_runs.c tests/ir/same_runs.h
check_PROGRAMS += tests/ir/test_passes
EXTRA_DIST += tests/ir/cases
