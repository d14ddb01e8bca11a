// Counterexample-guided synthesis: search with a few samples, test on many, and add what fails.
#include "apps/adapt/prototype.h"

#include "apps/adapt/finder.h"
#include "base/each.h"

enum { FIRST_LINKED_SAMPLES = 6, FIRST_PLAIN_SAMPLES = 24, MAX_REFUTATIONS = 300, MAX_ROUNDS = 40 };
enum { MAX_BOUND = FINDER_MAX_CALLS * COST_OF_CALL + 8, POLISHING_EFFORT = 6000000 };
enum { FINAL_POLISHING_EFFORT = 20000000 };

static bool is_related(const Coupling *coupling, const Path *path) {
  for (size_t t = 0; t < coupling->equation_count; t++)
    if (paths_equal(&coupling->equations[t].field, path))
      return true;
  return false;
}

Prototype *prototype_new(AdaptTask *task, const Coupling *coupling, const GPtrArray *scripts) {
  Prototype *prototype = g_new(Prototype, 1);
  *prototype = (Prototype){.task = task,
                           .coupling = coupling,
                           .scripts = scripts,
                           .parts = g_new0(PrototypePart, task->goals->len),
                           .part_count = task->goals->len,
                           .unrelated = couplings_old_fields(task)};
  for (size_t i = prototype->unrelated->len; i-- > 0;)
    if (is_related(coupling, &g_array_index(prototype->unrelated, Path, i)))
      g_array_remove_index(prototype->unrelated, i);
  FOR_EACH (const Field, field, task->old->fields)
    if (type_is_node(field->type) && coupling->old_traversal.kind == TRAVERSAL_NONE)
      g_array_append_vals(prototype->unrelated, &(Path){{field}, 1}, 1);
  for (size_t i = 0; i < prototype->part_count; i++)
    prototype->parts[i] =
        (PrototypePart){.goal = {task, coupling, task->goals->pdata[i]},
                        .pool = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref),
                        .samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_unref)};
  return prototype;
}

void prototype_free(Prototype *prototype) {
  for (size_t i = 0; i < prototype->part_count; i++) {
    g_clear_pointer(&prototype->parts[i].body, g_array_unref);
    g_clear_pointer(&prototype->parts[i].stand_in, g_array_unref);
    g_ptr_array_unref(prototype->parts[i].pool);
    g_ptr_array_unref(prototype->parts[i].samples);
  }
  g_array_unref(prototype->unrelated);
  g_free(prototype->parts);
  g_free(prototype);
}

static void add_sample(PrototypePart *part, Sample *sample) {
  if (part->samples->len == FINDER_MAX_SAMPLES)
    g_ptr_array_remove_index(part->samples, 0);
  g_ptr_array_add(part->samples, g_rc_box_acquire(sample));
}

// Adds a sample from the pool that the body fails, if there is one.
static bool refute(PrototypePart *part, const GArray *body) {
  g_autoptr(Heap) heap = heap_new();
  Value variables[BODY_MAX_VARIABLES];
  FOR_EACH (Sample, sample, part->pool)
    if (!sample_passes(&part->goal, sample, body, heap, variables, NULL)) {
      add_sample(part, sample);
      part->refutations++;
      return true;
    }
  return false;
}

// Early pools have only the states that a constructor leaves. Sums cannot be fitted to those, so
// each search draws anew.
static void draw_samples(PrototypePart *part) {
  size_t wanted = part->goal.task->is_linked ? FIRST_LINKED_SAMPLES : FIRST_PLAIN_SAMPLES;
  size_t count = MIN(wanted, part->pool->len);
  for (size_t i = 0; i < count; i++)
    add_sample(part, part->pool->pdata[i * part->pool->len / count]);
}

