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
  const Formula *inside; // on v: Sub's structure holds v
  Assignments changes;
} AbstractAdoption;

// The field of Sub that a field of Super copies, or NULL.
static const HeapField *source_of(const Lowering *lowering, const HeapField *field) {
  FOR_EACH_VALUE (const FieldPair, pair, lowering->plan->correspondence->fields)
    if (field->side == SIDE_SUPER && pair->field[SIDE_SUPER] == field->declared)
      return model_heap_field(lowering->model, SIDE_SUB, pair->field[SIDE_SUB]);
  return NULL;
}

static void update(AbstractAdoption *adoption, const char *predicate, const Formula *inside,
                   const Formula *outside) {
  CLAUSES(adoption->lowering->script, adoption->changes.updates, "{ $1(v) = (@2 ? @3 : @4) }",
          predicate, adoption->inside, inside, outside);
}

// Copies NAME[source] to NAME[field], as in null[a_next] from null[b_fwd].
static void copy_indexed(AbstractAdoption *adoption, const char *name, const char *index,
                         const char *source, Kleene outside) {
  Script *script = adoption->lowering->script;
  update(adoption, script_text(script, "%s[%s]", name, index),
         FORMULA(script, "$1[$2](v)", name, source), script_constant(script, outside));
}

// What is known of `predicate` at v, where NULL is one that the vocabulary lacks.
static const Formula *value_of(Script *script, const char *predicate) {
  return predicate ? FORMULA(script, "$1(v)", predicate) : script_constant(script, KLEENE_HALF);
}

static void adopt_same(AbstractAdoption *adoption, const HeapField *f, const HeapField *g) {
  const Lowering *lowering = adoption->lowering;
  const HeapField *new_f = source_of(lowering, f);
  const HeapField *new_g = source_of(lowering, g);
  if (!same_predicate(lowering, f, g) || !new_f)
    return;
  const HeapField *other = new_g ? new_g : g;
  Script *script = lowering->script;
  const Formula *always = script_constant(script, KLEENE_TRUE);
  update(adoption, same_predicate(lowering, f, g),
         new_f == other ? always : value_of(script, same_predicate(lowering, new_f, other)),
         new_g ? always : FORMULA(script, "null[$1](v)", g->predicate));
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
  const Formula *holds = value_of(script, inverse_predicate(lowering, there, back));
  // A backbone has no cycle, so an edge of it never leads straight back.
  if (there == back && plan_tracks(lowering->plan, there))
    holds = FORMULA(script, "null[$1](v)", there->predicate);
  if (new_g)
    holds = FORMULA(script, "@1 & (A(w) $2(v, w) -> @3)", holds, there->predicate,
                    fused_live(lowering, SIDE_SUB, HOLDER_RECEIVER, "w"));
  update(adoption, name, holds, new_f ? script_constant(script, KLEENE_TRUE) : holds);
}

static void adopt_field(AbstractAdoption *adoption, const HeapField *field,
                        const HeapField *source) {
  const Lowering *lowering = adoption->lowering;
  Script *script = lowering->script;
  const char *f = field->predicate;
  const char *g = source->predicate;
  if (field->sort == SORT_FLAG) {
    update(adoption, f, value_of(script, g), script_constant(script, KLEENE_FALSE));
  } else if (field->sort == SORT_DATA) {
    copy_indexed(adoption, "nil", f, g, KLEENE_TRUE);
    copy_indexed(adoption, "lost", f, g, KLEENE_FALSE);
    CLAUSES(script, adoption->changes.updates,
            "{ foreach (p in Source_k$1) { holds[$2, p](v) = @3 & holds[$4, p](v) } }",
            field->data_class, f, adoption->inside, g);
  } else {
    CLAUSES(script, adoption->changes.updates, "{ $1(v, w) = @2 & $3(v, w) }", f, adoption->inside,
            g);
    copy_indexed(adoption, "null", f, g, KLEENE_TRUE);
    copy_indexed(adoption, "junk", f, g, KLEENE_FALSE);
    if (points_upward(lowering, field))
      copy_indexed(adoption, "parent", f, g, KLEENE_TRUE);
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
    const Formula *reach =
        fused_path_reach(lowering, SIDE_SUB, HOLDER_RECEIVER, &paths[SIDE_SUB], "v");
    if (root->sort == SORT_NODE && reach)
      CLAUSES(lowering->script, adoption->changes.updates, "{ $1(v) = @2  r[$1](v) = @3 }",
              root->predicate,
              fused_path_target(lowering, SIDE_SUB, HOLDER_RECEIVER, &paths[SIDE_SUB], "v"), reach);
    else if (root->sort != SORT_NODE && source && source->sort == root->sort &&
             root->data_class == source->data_class)
      assignments_add(lowering, &adoption->changes, root, &(Rvalue){source, 0});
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
  copy_indexed(adoption, "freed", "a", "b", KLEENE_FALSE);
  if (sorted_class(lowering) != NO_INDEX)
    copy_indexed(adoption, "sorted", "a", "b", KLEENE_TRUE);
  CLAUSES(lowering->script, adoption->changes.updates,
          "{ t[a](v, w) = (@1 ? t[b](v, w) : v == w) }", adoption->inside);
  return true;
}

Point fused_adopt(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  AbstractAdoption adoption = {lowering, fused_live(lowering, SIDE_SUB, HOLDER_RECEIVER, "v"),
                               assignments_new(script, "adopt the state of the subtype")};
  if (!adopt_all(&adoption))
    return script_check(
        script, from, script_constant(script, KLEENE_TRUE),
        (Alarm){ALARM_UNMODELLED,
                "a new method, where the supertype's state cannot be read off the subtype's"});
  fused_focus_paths(lowering, adoption.changes.updates, HOLDER_RECEIVER);
  return assignments_run(script, from, adoption.changes);
}
