// TVLA's file of graphs. Most runs write it and few read it, so the plain form is printed directly:
// for a large analysis, building each graph in cgraph would take longer than the fixpoint.
#include "figure/tvla_dot.h"

#include "base/each.h"
#include "figure/analysis_view.h"
#include "figure/write.h"

enum { MOST_ARRANGED = 2000 };

static void append_escaped(GString *out, const char *text) {
  for (const char *at = text; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\')
      g_string_append_c(out, '\\');
    g_string_append_c(out, *at == '\n' ? ' ' : *at);
  }
}

// Much faster than printf.
static void append_name(GString *out, char letter, size_t number) {
  char digits[24];
  size_t start = sizeof digits;
  do {
    digits[--start] = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  digits[--start] = letter;
  g_string_append_len(out, digits + start, (gssize)(sizeof digits - start));
}

static void append_label(GString *out, const char *text, const char *rest) {
  append_escaped(g_string_append(out, " [label=\""), text);
  g_string_append(out, rest);
}

static void append_flow(const Analysis *analysis, GString *out) {
  g_string_append(out, "digraph program {\nnode [shape=box, style=rounded];\n");
  for (size_t i = 0; i < analysis->labels->len; i++) {
    append_name(out, 'l', i);
    append_label(out, ((const Label *)analysis->labels->pdata[i])->name, "\"];\n");
  }
  FOR_EACH (const Edge, edge, analysis->edges) {
    append_name(out, 'l', edge->source);
    append_name(g_string_append(out, " -> "), 'l', edge->target);
    append_label(out, edge->action->title != NULL ? edge->action->title : edge->action->name,
                 "\"];\n");
  }
  g_string_append(out, "}\n");
}

typedef struct Arrows {
  const Usage *usage;
  size_t arity;
  GString *out;
} Arrows;

static void append_arrow(const size_t *tuple, Kleene value, void *data) {
  const Arrows *arrows = data;
  GString *out = arrows->out;
  bool maybe = value == KLEENE_HALF;
  if (arrows->arity == 1) {
    append_name(out, 'p', arrows->usage->predicate);
    append_name(g_string_append(out, " -> "), 'u', tuple[0]);
    g_string_append(out, maybe ? " [style=dashed];\n" : ";\n");
  } else {
    append_name(out, 'u', tuple[0]);
    append_name(g_string_append(out, " -> "), 'u', tuple[1]);
    append_label(out, arrows->usage->name, maybe ? "\", style=dashed];\n" : "\"];\n");
  }
}

static void append_predicate(const Structure *structure, const Usage *usage, GString *out) {
  size_t arity = vocabulary_at(structure_vocabulary(structure), usage->predicate)->arity;
  if (arity < 2 && !structure_is_clear(structure, usage->predicate)) {
    bool maybe = arity == 0 && structure_get0(structure, usage->predicate) == KLEENE_HALF;
    append_name(out, 'p', usage->predicate);
    append_label(out, usage->name, arity == 1 ? "" : maybe ? "() = 1/2" : "() = 1");
    g_string_append(out, "\", shape=plain];\n");
  }
  if (arity > 0)
    structure_list_tuples(structure, usage->predicate, append_arrow, &(Arrows){usage, arity, out});
}

static void append_plain(const Structure *structure, const Reading *reading, const char *title,
                         GString *out) {
  append_escaped(g_string_append(out, "digraph structure {\nrankdir=LR; label=\""), title);
  g_string_append(out, "\";\n");
  for (size_t node = 0; node < structure_node_count(structure); node++) {
    append_name(out, 'u', node);
    if (structure_is_summary(structure, node))
      g_string_append(out, " [peripheries=2]");
    if (structure_get1(structure, PREDICATE_AC, node) == KLEENE_HALF)
      g_string_append(out, " [style=dashed]");
    g_string_append(out, ";\n");
  }
  FOR_EACH_VALUE (const Usage, usage, reading->usages)
    append_predicate(structure, usage, out);
  g_autofree char *numbers = numbers_to_string(structure, (NumbersStyle){"=", .node_prefix = "u"});
  if (numbers != NULL)
    append_label(g_string_append(out, "numbers"), numbers, "\", shape=plain];\n");
  g_string_append(out, "}\n");
}

// Without `graphviz`, the plain form.
static void append_structure(const Structure *structure, const Reading *reading, const char *title,
                             Graphviz *graphviz, GString *out) {
  if (graphviz == NULL) {
    append_plain(structure, reading, title, out);
    return;
  }
  g_autoptr(FigureSet) figures = figure_set_new(NULL);
  Group *group = figure_set_add_group(figures, "structure", title);
  Panel *panel =
      group_add_scene(group, structure_scene(structure, reading, (SceneOptions){0}), NULL);
  g_autoptr(Picture) page = figure_set_page(figures, group, panel, SHEET_STYLE_DEFAULT, graphviz);
  picture_write_dot(page, PALETTE_GREY, out);
}

static size_t count_printed(const Fixpoint *fixpoint) {
  size_t count = fixpoint->findings->len;
  for (size_t i = 0; i < fixpoint->analysis->labels->len; i++)
    if (((const Label *)fixpoint->analysis->labels->pdata[i])->printed)
      count += fixpoint_structure_count(fixpoint, i);
  return count;
}

void tvla_dot_format(const Fixpoint *fixpoint, bool arranged, FileSink *sink, GString *out) {
  const Analysis *analysis = fixpoint->analysis;
  g_autoptr(Reading) reading = reading_of_vocabulary(analysis->vocabulary, (Selection){0});
  g_autoptr(Graphviz) graphviz =
      arranged && count_printed(fixpoint) <= MOST_ARRANGED ? graphviz_new() : NULL;
  append_flow(analysis, out);
  FOR_EACH_VALUE (const Finding, finding, fixpoint->findings) {
    const Label *label = analysis->labels->pdata[finding->edge->source];
    g_autofree char *title = g_strdup_printf("At %s: %s", label->name, finding->message->text);
    append_structure(finding->witness, reading, title, graphviz, out);
  }
  for (size_t i = 0; i < analysis->labels->len; i++) {
    const Label *label = analysis->labels->pdata[i];
    g_autofree char *title = g_strconcat("At ", label->name, NULL);
    for (size_t j = 0; label->printed && j < fixpoint_structure_count(fixpoint, i); j++) {
      append_structure(fixpoint_peek(fixpoint, i, j), reading, title, graphviz, out);
      file_sink_drain(sink, out);
    }
  }
}
