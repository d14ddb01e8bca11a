// The figure of one action at work: before, focus, coerce, precondition, update, coerce, blur.
//
// Each stage is a row. The cases that focus makes are the columns, and each keeps its name (S1, S2,
// ...) from row to row.
#include "base/each.h"
#include "engine/stages.h"
#include "figure/analysis_view.h"
#include "tvp/derive/constraints.h"

#include <string.h>

enum { STAGE_COUNT = STAGE_BLUR + 1, MOST_CANDIDATES = 60, MOST_RULES_NAMED = 2 };

typedef struct StageDrawer {
  const AnalysisView *view;
  const Edge *edge;
  const GPtrArray *snapshots;
  char **input_names;     // by node of the input
  const Reading *reading; // at the source of the edge
  FigureSet *figures;
  Group *groups[STAGE_COUNT];
} StageDrawer;

static const Snapshot *snapshot_at(const GPtrArray *snapshots, size_t index) {
  return snapshots->pdata[index];
}

// By the stage that led to this snapshot.
static int nodes_gained(const Snapshot *snapshot) {
  return (int)structure_node_count(snapshot->structure) -
         (int)structure_node_count(snapshot->parent->structure);
}

// Takes the text.
static char *reworded(const StageDrawer *drawer, GString *text) {
  g_autofree char *original = g_string_free(text, FALSE);
  return reading_reword(drawer->reading, drawer->view->analysis->vocabulary, original);
}

// High for an application that shows every stage doing something, on few and small structures.
static int instructiveness(const GPtrArray *snapshots) {
  int cases = 0;
  bool dropped = false;
  bool sharpened = false;
  bool split = false;
  bool blurred = false;
  bool survives = false;
  FOR_EACH (const Snapshot, snapshot, snapshots) {
    cases += snapshot->stage == STAGE_FOCUS;
    dropped |= snapshot->breached != NULL;
    sharpened |= snapshot->sharpened_by != NULL && snapshot->sharpened_by->len > 0;
    survives |= snapshot->stage == STAGE_BLUR;
    split |= snapshot->stage == STAGE_FOCUS && nodes_gained(snapshot) > 0;
    blurred |= snapshot->stage == STAGE_BLUR && nodes_gained(snapshot) < 0;
  }
  int nodes = (int)structure_node_count(snapshot_at(snapshots, 0)->structure);
  return 40 * survives + 16 * (cases > 1) + 10 * split + 6 * dropped + 8 * sharpened +
         10 * blurred - 4 * MAX(cases - 3, 0) - 3 * ABS(nodes - 3) - (nodes > 3);
}

// The case that a snapshot belongs to: which of the results of focus it descends from.
static size_t case_of(const StageDrawer *drawer, const Snapshot *snapshot) {
  while (snapshot->stage > STAGE_FOCUS)
    snapshot = snapshot->parent;
  size_t earlier = 0;
  for (size_t i = 0; snapshot_at(drawer->snapshots, i) != snapshot; i++)
    earlier += snapshot_at(drawer->snapshots, i)->stage == STAGE_FOCUS;
  return earlier;
}

// Stages add nodes at the end. Blur, and any stage that removes a node, number them anew.
static bool keeps_numbers(const StageDrawer *drawer, const Snapshot *snapshot) {
  return snapshot->stage != STAGE_BLUR &&
         (snapshot->stage != STAGE_UPDATE || drawer->edge->action->retain_formula == NULL) &&
         nodes_gained(snapshot) >= 0;
}

// The first name after u`*number` that the input uses in neither heap.
static char *fresh_name(const StageDrawer *drawer, size_t *number) {
  for (;;) {
    g_autofree char *upper = text_with_subscript("u", ++*number);
    g_autofree char *lower = text_with_subscript("v", *number);
    const char *const *taken = (const char *const *)drawer->input_names;
    if (!g_strv_contains(taken, upper) && !g_strv_contains(taken, lower))
      return g_steal_pointer(&upper);
  }
}

static char **trace_names(const StageDrawer *drawer, const Snapshot *snapshot);

