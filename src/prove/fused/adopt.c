// After a new method of Sub, Super takes over Sub's state as the correspondence reads it: on the
// nodes of the structure each of its fields becomes a copy of its partner, and elsewhere null.
//
// Every derived predicate that mentions a field of Super then equals the one that mentions the
// partner instead.
#include "prove/abstractions/data.h"
#include "prove/fused/fused.h"
#include "prove/fused/paths.h"

typedef struct AbstractAdoption {
  Lowering *lowering;
  const char *inside; // a formula on v: Sub's structure holds v
  GString *updates;
  Assignments values; // to the roots that are no pointers
} AbstractAdoption;

// The field of Sub that a field of Super copies, or NULL.
static const HeapField *source_of(const Lowering *lowering, const HeapField *field) {
  FOR_EACH_VALUE (const FieldPair, pair, lowering->plan->correspondence->fields)
    if (field->side == SIDE_SUPER && pair->field[SIDE_SUPER] == field->declared)
      return model_heap_field(lowering->model, SIDE_SUB, pair->field[SIDE_SUB]);
  return NULL;
}

static void update(AbstractAdoption *adoption, const char *predicate, const char *inside,
                   const char *outside) {
  g_string_append_printf(adoption->updates, "%s(v) = (%s ? %s : %s)\n    ", predicate,
                         adoption->inside, inside, outside);
}

// Copies NAME[source] to NAME[field], as in null[a_next] from null[b_fwd].
static void copy_indexed(AbstractAdoption *adoption, const char *name, const char *index,
                         const char *source, const char *outside) {
  Script *script = adoption->lowering->script;
  update(adoption, script_text(script, "%s[%s]", name, index),
         script_text(script, "%s[%s](v)", name, source), outside);
}

// What is known of `predicate` at v, where NULL is one that the vocabulary lacks.
static const char *value_of(Script *script, const char *predicate) {
  return predicate ? script_text(script, "%s(v)", predicate) : "1/2";
}

static void adopt_same(AbstractAdoption *adoption, const HeapField *f, const HeapField *g) {
  const Lowering *lowering = adoption->lowering;
  const HeapField *new_f = source_of(lowering, f);
  const HeapField *new_g = source_of(lowering, g);
  if (!same_predicate(lowering, f, g) || !new_f)
    return;
  const HeapField *other = new_g ? new_g : g;
  update(adoption, same_predicate(lowering, f, g),
         new_f == other ? "1" : value_of(lowering->script, same_predicate(lowering, new_f, other)),
         new_g ? "1" : script_text(lowering->script, "null[%s](v)", g->predicate));
}

static void adopt_inverse(AbstractAdoption *adoption, const HeapField *f, const HeapField *g) {
  const Lowering *lowering = adoption->lowering;
  Script *script = lowering->script;
  const HeapField *new_f = source_of(lowering, f);
  const HeapField *new_g = source_of(lowering, g);
  const char *name = inverse_predicate(lowering, f, g);
  if (!name || (!new_f && !new_g))
    return;
  const HeapField *there = new_f ? new_f : f;
  const HeapField *back = new_g ? new_g : g;
  const char *holds = value_of(script, inverse_predicate(lowering, there, back));
  // A backbone has no cycle, so an edge of it never leads straight back.
  if (there == back && plan_tracks(lowering->plan, there))
    holds = script_text(script, "null[%s](v)", there->predicate);
  if (new_g)
    holds = script_text(script, "%s & (A(w) %s(v, w) -> %s)", holds, there->predicate,
                        fused_live(lowering, SIDE_SUB, HOLDER_RECEIVER, "w"));
  update(adoption, name, holds, new_f ? "1" : holds);
}

static void adopt_field(AbstractAdoption *adoption, const HeapField *field,
                        const HeapField *source) {
  const Lowering *lowering = adoption->lowering;
  Script *script = lowering->script;
  const char *f = field->predicate;
  const char *g = source->predicate;
  if (field->sort == SORT_FLAG) {
    update(adoption, f, value_of(script, g), "0");
  } else if (field->sort == SORT_DATA) {
    copy_indexed(adoption, "nil", f, g, "1");
    copy_indexed(adoption, "lost", f, g, "0");
    g_string_append_printf(
        adoption->updates,
        "foreach (p in Source_k%zu) { holds[%s, p](v) = %s & holds[%s, p](v) }\n    ",
        field->data_class, f, adoption->inside, g);
  } else {
    g_string_append_printf(adoption->updates, "%s(v, w) = %s & %s(v, w)\n    ", f, adoption->inside,
                           g);
    copy_indexed(adoption, "null", f, g, "1");
    copy_indexed(adoption, "junk", f, g, "0");
    if (points_upward(lowering, field))
      copy_indexed(adoption, "parent", f, g, "1");
  }
}

