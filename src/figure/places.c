// The locations of an analysis in the reader's terms: names, source lines, loops and methods.
#include "base/each.h"
#include "figure/analysis_view.h"
#include "prove/proof.h"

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
  if (place.kind == PLACE_CLIENT)
    return g_strdup("Between calls");
  if (place.kind != PLACE_BODY)
    return g_strdup_printf("%s: %s", place.scenario->name,
                           place.kind == PLACE_ENTRY ? "on entry" : "at the end");
  GString *title = g_string_new(place.scenario->name);
  const char *separator = ":";
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    if (place.scenario->routine[side] == NULL)
      continue;
    g_string_append_printf(title, "%s %s", separator,
                           proof->model->problem->interface->classes[side]->name);
    if (place.at[side] == NULL || (side != place.turn && instruction_ends(place.at[side])))
      g_string_append(title, " done");
    else
      g_string_append_printf(title, " at line %u", place.at[side]->location.line);
    separator = ",";
  }
  return g_string_free(title, FALSE);
}

char *analysis_view_title(const AnalysisView *view, size_t label) {
  if (view->proof != NULL)
    return place_title(view->proof, proof_place(view->proof, label));
  return g_strconcat("At ", label_at(view, label)->name, NULL);
}

static bool same_line(Location a, Location b) {
  return a.source == b.source && a.line == b.line;
}

// The instruction that is about to run at a location of a proof, or NULL.
static const Instruction *running_instruction(ProgramPoint place) {
  return place.kind == PLACE_BODY ? place.at[place.turn] : NULL;
}

// A line of several instructions starts where control comes in from another line.
static bool starts_line(const Routine *routine, const Instruction *instruction) {
  if (instruction == routine->instructions->pdata[0] || instruction->loop != NULL)
    return true;
  FOR_EACH (const Instruction, other, routine->instructions)
    if ((other->next == instruction || other->otherwise == instruction) &&
        !same_line(other->location, instruction->location))
      return true;
  return false;
}

GArray *analysis_view_line_starts(const AnalysisView *view) {
  GArray *starts = g_array_new(FALSE, FALSE, sizeof(LineStart));
  for (size_t i = 0; view->proof == NULL && i < view->analysis->edges->len; i++) {
    LineStart start = {edge_at(view, i)->location, 0, edge_at(view, i)->source};
    g_array_append_val(starts, start);
  }
  for (size_t label = 0; view->proof != NULL && label < view->analysis->labels->len; label++) {
    ProgramPoint place = proof_place(view->proof, label);
    const Instruction *instruction = running_instruction(place);
    if (instruction != NULL && !place.minor &&
        starts_line(place.scenario->routine[place.turn], instruction)) {
      LineStart start = {instruction->location, place.turn, label};
      g_array_append_val(starts, start);
    }
  }
  return starts;
}

GArray *line_start_labels(const GArray *starts) {
  GArray *labels = labels_new();
  for (size_t i = 0; i < starts->len; i++)
    g_array_append_val(labels, g_array_index(starts, LineStart, i).label);
  return labels;
}

static bool edge_runs_line(const AnalysisView *view, const Edge *edge, const LineStart *start) {
  if (view->proof == NULL)
    return same_line(edge->location, start->location);
  ProgramPoint place = proof_place(view->proof, edge->source);
  const Instruction *instruction = running_instruction(place);
  return instruction != NULL && place.turn == start->side &&
         same_line(instruction->location, start->location);
}

GPtrArray *analysis_view_edges_of_line(const AnalysisView *view, const GArray *starts) {
  GPtrArray *edges = g_ptr_array_new();
  for (size_t i = 0; i < view->analysis->edges->len; i++) {
    bool runs = false;
    for (size_t j = 0; j < starts->len && !runs; j++)
      runs = edge_runs_line(view, edge_at(view, i), &g_array_index(starts, LineStart, j));
    if (runs)
      g_ptr_array_add(edges, view->analysis->edges->pdata[i]);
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

static bool scenario_is_named(const CallCase *scenario, const char *name) {
  const Function *const *methods = scenario->operation->method;
  return strcmp(scenario->name, name) == 0 ||
         (methods[SIDE_SUPER] != NULL && strcmp(methods[SIDE_SUPER]->name, name) == 0) ||
         strcmp(methods[SIDE_SUB]->name, name) == 0;
}

typedef bool PlaceTest(ProgramPoint place);

static bool is_at_loop_heads(ProgramPoint place) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    if (place.at[side] == NULL || place.at[side]->loop == NULL)
      return false;
  return place.kind == PLACE_BODY;
}

static bool is_at_loop_head(ProgramPoint place) {
  return running_instruction(place) != NULL && running_instruction(place)->loop != NULL;
}

static bool is_at_either_end(ProgramPoint place) {
  const Instruction *instruction = running_instruction(place);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB && instruction != NULL; side++) {
    const Routine *routine = place.scenario->routine[side];
    if (routine != NULL && place.at[side] != routine->instructions->pdata[0])
      return false;
  }
  return instruction != NULL || place.kind == PLACE_EXIT;
}

static void add_places(const AnalysisView *view, const char *method, PlaceTest *test,
                       GArray *labels) {
  for (size_t label = 0; label < view->analysis->labels->len; label++) {
    ProgramPoint place = proof_place(view->proof, label);
    if (place.scenario != NULL && !place.minor && scenario_is_named(place.scenario, method) &&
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

GArray *analysis_view_loop_heads(const AnalysisView *view, const char *method) {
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
  size_t count = view->analysis->labels->len;
  GArray *labels = analysis_view_printed_labels(view);
  if (labels->len < count)
    return labels;
  g_autofree bool *is_inner = g_new0(bool, count + 1);
  for (size_t i = 0; i < view->analysis->edges->len; i++)
    is_inner[edge_at(view, i)->source] |= edge_at(view, i)->source != edge_at(view, 0)->source;
  for (size_t label = count; label-- > 0;)
    if (is_inner[label] || fixpoint_structure_count(view->fixpoint, label) == 0)
      g_array_remove_index(labels, label);
  return labels;
}