// Raises the bound until a body passes the pool. A little more effort then goes into finding a
// shorter one.
static void deepen(const Prototype *prototype, PrototypePart *part, Limits limits,
                   uint64_t effort) {
  AdaptTask *task = prototype->task;
  limits.deadline = task->work + effort;
  while (limits.bound <= MAX_BOUND && limits.bound < limits.ceiling) {
    if (prototype->progress)
      prototype->progress(part->goal.method, limits.bound, prototype->progress_data);
    g_autoptr(GArray) body = finder_find(&part->goal, part->samples, limits);
    if (!body && (task->work >= limits.deadline || budget_check(task->budget) != EXHAUSTED_NOTHING))
      return;
    if (!body) {
      limits.bound++;
      part->bound = part->body || limits.plans_only ? part->bound : limits.bound;
    } else if (!refute(part, body)) {
      limits.deadline = part->body ? limits.deadline : task->work + POLISHING_EFFORT;
      limits.ceiling = body_cost(task, part->goal.method, body);
      g_clear_pointer(&part->body, g_array_unref);
      part->body = g_steal_pointer(&body);
    } else if (part->refutations > MAX_REFUTATIONS) {
      return;
    }
  }
}

// Plans reach far longer bodies than enumeration does, so they get a turn of their own. They start
// from the lowest bound again, since more samples can make a plan succeed.
static void search(const Prototype *prototype, PrototypePart *part, uint64_t effort) {
  g_clear_pointer(&part->body, g_array_unref);
  draw_samples(part);
  deepen(prototype, part, (Limits){.bound = part->bound, .ceiling = G_MAXUINT}, effort);
  if (!part->body && !prototype->task->is_linked)
    deepen(prototype, part, (Limits){.ceiling = G_MAXUINT, .plans_only = true}, effort / 2);
  part->is_missing = !part->body;
  const Sample *witness = NULL;
  if (part->is_missing && !part->stand_in)
    part->stand_in = part_near_miss(part, &witness);
}

bool prototype_construct(Prototype *prototype, uint64_t effort) {
  prototype_run_scripts(prototype);
  for (size_t i = 0; i < prototype->part_count; i++) {
    PrototypePart *part = &prototype->parts[i];
    if (!part->goal.method->is_constructor || part->pool->len == 0)
      continue;
    search(prototype, part, effort);
    if (part->is_missing)
      return false;
  }
  return true;
}

void prototype_complete(Prototype *prototype, uint64_t effort, bool retry) {
  for (size_t i = 0; i < prototype->part_count && retry; i++) {
    prototype->parts[i].is_missing = false;
    prototype->parts[i].refutations = 0;
  }
  for (size_t round = 0; prototype_run_scripts(prototype); round++)
    for (size_t i = 0; i < prototype->part_count; i++) {
      PrototypePart *part = &prototype->parts[i];
      if (!part->is_missing && part->pool->len > 0 && (!part->body || refute(part, part->body)))
        search(prototype, part, round < MAX_ROUNDS ? effort : 0);
    }
}

void prototype_polish(Prototype *prototype, uint64_t effort) {
  AdaptTask *task = prototype->task;
  prototype->is_polished = true;
  prototype_complete(prototype, effort, false);
  for (size_t i = 0; i < prototype->part_count && !task->is_linked; i++) {
    PrototypePart *part = &prototype->parts[i];
    if (part->body)
      deepen(
          prototype, part,
          (Limits){.ceiling = body_cost(task, part->goal.method, part->body), .plans_only = true},
          FINAL_POLISHING_EFFORT);
  }
  prototype_complete(prototype, effort, false);
}

static bool uses_state(const Function *goal) {
  FOR_EACH_STATEMENT (const Statement, statement, goal)
    if (statement->field || statement->callee)
      return true;
  return false;
}

bool prototype_has(const Prototype *prototype, size_t part) {
  const PrototypePart *own = &prototype->parts[part];
  if (!own->body || body_has_calls(own->body) || !uses_state(own->goal.method))
    return own->body != NULL;
  for (size_t i = 0; i < prototype->part_count; i++)
    if (!prototype->parts[i].body)
      return false;
  return true;
}

size_t prototype_count_missing(const Prototype *prototype) {
  size_t missing = 0;
  for (size_t i = 0; i < prototype->part_count; i++)
    missing += !prototype_has(prototype, i);
  return missing;
}