// Each of these returns false if the correspondence does not determine what it adopts.

static bool adopt_fields(AbstractAdoption *adoption) {
  const Lowering *lowering = adoption->lowering;
  const Plan *plan = lowering->plan;
  FOR_EACH (const HeapField, f, lowering->model->fields) {
    const HeapField *source = source_of(lowering, f);
    if (f->side == SIDE_SUPER && f->declared &&
        (!source || f->sort != source->sort || f->sort == SORT_COUNT ||
         f->data_class != source->data_class || plan_tracks(plan, f) != plan_tracks(plan, source)))
      return false;
    if (source)
      adopt_field(adoption, f, source);
    FOR_EACH (const HeapField, g, lowering->model->fields) {
      adopt_same(adoption, f, g);
      adopt_inverse(adoption, f, g);
    }
  }
  return plan->backbone[SIDE_SUPER].count == plan->backbone[SIDE_SUB].count;
}

static bool adopt_root(AbstractAdoption *adoption, const ProgramVariable *root) {
  const Lowering *lowering = adoption->lowering;
  FOR_EACH_VALUE (const RootPair, pair, lowering->plan->correspondence->roots) {
    const Path *paths = pair->path;
    size_t used = 0;
    if (model_path_root(lowering->model, SIDE_SUPER, HOLDER_RECEIVER, &paths[SIDE_SUPER], &used) !=
            root ||
        used != paths[SIDE_SUPER].length)
      continue;
    ProgramVariable *source =
        model_path_root(lowering->model, SIDE_SUB, HOLDER_RECEIVER, &paths[SIDE_SUB], &used);
    const char *reach =
        fused_path_reach(lowering, SIDE_SUB, HOLDER_RECEIVER, &paths[SIDE_SUB], "v");
    if (root->sort == SORT_NODE && reach)
      g_string_append_printf(
          adoption->updates, "%s(v) = %s  r[%s](v) = %s\n    ", root->predicate,
          fused_path_target(lowering, SIDE_SUB, HOLDER_RECEIVER, &paths[SIDE_SUB], "v"),
          root->predicate, reach);
    else if (root->sort != SORT_NODE && source && source->sort == root->sort &&
             root->data_class == source->data_class)
      assignments_add(lowering, &adoption->values, root, &(Rvalue){source, 0});
    else
      return false;
    return true;
  }
  return false;
}

static bool adopt_all(AbstractAdoption *adoption) {
  const Lowering *lowering = adoption->lowering;
  if (side_has_pins(lowering, SIDE_SUPER) ||
      model_side_has(lowering->model, SIDE_SUPER, statement_uses_stack) || !adopt_fields(adoption))
    return false;
  FOR_EACH (const ProgramVariable, root, lowering->model->variables)
    if (root->kind == VARIABLE_ROOT && root->side == SIDE_SUPER &&
        root->object->holder == HOLDER_RECEIVER && !adopt_root(adoption, root))
      return false;
  copy_indexed(adoption, "freed", "a", "b", "0");
  if (sorted_class(lowering) != NO_INDEX)
    copy_indexed(adoption, "sorted", "a", "b", "1");
  g_string_append_printf(adoption->updates, "t[a](v, w) = (%s ? t[b](v, w) : v == w)",
                         adoption->inside);
  return true;
}

Point fused_adopt(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  g_autoptr(GString) updates = g_string_new(NULL);
  AbstractAdoption adoption = {
      lowering, fused_live(lowering, SIDE_SUB, HOLDER_RECEIVER, "v"), updates, {NULL, ""}};
  if (!adopt_all(&adoption))
    return script_check(
        script, from, "1", ALARM_UNMODELLED,
        "a new method, where the supertype's state cannot be read off the subtype's");
  from = script_numbers(script, from, adoption.values.statements);
  return script_action(script, from, "adopt the state of the subtype",
                       script_text(script, "%s\n  { %s%s REBRAND }",
                                   fused_path_focus(lowering, HOLDER_RECEIVER),
                                   adoption.values.updates, updates->str));
}