// A node that stands for several gets all their names. NULL if they cannot be traced.
static char **blurred_names(const StageDrawer *drawer, const Snapshot *snapshot) {
  const Structure *before = snapshot->parent->structure;
  g_auto(GStrv) earlier = trace_names(drawer, snapshot->parent);
  g_autofree size_t *images = g_new0(size_t, structure_node_count(before) + 1);
  if (earlier == NULL || !structure_embeds(before, snapshot->structure, images))
    return NULL;
  size_t count = structure_node_count(snapshot->structure);
  char **names = g_new0(char *, count + 1);
  for (size_t node = 0; node < count; node++) {
    GString *name = g_string_new(NULL);
    for (size_t old = 0; earlier[old] != NULL; old++)
      if (images[old] == node) // the letter once, then the numbers
        g_string_append_printf(name, "%s%s", name->len > 0 ? "," : "",
                               earlier[old] + (name->len > 0));
    names[node] = g_string_free(name, FALSE);
  }
  return names;
}

// NULL if the nodes can no longer be traced to those of the input.
static char **trace_names(const StageDrawer *drawer, const Snapshot *snapshot) {
  if (snapshot->stage == STAGE_BLUR)
    return blurred_names(drawer, snapshot);
  for (const Snapshot *step = snapshot; step->parent != NULL; step = step->parent)
    if (!keeps_numbers(drawer, step))
      return NULL;
  size_t count = structure_node_count(snapshot->structure);
  size_t inherited = g_strv_length(drawer->input_names);
  size_t number = 0;
  char **names = g_new0(char *, count + 1);
  for (size_t node = 0; node < count; node++)
    names[node] =
        node < inherited ? g_strdup(drawer->input_names[node]) : fresh_name(drawer, &number);
  return names;
}

// A generated variable such as _v1 needs its underscore only if the rule has a v1 too.
static char *rule_text(const Vocabulary *vocabulary, const Constraint *constraint) {
  g_autofree char *rule = constraint_to_string(vocabulary, constraint);
  if (g_regex_match_simple("\\bv\\d", rule, G_REGEX_RAW, 0))
    return g_steal_pointer(&rule);
  g_auto(GStrv) parts =
      g_regex_split_simple("\\b_(?=v\\d+[^\\w(\\[]|v\\d+$)", rule, G_REGEX_RAW, 0);
  return g_strjoinv("", parts);
}

static void append_rule(const StageDrawer *drawer, const Constraint *constraint, GString *caption) {
  const Vocabulary *vocabulary = drawer->view->analysis->vocabulary;
  g_autofree char *rule = rule_text(vocabulary, constraint);
  g_autofree char *origin = constraint_describe_origin(vocabulary, constraint);
  g_string_append_printf(caption, "%s:\n%s", origin, rule);
}

// Whether the figure shows what the rule concludes. An equality makes a summary node single.
static bool has_visible_head(const Constraint *constraint, const Reading *reading) {
  const Formula *head = constraint->head;
  head = head->kind == FORMULA_NOT ? head->operands[0] : head;
  FOR_EACH_VALUE (const Usage, usage, reading->usages)
    if (head->kind == FORMULA_ATOM && usage->predicate == head->predicate &&
        usage->use != USE_MEMBER)
      return true;
  return head->kind == FORMULA_EQUAL;
}

static void describe_sharpening(const StageDrawer *drawer, const GPtrArray *rules,
                                const Reading *reading, GString *caption) {
  size_t named = 0;
  for (int round = 0; round < 2 && (round == 0 || named == 0); round++) {
    for (size_t i = 0; i < rules->len && named < (round == 0 ? MOST_RULES_NAMED : 1); i++) {
      if (round == 1 || has_visible_head(rules->pdata[i], reading)) {
        g_string_append(caption, named++ == 0 ? ": sharpened by " : "\nand by ");
        append_rule(drawer, rules->pdata[i], caption);
      }
    }
  }
  if (rules->len > named)
    g_string_append_printf(caption, "\nand by %zu more", rules->len - named);
}

