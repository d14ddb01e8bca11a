libtvla3_a_SOURCES += \
  src/base/budget.c src/base/budget.h \
  src/base/cgroup.c src/base/cgroup.h \
  src/base/diagnostics.c src/base/diagnostics.h \
  src/base/diagnostics_format.c \
  src/base/each.h \
  src/base/encoding.c src/base/encoding.h \
  src/base/files.c src/base/files.h \
  src/base/files_read.c src/base/files_read.h \
  src/base/interlude.h \
  src/base/intern.c src/base/intern.h \
  src/base/json.c src/base/json.h \
  src/base/plugin.c src/base/plugin.h \
  src/base/signals.c src/base/signals.h \
  src/base/source.c src/base/source.h \
  src/base/spelling.c \
  src/base/terminal.c src/base/terminal.h \
  src/base/ticker.c src/base/ticker.h \
  src/base/verdict.c src/base/verdict.h

# Make writes this header, since only Make knows the final value of $(pkgdatadir).
BUILT_SOURCES += src/base/folders.h
CLEANFILES += src/base/folders.h
src/base/files.$(OBJEXT): src/base/folders.h
src/base/folders.h: Makefile
	@$(MKDIR_P) src/base
	@printf '#define TVLA3_%s_FOLDER "%s"\n' DATA "$(pkgdatadir)" LIB "$(pkglibdir)" \
	  BIN_TO_LIB "$$(realpath -ms --relative-to="$(bindir)" "$(pkglibdir)")" \
	  SOURCE "$$(cd $(top_srcdir) && pwd)" BUILD "$(abs_top_builddir)" > $@

check_PROGRAMS += tests/base/test_base
