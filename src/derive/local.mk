libtvla3_a_SOURCES += \
  src/derive/closure.c src/derive/closure.h \
  src/derive/closure_delta.c src/derive/closure_delta.h \
  src/derive/constraints.c src/derive/constraints.h \
  src/derive/definitions.c src/derive/definitions.h \
  src/derive/delta.c src/derive/delta.h \
  src/derive/differencing.c src/derive/differencing.h \
  src/derive/edge_change.c src/derive/edge_change.h \
  src/derive/instances.c src/derive/instances.h \
  src/derive/miniscope.c src/derive/miniscope.h \
  src/derive/new_nodes.c src/derive/new_nodes.h \
  src/derive/normal_form.c src/derive/normal_form.h \
  src/derive/removed_nodes.c src/derive/removed_nodes.h \
  src/derive/simplify.c src/derive/simplify.h

check_PROGRAMS += tests/derive/test_derive tests/derive/test_focus tests/derive/test_libraries
DERIVE_TEST_SOURCES = tests/derive/worlds.c tests/derive/worlds.h
tests_derive_test_derive_SOURCES = tests/derive/test_derive.c $(DERIVE_TEST_SOURCES)
tests_derive_test_focus_SOURCES = tests/derive/test_focus.c $(DERIVE_TEST_SOURCES)
tests_derive_test_libraries_SOURCES = tests/derive/test_libraries.c $(DERIVE_TEST_SOURCES)