static char *describe(const StageDrawer *drawer, const Snapshot *snapshot, const Reading *reading) {
  GString *caption = g_string_new("S");
  if (snapshot->stage != STAGE_INPUT)
    g_string_append_printf(caption, "%zu", case_of(drawer, snapshot) + 1);
  bool is_coerce =
      snapshot->stage == STAGE_COERCE_FOCUSED || snapshot->stage == STAGE_COERCE_UPDATED;
  if (snapshot->breached != NULL)
    append_rule(drawer, snapshot->breached, g_string_append(caption, ": dropped. It breaks "));
  else if (is_coerce && snapshot->dropped)
    g_string_append(caption, ": dropped. The numbers rule it out");
  else if (is_coerce && snapshot->sharpened_by != NULL && snapshot->sharpened_by->len > 0)
    describe_sharpening(drawer, snapshot->sharpened_by, reading, caption);
  else if (is_coerce)
    g_string_append(caption, ": unchanged");
  else if (snapshot->stage == STAGE_PRECONDITION)
    g_string_append_printf(caption, ": the condition is %s%s", kleene_name(snapshot->precondition),
                           snapshot->dropped ? ", so it is dropped" : "");
  if (snapshot->stage == STAGE_BLUR && nodes_gained(snapshot) == 0)
    g_string_append(caption, ": no nodes merge");
  else if (snapshot->stage == STAGE_BLUR)
    g_string_append_printf(caption, ": %d node%s fewer", -nodes_gained(snapshot),
                           nodes_gained(snapshot) == -1 ? "" : "s");
  for (size_t i = 0; snapshot->messages != NULL && i < snapshot->messages->len; i++)
    g_string_append_printf(caption, "\nmessage: %s",
                           ((const Message *)snapshot->messages->pdata[i])->text);
  return reworded(drawer, caption);
}

static void add_snapshot(const StageDrawer *drawer, const Snapshot *snapshot) {
  size_t label = snapshot->stage < STAGE_UPDATE ? drawer->edge->source : drawer->edge->target;
  g_autoptr(Reading) reading = analysis_view_reading(drawer->view, label);
  if (snapshot->breached != NULL) {
    const Vocabulary *vocabulary = drawer->view->analysis->vocabulary;
    reading_add_mentioned(reading, vocabulary, snapshot->breached->body, drawer->view->selection);
    reading_add_mentioned(reading, vocabulary, snapshot->breached->head, drawer->view->selection);
  }
  g_auto(GStrv) names = trace_names(drawer, snapshot);
  SceneOptions options = {.node_names = (const char *const *)names};
  // Coerce may have sharpened a structure before it found the breach; show what it was given.
  const Snapshot *shown = snapshot->breached != NULL && names != NULL ? snapshot->parent : snapshot;
  if (shown == snapshot && snapshot->parent != NULL && keeps_numbers(drawer, snapshot))
    options.earlier = snapshot->parent->structure;
  g_autofree char *caption = describe(drawer, snapshot, reading);
  Scene *scene = structure_scene(shown->structure, reading, options);
  scene->follows_labels = names != NULL;
  for (size_t i = 0; i < scene->cells->len && snapshot->stage == STAGE_BLUR; i++)
    if (strchr(scene_cell(scene, i)->label, ',') != NULL)
      scene_cell(scene, i)->mark |= MARK_HIGHLIGHT;
  Panel *panel = group_add_scene(drawer->groups[snapshot->stage], scene, caption);
  panel->column = snapshot->stage == STAGE_INPUT ? 0 : case_of(drawer, snapshot);
}

static bool is_visibly_sharpened(const Snapshot *snapshot, const Reading *reading) {
  for (size_t i = 0; snapshot->sharpened_by != NULL && i < snapshot->sharpened_by->len; i++)
    if (has_visible_head(snapshot->sharpened_by->pdata[i], reading))
      return true;
  return false;
}

// The precondition and the second coerce get a row only if they have something to show.
static bool stage_matters(const StageDrawer *drawer, Stage stage) {
  g_autoptr(Reading) reading = analysis_view_reading(drawer->view, drawer->edge->target);
  bool is_optional = stage == STAGE_PRECONDITION || stage == STAGE_COERCE_UPDATED;
  FOR_EACH (const Snapshot, snapshot, drawer->snapshots) {
    bool acts = snapshot->dropped || (snapshot->messages != NULL && snapshot->messages->len > 0) ||
                is_visibly_sharpened(snapshot, reading) ||
                (stage == STAGE_PRECONDITION && snapshot->precondition == KLEENE_HALF);
    if (snapshot->stage == stage && (acts || !is_optional))
      return true;
  }
  return false;
}

