// Runs a script on the old class and on a prototype side by side, and turns its calls into samples.
#include "apps/adapt/prototype.h"

#include "base/each.h"

#include <inttypes.h>

enum { POOL_SIZE = 400, MAX_FAILURES = 8 };

typedef struct Rehearsal {
  Prototype *prototype;
  Client old;
  Client new; // holds, for each old object, the one inside its adapter
  Heap *spare;
  size_t *failures;    // by part
  GString *transcript; // or NULL
} Rehearsal;

static void describe_result(const Quest *quest, Heap *heap, const Value *values, CallEnd end,
                            Sample *sample) {
  const Function *goal = quest->goal;
  sample->throws = end.status == STATUS_THREW;
  sample->value = sample->throws || type_is_plain(goal->result) ? end.value : 0;
  sample->returned = RETURNS_NULL;
  bool returns_object = !sample->throws && type_is_object(goal->result) && end.value != 0;
  if (returns_object) {
    sample->returned = RETURNS_FRESH;
    coupling_view(quest->task, quest->coupling, heap, end.value, &sample->fresh);
  }
  for (size_t v = goal->parameter_count + 1; v-- > 0;) {
    if (!type_is_object(goal->locals[v].type))
      continue;
    Value object = goal->is_constructor && !sample->throws ? end.value : values[v];
    coupling_view(quest->task, quest->coupling, heap, object, &sample->views[v]);
    if (returns_object && object == end.value)
      sample->returned = v;
  }
}

static void note_changes(const Rehearsal *rehearsal, Part *part, Value receiver,
                         const Sample *sample) {
  const Quest *quest = &part->quest;
  if (quest->goal->is_constructor)
    return;
  AbstractValue before;
  coupling_view(quest->task, quest->coupling, rehearsal->spare, receiver, &before);
  part->changes_state |=
      !view_equal(&before, &sample->views[0]) || type_object(quest->goal->result);
  FOR_EACH_VALUE (const Path, path, rehearsal->prototype->untied)
    if (heap_follow(rehearsal->spare, receiver, path) !=
        heap_follow(rehearsal->old.heap, receiver, path)) {
      part->unkept = path->fields[path->length - 1];
      part->changes_state = true;
    }
}

static void transcribe(const Rehearsal *rehearsal, const Function *goal, const ScriptCall *deed) {
  GString *out = rehearsal->transcript;
  size_t held = MAX(rehearsal->old.objects->len, 1);
  g_string_append(out, out->len > 0 ? "; " : "");
  if (!goal->is_constructor && deed->receiver % held > 0)
    g_string_append_printf(out, "o%zu.", deed->receiver % held);
  g_string_append_printf(out, "%s(", goal->name);
  for (size_t i = 0; i < goal->parameter_count; i++) {
    Type type = parameter_type(goal, i);
    Value value = deed->arguments[i];
    g_string_append(out, i > 0 ? ", " : "");
    if (type.kind == TYPE_BOOL)
      g_string_append(out, value ? "true" : "false");
    else if (type_object(type) == rehearsal->old.class)
      g_string_append_printf(out, "o%zu", (size_t)value % held);
    else if (type_object(type))
      g_string_append_printf(out, "new %s", type_object(type)->name);
    else
      g_string_append_printf(out, "%s%" PRId64, type.kind == TYPE_DATA ? "d" : "", value);
  }
  g_string_append_c(out, ')');
}

static void hold_results(Rehearsal *rehearsal, const Function *goal, const Sample *sample,
                         Value old, Value new, const Value *variables) {
  FOR_EACH_VALUE (Value, held, rehearsal->new.objects)
    if (*held == sample->variables[0])
      *held = variables[0];
  bool is_fresh = goal->is_constructor || (sample->returned == RETURNS_FRESH &&
                                           type_object(goal->result) == rehearsal->old.class);
  if (is_fresh && !sample->throws) {
    g_array_append_val(rehearsal->old.objects, old);
    g_array_append_vals(rehearsal->new.objects, goal->is_constructor ? variables : &new, 1);
  }
}

