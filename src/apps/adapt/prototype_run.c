// Runs a script on the old class and on a prototype side by side, and turns its calls into samples.
#include "apps/adapt/prototype.h"

#include "base/each.h"

#include <inttypes.h>

enum { POOL_SIZE = 400, MAX_FAILURES = 8 };

typedef struct ScriptRun {
  Prototype *prototype;
  ScriptClient old;
  ScriptClient new; // holds, for each old object, the one inside its adapter
  Heap *spare;
  size_t *failures;    // by part
  GString *transcript; // or NULL
} ScriptRun;

static void describe_result(const MethodGoal *goal, Heap *heap, const Value *values, CallEnd end,
                            Sample *sample) {
  const Function *method = goal->method;
  sample->throws = end.status == STATUS_THREW;
  sample->value = sample->throws || type_is_plain(method->result) ? end.value : 0;
  sample->returned = RETURNS_NULL;
  bool returns_object = !sample->throws && type_is_object(method->result) && end.value != 0;
  if (returns_object) {
    sample->returned = RETURNS_FRESH;
    coupling_view(goal->task, goal->coupling, heap, end.value, &sample->fresh);
  }
  for (size_t v = method->parameter_count + 1; v-- > 0;) {
    if (!type_is_object(method->locals[v].type))
      continue;
    Value object = method->is_constructor && !sample->throws ? end.value : values[v];
    coupling_view(goal->task, goal->coupling, heap, object, &sample->views[v]);
    if (returns_object && object == end.value)
      sample->returned = v;
  }
}

static void note_changes(const ScriptRun *run, PrototypePart *part, Value receiver,
                         const Sample *sample) {
  const MethodGoal *goal = &part->goal;
  if (goal->method->is_constructor)
    return;
  AbstractValue before;
  coupling_view(goal->task, goal->coupling, run->spare, receiver, &before);
  part->changes_state |=
      !view_equal(&before, &sample->views[0]) || type_object(goal->method->result);
  FOR_EACH_VALUE (const Path, path, run->prototype->unrelated)
    if (heap_follow(run->spare, receiver, path) != heap_follow(run->old.heap, receiver, path)) {
      part->unkept = path->fields[path->length - 1];
      part->changes_state = true;
    }
}

static void transcribe(const ScriptRun *run, const Function *goal, const ScriptCall *scripted) {
  GString *out = run->transcript;
  size_t held = MAX(run->old.objects->len, 1);
  g_string_append(out, out->len > 0 ? "; " : "");
  if (!goal->is_constructor && scripted->receiver % held > 0)
    g_string_append_printf(out, "o%zu.", scripted->receiver % held);
  g_string_append_printf(out, "%s(", goal->name);
  for (size_t i = 0; i < goal->parameter_count; i++) {
    Type type = parameter_type(goal, i);
    Value value = scripted->arguments[i];
    g_string_append(out, i > 0 ? ", " : "");
    if (type.kind == TYPE_BOOL)
      g_string_append(out, value ? "true" : "false");
    else if (type_object(type) == run->old.class)
      g_string_append_printf(out, "o%zu", (size_t)value % held);
    else if (type_object(type))
      g_string_append_printf(out, "new %s", type_object(type)->name);
    else
      g_string_append_printf(out, "%s%" PRId64, type.kind == TYPE_DATA ? "d" : "", value);
  }
  g_string_append_c(out, ')');
}

static void hold_results(ScriptRun *run, const Function *goal, const Sample *sample, Value old,
                         Value new, const Value *variables) {
  FOR_EACH_VALUE (Value, held, run->new.objects)
    if (*held == sample->variables[0])
      *held = variables[0];
  bool is_fresh = goal->is_constructor || (sample->returned == RETURNS_FRESH &&
                                           type_object(goal->result) == run->old.class);
  if (is_fresh && !sample->throws) {
    g_array_append_val(run->old.objects, old);
    g_array_append_vals(run->new.objects, goal->is_constructor ? variables : &new, 1);
  }
}

// Returns false if the call has to be undone on the old side.
static bool run_call(ScriptRun *run, PrototypePart *part, const ScriptCall *scripted,
                     Sample *sample, bool is_last) {
  AdaptTask *task = run->prototype->task;
  const Function *goal = part->goal.method;
  Value values[1 + ADAPT_MAX_PARAMETERS], variables[BODY_MAX_VARIABLES];
  if (!client_bind(task, &run->old, task->old, goal, scripted, values) ||
      !client_bind(task, &run->new, task->old, goal, scripted, sample->variables))
    return false;
  CallEnd old = task_call(task, run->old.heap, task->old, goal, values[0], values + 1), new;
  if (!call_has_ended(old))
    return false;
  sample->heap = heap_copy(run->new.heap);
  describe_result(&part->goal, run->old.heap, values, old, sample);
  note_changes(run, part, values[0], sample);
  const GArray *body = part->is_missing ? part->stand_in : part->body;
  bool passes = body && sample_passes(&part->goal, sample, body, run->new.heap, variables, &new);
  if (run->transcript && (passes || is_last))
    transcribe(run, goal, scripted);
  if (!run->transcript && ((!passes && run->failures[scripted->method]++ < MAX_FAILURES) ||
                           part->pool->len < POOL_SIZE))
    g_ptr_array_add(part->pool, g_rc_box_acquire(sample));
  if (passes)
    hold_results(run, goal, sample, old.value, new.value, variables);
  else
    heap_assign(run->new.heap, sample->heap);
  return passes;
}

static void run_script(ScriptRun run, size_t number, size_t length) {
  Prototype *prototype = run.prototype;
  const GArray *script = prototype->scripts->pdata[number];
  g_auto(ScriptClient) old = run.old = client_new(prototype->task->old);
  G_GNUC_UNUSED g_auto(ScriptClient) new = run.new = client_new(prototype->task->new);
  g_autoptr(Heap) spare = run.spare = heap_new();
  for (size_t i = 0; i < length && budget_check(prototype->task->budget) == EXHAUSTED_NOTHING;
       i++) {
    const ScriptCall *scripted = &g_array_index(script, ScriptCall, i);
    PrototypePart *part = &prototype->parts[scripted->method];
    if (task_obstacle(prototype->task, part->goal.method))
      continue;
    g_autoptr(Sample) sample = g_rc_box_new0(Sample);
    sample->script = number;
    sample->position = i;
    heap_assign(spare, old.heap);
    if (!run_call(&run, part, scripted, sample, i + 1 == length))
      heap_assign(old.heap, spare);
  }
}

bool prototype_run_scripts(Prototype *prototype) {
  g_autofree size_t *failures = g_new0(size_t, prototype->part_count + 1);
  for (size_t i = 0; i < prototype->part_count; i++)
    g_ptr_array_set_size(prototype->parts[i].pool, 0);
  for (size_t i = 0; i < prototype->scripts->len; i++)
    if (prototype->is_polished || i < PROTOTYPE_FIRST_SCRIPTS || i >= PROTOTYPE_RANDOM_SCRIPTS)
      run_script((ScriptRun){.prototype = prototype, .failures = failures}, i,
                 ((const GArray *)prototype->scripts->pdata[i])->len);
  bool has_failures = false;
  for (size_t i = 0; i < prototype->part_count; i++)
    has_failures |= failures[i] > 0 && !prototype->parts[i].is_missing;
  return has_failures;
}

void prototype_format_calls(Prototype *prototype, const Sample *sample, GString *out) {
  g_autoptr(GString) calls = g_string_new(NULL);
  run_script((ScriptRun){.prototype = prototype, .transcript = calls}, sample->script,
             sample->position + 1);
  g_string_append(out, calls->str);
}