static char *stage_title(const StageDrawer *drawer, Stage stage) {
  static const char *const titles[STAGE_COUNT] = {
      "Before", "Focus", "Coerce", "Precondition", "Update", "Coerce again", "Blur"};
  const Action *action = drawer->edge->action;
  GString *title = g_string_new(titles[stage]);
  size_t count = stage == STAGE_FOCUS ? action->focus->len : 0;
  for (size_t i = 0; i < MIN(count, 3); i++)
    formula_print(drawer->view->analysis->vocabulary, action->focus->pdata[i],
                  g_string_append(title, i == 0 ? " on " : ";  "));
  if (count > 3)
    g_string_append_printf(title, ";  and %zu more", count - 3);
  if (stage == STAGE_FOCUS && count == 0)
    g_string_append(title, " (on nothing)");
  return reworded(drawer, title);
}

static FigureSet *figure_set_of(const AnalysisView *view, const Edge *edge,
                                const GPtrArray *snapshots) {
  static const char *const names[STAGE_COUNT] = {"before", "focus",  "coerce", "precondition",
                                                 "update", "coerce", "blur"};
  g_autoptr(Reading) reading = analysis_view_reading(view, edge->source);
  g_auto(GStrv) input_names = structure_node_names(snapshot_at(snapshots, 0)->structure, reading);
  g_autofree char *where = analysis_view_title(view, edge->source);
  StageDrawer drawer = {view, edge, snapshots, input_names, reading, figure_set_new(NULL), {NULL}};
  g_autofree char *action =
      reworded(&drawer, g_string_new(edge->action->title != NULL ? edge->action->title
                                                                 : edge->action->name));
  drawer.figures->title = g_strdup_printf("%s: %s", where, action);
  drawer.figures->highlight = "changed by this stage";
  drawer.figures->is_sequence = drawer.figures->has_columns = true;
  for (Stage stage = STAGE_INPUT; stage <= STAGE_BLUR; stage++) {
    g_autofree char *heading = stage_title(&drawer, stage);
    g_autofree char *name = g_strdup_printf("%u-%s", drawer.figures->groups->len + 1, names[stage]);
    if (stage_matters(&drawer, stage))
      drawer.groups[stage] = figure_set_add_group(drawer.figures, name, heading);
  }
  FOR_EACH (const Snapshot, snapshot, snapshots)
    if (drawer.groups[snapshot->stage] != NULL)
      add_snapshot(&drawer, snapshot);
  return drawer.figures;
}

FigureSet *figures_of_stages(const AnalysisView *view, Stepper *stepper, const GPtrArray *edges,
                             size_t number) {
  size_t total = 0;
  FOR_EACH (const Edge, edge, edges)
    total += fixpoint_structure_count(view->fixpoint, edge->source);
  size_t stride = total / MOST_CANDIDATES + 1;
  g_autoptr(GPtrArray) best = NULL;
  const Edge *best_edge = NULL;
  size_t seen = 0;
  FOR_EACH (const Edge, edge, edges) {
    for (size_t j = 0; j < fixpoint_structure_count(view->fixpoint, edge->source); j++) {
      seen++;
      if (number == 0 ? (seen - 1) % stride != 0 : seen != number)
        continue;
      g_autoptr(Structure) structure = fixpoint_structure(view->fixpoint, edge->source, j);
      g_autofree char *refusal = NULL;
      g_autoptr(GPtrArray) snapshots = stepper_apply(stepper, edge->action, structure, &refusal);
      if (snapshots != NULL &&
          (best == NULL || instructiveness(snapshots) > instructiveness(best))) {
        g_clear_pointer(&best, g_ptr_array_unref);
        best = g_steal_pointer(&snapshots);
        best_edge = edge;
      }
    }
  }
  return best == NULL ? NULL : figure_set_of(view, best_edge, best);
}
