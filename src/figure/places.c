// The locations of an analysis in the reader's terms: names, source lines, loops and methods.
#include "base/each.h"
#include "figure/analysis_view.h"
#include "figure/run_figure_set.h"
#include "prove/safety/meanings.h"

#include <string.h>

static const Label *label_at(const AnalysisView *view, size_t index) {
  return view->analysis->labels->pdata[index];
}

static const Edge *edge_at(const AnalysisView *view, size_t index) {
  return view->analysis->edges->pdata[index];
}

static GArray *labels_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(size_t));
}

static char *place_title(const Proof *proof, ProgramPoint place) {
  if (place.kind == POINT_CLIENT)
    return g_strdup("Between calls");
  if (place.kind != POINT_BODY)
    return g_strdup_printf("%s: %s", place.call_case->name,
                           place.kind == POINT_ENTRY ? "on entry" : "at the end");
  GString *title = g_string_new(place.call_case->name);
  const char *separator = ":";
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    if (place.call_case->routine[side] == NULL)
      continue;
    g_string_append_printf(title, "%s %s", separator,
                           proof->model->problem->interface->classes[side]->name);
    if (place.at[side] == NULL || (side != place.turn && statement_ends(place.at[side])))
      g_string_append(title, " done");
    else
      g_string_append_printf(title, " at line %u", place.at[side]->location.line);
    separator = ",";
  }
  return g_string_free(title, FALSE);
}

// The statements of a client that is written as a `main` stand at the start of the file.
static char *program_title(const SafetyProof *proof, size_t label) {
  const Statement *at = safety_proof_statement(proof, label);
  if (at->location.line == 1 && at->location.column == 1)
    return g_strdup("Between calls");
  g_autofree char *line = location_line_text(at->location);
  return g_strdup_printf("Before line %u: %s", at->location.line, g_strstrip(line));
}

char *analysis_view_title(const AnalysisView *view, size_t label) {
  if (view->proof != NULL)
    return place_title(view->proof, proof_place(view->proof, label));
  if (view->program != NULL)
    return program_title(view->program, label);
  return g_strconcat("At ", label_at(view, label)->name, NULL);
}

static bool same_line(Location a, Location b) {
  return a.source == b.source && a.line == b.line;
}

// The statement that is about to run at a location of a proof, or NULL.
static const Statement *running_statement(ProgramPoint place) {
  return place.kind == POINT_BODY ? place.at[place.turn] : NULL;
}

// A line of several statements starts where control comes in from another line.
static bool starts_line(const Routine *routine, const Statement *statement) {
  const size_t index = routine_index(routine, statement);
  if (index == 0 || statement_heads_loop(routine, statement))
    return true;
  FOR_EACH_STATEMENT (const Statement, other, routine->function)
    if ((other->next == index || other->otherwise == index) &&
        !same_line(other->location, statement->location))
      return true;
  return false;
}

// Between two meetings the steps form a tree, and each comes after the one that leads to it. A line
// gets the meetings that lie on it, or if there are none, those from which it is reached.
static void add_program_starts(const SafetyProof *proof, GArray *starts) {
  const HeapProgram *code = proof->code;
  g_autofree size_t *labels = g_new(size_t, code->nodes->len); // by node: of its last meeting
  g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);    // the lines that have one
  FOR_EACH_VALUE (const HeapNode, node, code->nodes) {
    labels[node_index] = node->starts_statement ? script_label(proof->encoding.script,
                                                               proof->encoding.points[node_index])
                                                : NO_INDEX;
    if (labels[node_index] == NO_INDEX)
      continue;
    g_array_append_vals(starts, &(LineStart){node->at->location, 0, labels[node_index]}, 1);
    g_hash_table_add(met, GUINT_TO_POINTER(node->at->location.line));
  }
  FOR_EACH_VALUE (const HeapStep, step, code->steps) {
    const HeapNode *from = heap_program_node(code, step->from),
                   *to = heap_program_node(code, step->to);
    if (to->starts_statement || labels[step->from] == NO_INDEX)
      continue;
    labels[step->to] = labels[step->from];
    if (!same_line(from->at->location, to->at->location) &&
        !g_hash_table_contains(met, GUINT_TO_POINTER(to->at->location.line)))
      g_array_append_vals(starts, &(LineStart){to->at->location, 0, labels[step->to]}, 1);
  }
}

