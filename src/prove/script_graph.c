// The graph of a script, and how it becomes the labels and edges of the analysis.
#include "prove/script_private.h"

#include "tvp/classic/tvp_write.h"

static ScriptPoint *node_at(const Script *script, Point point) {
  return &g_array_index(script->nodes, ScriptPoint, point);
}

Point script_point(Script *script, ProgramPoint place, const char *name) {
  const Point point = script->nodes->len;
  const char *unique = g_string_chunk_insert(script->strings, name);
  while (g_hash_table_contains(script->names, unique))
    unique = script_text(script, "%s_", unique);
  const ScriptPoint node = {
      .name = unique, .place = place, .parent = point, .skips_to = NO_POINT, .label = NO_INDEX};
  g_array_append_val(script->nodes, node);
  g_hash_table_add(script->names, (gpointer)unique);
  return point;
}

Point script_landmark(Script *script, ProgramPoint place, const char *name) {
  const Point point = script_point(script, place, name);
  node_at(script, point)->landmark = true;
  return point;
}

Point script_meeting(Script *script, Point near) {
  const Point parent = node_at(script, near)->parent;
  ScriptPoint *outer = node_at(script, parent);
  ProgramPoint place = outer->place;
  place.minor = true;
  g_autofree char *name = g_strdup_printf("%s.%zu", outer->name, ++outer->children);
  const Point point = script_point(script, place, name);
  node_at(script, point)->parent = parent;
  return point;
}

const char *script_name(const Script *script, Point point) {
  return node_at(script, point)->name;
}

ProgramPoint script_place(const Script *script, Point point) {
  return node_at(script, point)->place;
}

static void add_arc(Script *script, Arc arc) {
  g_array_append_val(script->arcs, arc);
  node_at(script, arc.from)->edges++;
  if (!arc.action)
    node_at(script, arc.from)->skips_to = arc.to;
}

void script_link(Script *script, Point from, Point to) {
  if (from != NO_POINT && to != NO_POINT)
    add_arc(script, (Arc){.from = from, .to = to});
}

static size_t rank_number(Script *script, const char *name) {
  guint number = script->ranks->len;
  if (!g_ptr_array_find_with_equal_func(script->ranks, name, g_str_equal, &number))
    g_ptr_array_add(script->ranks, g_string_chunk_insert(script->strings, name));
  return number;
}

Point script_edge(Script *script, Point from, const Action *action, RankChange change,
                  const char *rank) {
  const Point to = script_meeting(script, from);
  add_arc(script, (Arc){from, to, action, change, rank ? rank_number(script, rank) : 0});
  return to;
}

// ---- Labels and edges

static bool only_skips(const ScriptPoint *node) {
  return node->edges == 1 && node->skips_to != NO_POINT && !node->landmark;
}

// Where the Skips from a Point lead. On a cycle of them, one Point becomes a landmark and stays.
static Point resolve(Script *script, Point point) {
  for (size_t steps = 0; only_skips(node_at(script, point)); steps++) {
    if (steps > script->nodes->len)
      node_at(script, point)->landmark = true;
    else
      point = node_at(script, point)->skips_to;
  }
  return point;
}

static size_t make_label(Script *script, Point point) {
  ScriptPoint *node = node_at(script, point);
  if (node->label == NO_INDEX) {
    node->label =
        analysis_label(script->analysis, node->name, library_location(script->library))->index;
    g_array_append_val(script->by_label, point);
  }
  return node->label;
}

// The engine enters at the source of the first edge.
static void put_entry_first(GArray *arcs) {
  guint first = 0;
  while (first < arcs->len && g_array_index(arcs, Arc, first).from != 0)
    first++;
  g_assert(first < arcs->len);
  const Arc entry = g_array_index(arcs, Arc, first);
  g_array_remove_index(arcs, first);
  g_array_prepend_val(arcs, entry);
}

void script_add_graph(Script *script) {
  node_at(script, 0)->landmark = true;
  put_entry_first(script->arcs);
  FOR_EACH_VALUE (Arc, arc, script->arcs)
    arc->to = resolve(script, arc->to);
  const Action *skip = script_adopt(script, script_draft(script, "skip"));
  guint kept = 0;
  FOR_EACH_VALUE (const Arc, arc, script->arcs) {
    if (only_skips(node_at(script, arc->from)))
      continue;
    const size_t source = make_label(script, arc->from);
    analysis_add_edge(script->analysis, source, arc->action ? arc->action : skip,
                      make_label(script, arc->to), library_location(script->library));
    g_array_index(script->arcs, Arc, kept++) = *arc;
  }
  g_array_set_size(script->arcs, kept);
}

size_t script_label(const Script *script, Point point) {
  return node_at(script, point)->label;
}

ProgramPoint script_label_place(const Script *script, size_t label) {
  return script_place(script, g_array_index(script->by_label, Point, label));
}

EdgeProgress script_progress(const Script *script, const Edge *edge) {
  const Arc *arc = &g_array_index(script->arcs, Arc, edge->index);
  return (EdgeProgress){node_at(script, arc->from)->place.must_end, arc->change, arc->rank};
}

// ---- As text

static const ProgramPoint *source_place(const Script *script, size_t edge) {
  return &node_at(script, g_array_index(script->arcs, Arc, edge).from)->place;
}

// Names each call, and quotes each source line, where its edges begin.
static void comment_on(const Edge *edge, void *script, GString *out) {
  const ProgramPoint *place = source_place(script, edge->index);
  const ProgramPoint *previous = edge->index ? source_place(script, edge->index - 1) : NULL;
  if (place->call_case && (!previous || place->call_case != previous->call_case))
    g_string_append_printf(out, "\n// ---- %s\n", place->call_case->name);
  const Statement *at = place->kind == POINT_BODY ? place->at[place->turn] : NULL;
  const Statement *before =
      previous && previous->kind == POINT_BODY && previous->turn == place->turn
          ? previous->at[place->turn]
          : NULL;
  if (!at || !at->location.source || (before && before->location.line == at->location.line))
    return;
  // Without these characters a comment cannot be taken for a directive, or go on to the next line.
  g_autofree char *line = g_strdelimit(g_strstrip(location_line_text(at->location)), "@\\", ' ');
  g_string_append_printf(out, "// side %s, line %u: %.100s\n", side_letter(place->turn),
                         at->location.line, g_str_is_ascii(line) ? line : "");
}

char *script_to_tvp(const Script *script, const Analysis *analysis) {
  GString *text = g_string_new(NULL);
  tvp_write(analysis, comment_on, (void *)script, text);
  return g_string_free(text, false);
}
