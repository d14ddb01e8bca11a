libtvla3_a_SOURCES += \
  src/report/adapter.c src/report/adapter.h \
  src/report/c_test.c src/report/c_test.h \
  src/report/c_test_calls.c \
  src/report/c_test_nodes.c \
  src/report/c_test_program.c \
  src/report/c_test_values.c \
  src/report/c_test_writer.h \
  src/report/classic.c \
  src/report/client.c \
  src/report/client_values.c \
  src/report/failed_proof.c \
  src/report/figures.c src/report/figures.h \
  src/report/format.c src/report/format.h \
  src/report/html.c \
  src/report/java_test.c src/report/java_test.h \
  src/report/java_test_calls.c \
  src/report/parts.h \
  src/report/preserve.c \
  src/report/race.c \
  src/report/refactoring.c src/report/refactoring.h \
  src/report/replay.c \
  src/report/report.c src/report/report.h \
  src/report/results.c src/report/results.h \
  src/report/results_format.c \
  src/report/safety.c \
  src/report/search.c \
  src/report/subtype.c \
  src/report/test_build.h \
  src/report/tests.c \
  src/report/transcript.c \
  src/report/tvla_log.c src/report/tvla_log.h

# The report's page is compiled into the program, as a list of bytes.
LIST_BYTES = od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
REPORT_PARTS = src/report/page.html src/report/page.css src/report/page.js
EXTRA_DIST += $(REPORT_PARTS)
BUILT_SOURCES += src/report/page.inc
CLEANFILES += src/report/page.inc
src/report/html.$(OBJEXT): src/report/page.inc
src/report/page.inc: $(REPORT_PARTS)
	$(AM_V_GEN)$(MKDIR_P) src/report && \
	  sed -e '/^@CSS[@]/{r $(srcdir)/src/report/page.css' -e 'd;}' \
	    -e '/^@JS[@]/{r $(srcdir)/src/report/page.js' -e 'd;}' $(srcdir)/src/report/page.html | \
	  $(LIST_BYTES) > $@.new && mv $@.new $@

# So is the code that supports an emitted test.
EXTRA_DIST += src/report/c_test_support.c.in
BUILT_SOURCES += src/report/c_test_support.inc
CLEANFILES += src/report/c_test_support.inc
src/report/c_test.$(OBJEXT): src/report/c_test_support.inc
src/report/c_test_support.inc: src/report/c_test_support.c.in
	$(AM_V_GEN)$(MKDIR_P) src/report && \
	  cat $(srcdir)/src/report/c_test_support.c.in | $(LIST_BYTES) > $@.new && mv $@.new $@
EXTRA_DIST += src/report/java_test_support.java.in
BUILT_SOURCES += src/report/java_test_support.inc
CLEANFILES += src/report/java_test_support.inc
src/report/java_test.$(OBJEXT): src/report/java_test_support.inc
src/report/java_test_support.inc: src/report/java_test_support.java.in
	$(AM_V_GEN)$(MKDIR_P) src/report && \
	  cat $(srcdir)/src/report/java_test_support.java.in | $(LIST_BYTES) > $@.new && mv $@.new $@