GArray *analysis_view_line_starts(const AnalysisView *view) {
  GArray *starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  if (view->program != NULL)
    add_program_starts(view->program, starts);
  for (size_t i = 0; analysis_view_is_classic(view) && i < view->analysis->edges->len; i++) {
    LineStart start = {edge_at(view, i)->location, 0, edge_at(view, i)->source};
    g_array_append_val(starts, start);
  }
  for (size_t label = 0; view->proof != NULL && label < view->analysis->labels->len; label++) {
    ProgramPoint place = proof_place(view->proof, label);
    const Statement *statement = running_statement(place);
    if (statement != NULL && !place.minor && starts_line(place.routine[place.turn], statement)) {
      LineStart start = {statement->location, place.turn, label};
      g_array_append_val(starts, start);
    }
  }
  return starts;
}

GArray *line_start_labels(const GArray *starts) {
  GArray *labels = labels_new();
  FOR_EACH_VALUE (const LineStart, start, starts)
    g_array_append_val(labels, start->label);
  return labels;
}

static bool edge_runs_line(const AnalysisView *view, const Edge *edge, const LineStart *start) {
  if (view->program != NULL)
    return same_line(safety_proof_statement(view->program, edge->source)->location,
                     start->location);
  if (view->proof == NULL)
    return same_line(edge->location, start->location);
  ProgramPoint place = proof_place(view->proof, edge->source);
  const Statement *statement = running_statement(place);
  return statement != NULL && place.turn == start->side &&
         same_line(statement->location, start->location);
}

GPtrArray *analysis_view_edges_of_line(const AnalysisView *view, const GArray *starts) {
  GPtrArray *edges = g_ptr_array_new();
  FOR_EACH (Edge, edge, view->analysis->edges)
    FOR_EACH_VALUE (const LineStart, start, starts)
      if (edge_runs_line(view, edge, start)) {
        g_ptr_array_add(edges, edge);
        break;
      }
  return edges;
}

GArray *analysis_view_labels_named(const AnalysisView *view, const char *pattern) {
  GArray *labels = labels_new();
  for (size_t i = 0; i < view->analysis->labels->len; i++)
    if (g_pattern_match_simple(pattern, label_at(view, i)->name))
      g_array_append_val(labels, i);
  return labels;
}

typedef enum PointVisit { VISIT_NONE, VISIT_OPEN, VISIT_DONE } PointVisit;

// Depth first, without recursion: a loop head is the target of an edge back to an open location.
static void mark_loop_heads(const AnalysisView *view, bool *is_head) {
  const GPtrArray *edges = view->analysis->edges;
  g_autofree PointVisit *visits = g_new0(PointVisit, view->analysis->labels->len + 1);
  g_autofree size_t *next_edge = g_new0(size_t, view->analysis->labels->len + 1);
  g_autoptr(GArray) stack = labels_new();
  if (edges->len > 0)
    g_array_append_val(stack, edge_at(view, 0)->source);
  while (stack->len > 0) {
    size_t label = g_array_index(stack, size_t, stack->len - 1);
    visits[label] = VISIT_OPEN;
    while (next_edge[label] < edges->len && edge_at(view, next_edge[label])->source != label)
      next_edge[label]++;
    if (next_edge[label] == edges->len) {
      visits[label] = VISIT_DONE;
      g_array_set_size(stack, stack->len - 1);
      continue;
    }
    size_t target = edge_at(view, next_edge[label]++)->target;
    is_head[target] |= visits[target] == VISIT_OPEN;
    if (visits[target] == VISIT_NONE)
      g_array_append_val(stack, target);
  }
}

static bool call_case_is_named(const CallCase *call_case, const char *name) {
  return strcmp(call_case->name, name) == 0 || operation_is_named(call_case->operation, name);
}

typedef bool PlaceTest(ProgramPoint place);

static bool is_at_loop_heads(ProgramPoint place) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (place.at[side] == NULL || !statement_heads_loop(place.routine[side], place.at[side]))
      return false;
  return place.kind == POINT_BODY;
}