// Returns false if the call has to be undone on the old side.
static bool rehearse_call(Rehearsal *rehearsal, Part *part, const ScriptCall *deed, Sample *sample,
                          bool is_last) {
  AdaptTask *task = rehearsal->prototype->task;
  const Function *goal = part->quest.goal;
  Value values[1 + ADAPT_MAX_PARAMETERS], variables[RECIPE_MAX_VARIABLES];
  if (!client_bind(task, &rehearsal->old, task->old, goal, deed, values) ||
      !client_bind(task, &rehearsal->new, task->old, goal, deed, sample->variables))
    return false;
  CallEnd old = task_call(task, rehearsal->old.heap, task->old, goal, values[0], values + 1), new;
  if (!call_has_ended(old))
    return false;
  sample->heap = heap_copy(rehearsal->new.heap);
  describe_result(&part->quest, rehearsal->old.heap, values, old, sample);
  note_changes(rehearsal, part, values[0], sample);
  const GArray *recipe = part->is_missing ? part->stand_in : part->recipe;
  bool passes =
      recipe && sample_passes(&part->quest, sample, recipe, rehearsal->new.heap, variables, &new);
  if (rehearsal->transcript && (passes || is_last))
    transcribe(rehearsal, goal, deed);
  if (!rehearsal->transcript && ((!passes && rehearsal->failures[deed->method]++ < MAX_FAILURES) ||
                                 part->pool->len < POOL_SIZE))
    g_ptr_array_add(part->pool, sample_ref(sample));
  if (passes)
    hold_results(rehearsal, goal, sample, old.value, new.value, variables);
  else
    heap_assign(rehearsal->new.heap, sample->heap);
  return passes;
}

static void rehearse(Rehearsal rehearsal, size_t number, size_t length) {
  Prototype *prototype = rehearsal.prototype;
  const GArray *script = prototype->scripts->pdata[number];
  g_auto(Client) old = rehearsal.old = client_new(prototype->task->old);
  G_GNUC_UNUSED g_auto(Client) new = rehearsal.new = client_new(prototype->task->new);
  g_autoptr(Heap) spare = rehearsal.spare = heap_new();
  for (size_t i = 0; i < length && budget_check(prototype->task->budget) == EXHAUSTED_NOTHING;
       i++) {
    const ScriptCall *deed = &g_array_index(script, ScriptCall, i);
    Part *part = &prototype->parts[deed->method];
    if (task_obstacle(prototype->task, part->quest.goal))
      continue;
    g_autoptr(Sample) sample = sample_new();
    sample->script = number;
    sample->position = i;
    heap_assign(spare, old.heap);
    if (!rehearse_call(&rehearsal, part, deed, sample, i + 1 == length))
      heap_assign(old.heap, spare);
  }
}

bool prototype_run_scripts(Prototype *prototype) {
  g_autofree size_t *failures = g_new0(size_t, prototype->part_count + 1);
  for (size_t i = 0; i < prototype->part_count; i++)
    g_ptr_array_set_size(prototype->parts[i].pool, 0);
  for (size_t i = 0; i < prototype->scripts->len; i++)
    if (prototype->is_polished || i < PROTOTYPE_FIRST_SCRIPTS || i >= PROTOTYPE_RANDOM_SCRIPTS)
      rehearse((Rehearsal){.prototype = prototype, .failures = failures}, i,
               ((const GArray *)prototype->scripts->pdata[i])->len);
  bool has_failures = false;
  for (size_t i = 0; i < prototype->part_count; i++)
    has_failures |= failures[i] > 0 && !prototype->parts[i].is_missing;
  return has_failures;
}

void prototype_format_calls(Prototype *prototype, const Sample *sample, GString *out) {
  g_autoptr(GString) calls = g_string_new(NULL);
  rehearse((Rehearsal){.prototype = prototype, .transcript = calls}, sample->script,
           sample->position + 1);
  g_string_append(out, calls->str);
}
