libtvla3_a_SOURCES += \
  src/figure/analysis_view.c src/figure/analysis_view.h \
  src/figure/annotate.c \
  src/figure/canvas.c src/figure/canvas.h \
  src/figure/columns.c \
  src/figure/draft.c src/figure/draft.h \
  src/figure/figure_set.c src/figure/figure_set.h \
  src/figure/flowchart.c src/figure/flowchart.h \
  src/figure/geometry.c src/figure/geometry.h \
  src/figure/graphviz.c src/figure/graphviz.h \
  src/figure/layout.c src/figure/layout.h \
  src/figure/layout_rows.c \
  src/figure/layout_trees.c \
  src/figure/legend.c \
  src/figure/method_flow.c \
  src/figure/picture.c src/figure/picture.h \
  src/figure/places.c \
  src/figure/reading.c src/figure/reading.h \
  src/figure/routes.c \
  src/figure/failure_figure_set.c src/figure/failure_figure_set.h \
  src/figure/heap_scene.c src/figure/heap_scene.h \
  src/figure/run_figure_set.c src/figure/run_figure_set.h \
  src/figure/scene.c src/figure/scene.h \
  src/figure/sheet.c \
  src/figure/sides.c \
  src/figure/stage_figure_set.c \
  src/figure/structure_scene.c \
  src/figure/suspects.c \
  src/figure/text.c src/figure/text.h \
  src/figure/tidy.c \
  src/figure/topology.c src/figure/topology.h \
  src/figure/tvla_dot.c src/figure/tvla_dot.h \
  src/figure/value_objects.c src/figure/value_objects.h \
  src/figure/write.c src/figure/write.h \
  src/figure/write_dot.c \
  src/figure/write_svg.c \
  src/figure/write_tikz.c

plugin_PROGRAMS += plugins/graphviz.so
plugins_graphviz_so_SOURCES = src/figure/graphviz_plugin.c
plugins_graphviz_so_CFLAGS = $(PLUGIN_CFLAGS)
plugins_graphviz_so_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_graphviz_so_LDADD = $(GVC_LIBS)

if HAVE_CAIRO
plugin_PROGRAMS += plugins/cairo.so
plugins_cairo_so_SOURCES = src/figure/cairo_plugin.c
plugins_cairo_so_CFLAGS = $(PLUGIN_CFLAGS) $(patsubst -I%,-isystem %,$(CAIRO_CFLAGS))
plugins_cairo_so_LDFLAGS = $(PLUGIN_LDFLAGS)
plugins_cairo_so_LDADD = $(CAIRO_LIBS) -lm
endif

check_PROGRAMS += tests/figure/test_draw tests/figure/test_layout
EXTRA_DIST += tests/figure/awkward.tvp tests/figure/awkward.tvs tests/figure/lists.tvp \
  tests/figure/check-report tests/figure/check-tikz tests/figure/report_checks.js

# These need Chromium and pdflatex, so they are not part of `make check`.
.PHONY: check-report check-tikz
check-report check-tikz: tvla3$(EXEEXT)
	$(srcdir)/tests/figure/$@ ./tvla3$(EXEEXT)

# Draws the manual's figures anew, with the commands that the manual gives for them.
.PHONY: images
images: tvla3$(EXEEXT)
	cd $(srcdir) && sed -n 's|^tvla3 \(draw .* -o doc/images/.*\)|\1|p' doc/figures.md | \
	  xargs -L 1 $(abs_builddir)/tvla3$(EXEEXT)
