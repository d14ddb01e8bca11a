# One build for the whole tree. Each folder lists its sources, tests and data in a local.mk.

AM_CPPFLAGS = -I$(top_srcdir)/src -I$(top_builddir)/src -I$(top_srcdir)/tests \
  $(patsubst -I%,-isystem %,$(GLIB_CFLAGS) $(CGRAPH_CFLAGS) $(CMOCKA_CFLAGS)) \
  -D_GNU_SOURCE \
  -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_64 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_64
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
  -Wstrict-prototypes -Wmissing-prototypes -Wpointer-arith $(WERROR)
AM_YFLAGS = -d -Wall
ARFLAGS = cr

noinst_LIBRARIES = libtvla3.a
libtvla3_a_SOURCES =
LIBRARIES_USED = libtvla3.a $(GLIB_LIBS) $(CGRAPH_LIBS) -lm

# A plug-in (src/base/plugin.h) is built like a program. For the plug-in x, a local.mk says:
#
#   plugin_PROGRAMS += plugins/x.so
#   plugins_x_so_SOURCES = ...
#   plugins_x_so_CFLAGS = $(PLUGIN_CFLAGS) $(X_CFLAGS)
#   plugins_x_so_LDFLAGS = $(PLUGIN_LDFLAGS)
#   plugins_x_so_LDADD = $(X_LIBS) $(GLIB_LIBS)
plugindir = $(pkglibdir)/plugins
plugin_PROGRAMS =
PLUGIN_CFLAGS = $(AM_CFLAGS) -fPIC -fvisibility=hidden

# Every program holds and exports the functions of libtvla3.a that plug-ins call. Exporting all
# would replace the functions of the same name in other libraries, such as libselinux's context_new.
AM_LDFLAGS = -Wl,@plugin-imports
EXTRA_libtvla3_a_DEPENDENCIES = plugin-imports
plugin-imports: $(plugin_PROGRAMS) $(libtvla3_a_OBJECTS)
	$(AM_V_GEN){ $(NM) -Pg --defined-only $(libtvla3_a_OBJECTS) && \
	  for plugin in $(plugin_PROGRAMS); do $(NM) -PDu $$plugin; done; } | \
	  $(AWK) '$$2 != "U" { ours[$$1] } \
	    $$2 == "U" && $$1 in ours { print "-u", $$1, "--export-dynamic-symbol=" $$1 }' > $@

bin_PROGRAMS = tvla3
tvla3_SOURCES = src/cli/main.c
tvla3_LDADD = $(LIBRARIES_USED)

# Test programs link LDADD.
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES = tests/support/support.c tests/support/support.h
LDADD = libsupport.a $(LIBRARIES_USED) $(CMOCKA_LIBS)
check_PROGRAMS =
dist_check_SCRIPTS = tests/architecture/test_layers
TESTS = $(check_PROGRAMS) $(dist_check_SCRIPTS)
THREAD_TESTS =
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_COMPILER = $(top_srcdir)/tests/support/run-test
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP \
  TVLA3_SOURCE_DIR='$(abs_top_srcdir)' TVLA3_BUILD_DIR='$(abs_top_builddir)';

BUILT_SOURCES =
CLEANFILES = plugin-imports
EXTRA_PROGRAMS =
EXTRA_DIST = README.md bootstrap doc examples tests/support/run-test $(LIBRARY_FOLDERS)

include src/base/local.mk
include src/logic/local.mk
include src/numeric/local.mk
include src/engine/local.mk
include src/tvp/local.mk
include src/ir/local.mk
include src/front/paired/local.mk
include src/front/c/local.mk
include src/front/java/local.mk
include src/run/local.mk
include src/search/local.mk
include src/same/local.mk
include src/smt/local.mk
include src/prove/local.mk
include src/decide/local.mk
include src/apps/preserve/local.mk
include src/apps/adapt/local.mk
include src/apps/refactor/local.mk
include src/figure/local.mk
include src/report/local.mk
include src/cli/local.mk

# The TVP libraries are installed whole, so that a new file needs no entry here.
LIBRARY_FOLDERS = predicates tvp
list_libraries = (cd $(srcdir) && find $(LIBRARY_FOLDERS) -type f ! -name '*~')

install-data-local:
	$(list_libraries) | while read -r file; do \
	  $(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/$${file%/*}" && \
	  $(INSTALL_DATA) "$(srcdir)/$$file" "$(DESTDIR)$(pkgdatadir)/$$file" || exit 1; \
	done

uninstall-local:
	$(list_libraries) | while read -r file; do rm -f "$(DESTDIR)$(pkgdatadir)/$$file"; done

# The installed program must find the installed libraries and plug-ins from any folder.
installcheck-local:
	examples="$$(cd $(srcdir) && pwd)/examples" && cd / && \
	  "$(DESTDIR)$(bindir)/tvla3" check "$$examples/dll_sll.tvp" && \
	  LD_DEBUG=files "$(DESTDIR)$(bindir)/tvla3" draw "$$examples/classic/reverse.tvp" --cfg -o - \
	    2>&1 | grep "calling init: .*/$(PACKAGE)/plugins/graphviz.so"
if HAVE_JAVA
	examples="$$(cd $(srcdir) && pwd)/examples/cs61b" && cd / && \
	  "$(DESTDIR)$(bindir)/tvla3" test --reference "$$examples/ArrayDeque.java" \
	    "$$examples/LinkedListDeque.java" --run 'addLast(d1); get(0)'
endif

# The tests that start threads, for a build with ThreadSanitizer.
.PHONY: check-threads
check-threads: all
	TVLA3_ONLY_THREADS=1 \
	  $(MAKE) $(AM_MAKEFLAGS) check check_PROGRAMS='$(THREAD_TESTS)' TESTS='$(THREAD_TESTS)'

# For tools that parse the sources, such as clang-tidy.
.PHONY: print-cppflags
print-cppflags:
	@echo -DHAVE_CONFIG_H $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(LIBCLANG_CFLAGS) \
	  $(patsubst -I%,-isystem %,$(CAIRO_CFLAGS) $(ARCHIVE_CFLAGS))