static bool is_at_loop_head(ProgramPoint place) {
  return running_statement(place) != NULL &&
         statement_heads_loop(place.routine[place.turn], running_statement(place));
}

static bool is_at_either_end(ProgramPoint place) {
  const Statement *statement = running_statement(place);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB && statement != NULL; side++) {
    const Routine *routine = place.call_case->routine[side];
    if (routine != NULL && place.at[side] != routine->function->statements)
      return false;
  }
  return statement != NULL || place.kind == POINT_EXIT;
}

static void add_places(const AnalysisView *view, const char *method, PlaceTest *test,
                       GArray *labels) {
  for (size_t label = 0; label < view->analysis->labels->len; label++) {
    ProgramPoint place = proof_place(view->proof, label);
    if (place.call_case != NULL && !place.minor && call_case_is_named(place.call_case, method) &&
        fixpoint_structure_count(view->fixpoint, label) > 0 && test(place))
      g_array_append_val(labels, label);
  }
}

// Where both sides are in their loops comes first. A figure set takes a repeated label only once.
static GArray *method_labels(const AnalysisView *view, const char *method) {
  GArray *labels = labels_new();
  add_places(view, method, is_at_loop_heads, labels);
  add_places(view, method, is_at_loop_head, labels);
  if (labels->len == 0)
    add_places(view, method, is_at_either_end, labels);
  return labels;
}

static bool ends_run(const HeapNode *node) {
  return node->starts_statement && statement_ends(node->at);
}

static gint compare_lines(gconstpointer left, gconstpointer right, gpointer proof) {
  const uint32_t a = safety_proof_statement(proof, *(const size_t *)left)->location.line;
  const uint32_t b = safety_proof_statement(proof, *(const size_t *)right)->location.line;
  return (a > b) - (a < b);
}

// The heads of loops, or the ends of functions, in the order of the source.
static GArray *program_labels(const SafetyProof *proof, bool ends) {
  GArray *labels = labels_new();
  FOR_EACH_VALUE (const HeapNode, node, proof->code->nodes) {
    const size_t label = script_label(proof->encoding.script, proof->encoding.points[node_index]);
    if ((ends ? ends_run(node) : node->heads_loop) && label != NO_INDEX)
      g_array_append_val(labels, label);
  }
  g_array_sort_with_data(labels, compare_lines, (gpointer)proof);
  return labels;
}

GArray *analysis_view_loop_heads(const AnalysisView *view, const char *method) {
  if (view->program != NULL)
    return program_labels(view->program, false);
  if (view->proof != NULL)
    return method_labels(view, method);
  g_autofree bool *is_head = g_new0(bool, view->analysis->labels->len + 1);
  mark_loop_heads(view, is_head);
  GArray *labels = labels_new();
  for (size_t label = 0; label < view->analysis->labels->len; label++)
    if (is_head[label])
      g_array_append_val(labels, label);
  return labels;
}

GArray *analysis_view_printed_labels(const AnalysisView *view) {
  GArray *labels = labels_new();
  for (size_t label = 0; label < view->analysis->labels->len; label++)
    if (label_at(view, label)->printed)
      g_array_append_val(labels, label);
  return labels;
}

GArray *analysis_view_main_labels(const AnalysisView *view) {
  if (view->proof != NULL)
    return g_array_append_val(labels_new(), view->proof->invariant);
  if (view->program != NULL) {
    g_autoptr(GArray) heads = program_labels(view->program, false);
    return heads->len > 0 ? g_steal_pointer(&heads) : program_labels(view->program, true);
  }
  size_t count = view->analysis->labels->len;
  GArray *labels = analysis_view_printed_labels(view);
  if (labels->len < count)
    return labels;
  g_autofree bool *is_inner = g_new0(bool, count + 1);
  FOR_EACH (const Edge, edge, view->analysis->edges)
    is_inner[edge->source] |= edge->source != edge_at(view, 0)->source;
  for (size_t label = count; label-- > 0;)
    if (is_inner[label] || fixpoint_structure_count(view->fixpoint, label) == 0)
      g_array_remove_index(labels, label);
  return labels;
}
