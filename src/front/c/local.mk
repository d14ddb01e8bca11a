libtvla3_a_SOURCES += \
  src/front/c/load.c src/front/c/load.h

if HAVE_LIBCLANG
plugin_PROGRAMS += plugins/c.so
endif
plugins_c_so_SOURCES = \
  src/front/c/aggregate.c \
  src/front/c/allocation.c \
  src/front/c/arithmetic.c \
  src/front/c/assignment.c \
  src/front/c/body.h \
  src/front/c/call.c \
  src/front/c/calling_style.c src/front/c/calling_style.h \
  src/front/c/characters.c \
  src/front/c/cursor.c src/front/c/cursor.h \
  src/front/c/effects.c \
  src/front/c/expression.c \
  src/front/c/function.c \
  src/front/c/function_pointers.c \
  src/front/c/initializer.c \
  src/front/c/input.c \
  src/front/c/interface.c \
  src/front/c/items.c src/front/c/items.h \
  src/front/c/library.c \
  src/front/c/link.c \
  src/front/c/memory_functions.c \
  src/front/c/output.c \
  src/front/c/parse.c \
  src/front/c/place.c \
  src/front/c/plugin.c \
  src/front/c/promises.c \
  src/front/c/roles.c src/front/c/roles.h \
  src/front/c/rand.c \
  src/front/c/statement.c \
  src/front/c/strings.c \
  src/front/c/survey.c \
  src/front/c/types.c \
  src/front/c/unit.c src/front/c/unit.h \
  src/front/c/usage.c src/front/c/usage.h \
  src/front/c/value_roles.c src/front/c/value_roles.h \
  src/front/c/variadic.c \
  src/front/c/verifier.c \
  src/front/c/whole_program.c
plugins_c_so_CFLAGS = $(PLUGIN_CFLAGS) $(LIBCLANG_CFLAGS)
plugins_c_so_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_c_so_LDADD = $(LIBCLANG_LIBS) $(GLIB_LIBS)

# The models of the C library become an array of bytes.
EXTRA_DIST += src/front/c/library_models.c.in
BUILT_SOURCES += src/front/c/library_models.inc
CLEANFILES += src/front/c/library_models.inc
src/front/c/plugins_c_so-library.$(OBJEXT): src/front/c/library_models.inc
src/front/c/library_models.inc: src/front/c/library_models.c.in
	$(AM_V_GEN)$(MKDIR_P) src/front/c && \
	  cat $(srcdir)/src/front/c/library_models.c.in | $(LIST_BYTES) > $@.new && mv $@.new $@

libsupport_a_SOURCES += tests/c/cases.c tests/c/cases.h tests/c/generate.c tests/c/generate.h
check_PROGRAMS += tests/c/test_c tests/c/test_compiler tests/c/test_language
check_PROGRAMS += tests/c/test_c_mutants tests/c/test_roles
EXTRA_DIST += tests/c/cases
