// Makes scripts, and runs them on one class. They are drawn like the random runs of the search, but
// before any is run, since each is run on many prototypes.
#include "apps/adapt/script.h"

#include "base/each.h"
#include "search/sampler.h"

// A reference is a number that is taken modulo how many objects there are.
enum { LINKED_LENGTH = 20, PLAIN_LENGTH = 12, REFERENCE_NUMBERS = 6000 };

static ScriptCall draw_call(const Sampler *sampler, GPtrArray *methods, const Function *method) {
  guint index = 0;
  g_ptr_array_find(methods, method, &index);
  ScriptCall call = {.method = index, .receiver = sampler_below(sampler, REFERENCE_NUMBERS)};
  for (size_t i = 0; i < MIN(method->parameter_count, ADAPT_MAX_PARAMETERS); i++) {
    const Type type = parameter_type(method, i);
    call.arguments[i] = type_is_plain(type) ? sampler_value(sampler, type)
                                            : (Value)sampler_below(sampler, REFERENCE_NUMBERS);
  }
  return call;
}

// A comparison is learnt from the cases that just pass it and just fail it. So the arguments of
// this call are taken from an earlier one, except for one, which is off by one if it is an int.
static void echo(const Sampler *sampler, const GPtrArray *methods, const ScriptCall *earlier,
                 ScriptCall *call) {
  const Function *from = methods->pdata[earlier->method], *to = methods->pdata[call->method];
  size_t count = MIN(to->parameter_count, ADAPT_MAX_PARAMETERS);
  size_t sources = MIN(from->parameter_count, ADAPT_MAX_PARAMETERS);
  size_t odd = sampler_below(sampler, count + 1);
  for (size_t i = 0; i < count && sources > 0; i++) {
    size_t source = from == to ? i : sampler_below(sampler, sources);
    TypeKind kind = parameter_type(to, i).kind;
    if (kind != parameter_type(from, source).kind || kind == TYPE_REFERENCE)
      continue;
    if (i != odd)
      call->arguments[i] = earlier->arguments[source];
    else if (kind == TYPE_INT)
      call->arguments[i] = earlier->arguments[source] + (sampler_below(sampler, 2) ? 1 : -1);
  }
}

static bool takes_objects(const GPtrArray *methods) {
  FOR_EACH (const Function, method, methods)
    for (size_t i = 0; i < method->parameter_count; i++)
      if (type_is_object(parameter_type(method, i)))
        return true;
  return false;
}

static GArray *draw_script(const AdaptTask *task, const Sampler *sampler, GPtrArray *methods,
                           bool echoes) {
  g_autoptr(GPtrArray) constructors = g_ptr_array_new();
  g_autoptr(GPtrArray) others = g_ptr_array_new();
  g_autoptr(GPtrArray) urn = g_ptr_array_new();
  FOR_EACH (Function, method, methods)
    g_ptr_array_add(method->is_constructor ? constructors : others, method);
  sampler_fill_urn(sampler, others, urn);
  const size_t objects = !takes_objects(methods) ? 1 : echoes ? 3 : 2;
  const size_t calls =
      others->len == 0 ? 0 : others->len + (task->is_linked ? LINKED_LENGTH : PLAIN_LENGTH);
  GArray *script = g_array_new(false, false, sizeof(ScriptCall));
  for (size_t i = 0; i < objects + calls && constructors->len > 0; i++) {
    ScriptCall call =
        draw_call(sampler, methods, sampler_pick(sampler, i < objects ? constructors : urn));
    if (echoes && i > 0 && (i < objects || sampler_below(sampler, 2)))
      echo(sampler, methods, &g_array_index(script, ScriptCall, 0), &call);
    g_array_append_val(script, call);
  }
  return script;
}

GPtrArray *scripts_new(const AdaptTask *task, GPtrArray *methods, size_t count) {
  // Both coincidences and their absence must be seen, even in the first few scripts.
  static const size_t spreads[] = {10, 30, 20, 5};
  g_auto(Sampler) sampler = sampler_new(1, task->constants);
  GPtrArray *scripts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (size_t i = 0; i < count; i++) {
    sampler.spread = spreads[i % G_N_ELEMENTS(spreads)];
    g_ptr_array_add(scripts, draw_script(task, &sampler, methods, i / G_N_ELEMENTS(spreads) % 2));
  }
  return scripts;
}

ScriptClient client_new(const Record *class) {
  return (ScriptClient){class, heap_new(), g_array_new(false, false, sizeof(Value))};
}

void client_clear(ScriptClient *client) {
  heap_free(client->heap);
  g_array_unref(client->objects);
}

// Odd seeds give values that often coincide. Seed 0 gives ones, as the concrete search does.
static Value foreign_argument(TypeKind type, Value seed, size_t index) {
  Fingerprint print = {0};
  fingerprint_add(&print, (uint64_t)seed);
  fingerprint_add(&print, index);
  Value digit = (Value)(print.low % (seed % 2 ? 5 : 16));
  return seed == 0 ? 1 : type == TYPE_BOOL ? digit % 2 : type == TYPE_DATA ? digit + 1 : digit - 1;
}

static Value build_foreign(AdaptTask *task, Heap *heap, const Record *class, Value seed) {
  FOR_EACH_VALUE (const Component, component, task->components) {
    const Function *method = component->method;
    Value arguments[ADAPT_MAX_PARAMETERS];
    bool is_usable = component->class == class && method->is_constructor;
    for (size_t i = 0; is_usable && i < method->parameter_count; i++) {
      Type type = parameter_type(method, i);
      is_usable = type_is_plain(type);
      arguments[i] = foreign_argument(type.kind, seed, i);
    }
    if (!is_usable)
      continue;
    CallEnd end = task_call(task, heap, class, method, 0, arguments);
    if (end.status == STATUS_RETURNED)
      return end.value;
  }
  return 0;
}

bool client_bind(AdaptTask *task, ScriptClient *client, const Record *own, const Function *method,
                 const ScriptCall *call, Value *values) {
  size_t held = client->objects->len;
  if (held == 0 && !method->is_constructor)
    return false;
  values[0] =
      method->is_constructor ? 0 : g_array_index(client->objects, Value, call->receiver % held);
  for (size_t i = 0; i < method->parameter_count; i++) {
    const Record *class = type_object(parameter_type(method, i));
    values[1 + i] = call->arguments[i];
    if (class && class_extends(own, class))
      values[1 + i] =
          held ? g_array_index(client->objects, Value, (size_t)call->arguments[i] % held) : 0;
    else if (class)
      values[1 + i] = build_foreign(task, client->heap, class, call->arguments[i]);
    if (class && values[1 + i] == 0)
      return false;
  }
  return true;
}

// Runs the first calls of a script, leaving out those that do not end. Returns the last receiver
// or new object, or 0.
static Value play(AdaptTask *task, ScriptClient *client, const GPtrArray *methods,
                  const GArray *script, size_t length) {
  g_autoptr(Heap) before = heap_new();
  Value last = 0;
  for (size_t i = 0; i < length; i++) {
    const ScriptCall *call = &g_array_index(script, ScriptCall, i);
    const Function *method = methods->pdata[call->method];
    Value values[1 + ADAPT_MAX_PARAMETERS];
    if (!client_bind(task, client, client->class, method, call, values))
      continue;
    heap_assign(before, client->heap);
    CallEnd end = task_call(task, client->heap, client->class, method, values[0], values + 1);
    if (!call_has_ended(end))
      heap_assign(client->heap, before);
    if (end.status != STATUS_RETURNED)
      continue;
    bool gives_object =
        end.value != 0 && (method->is_constructor || type_object(method->result) == client->class);
    if (gives_object)
      g_array_append_val(client->objects, end.value);
    last = gives_object ? end.value : values[0];
  }
  return last;
}

static void sample_state_clear(SampleState *state) {
  heap_free(state->heap);
}

GArray *sample_states_new(AdaptTask *task, const Record *class, size_t count) {
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  FOR_EACH (Function, goal, task->goals)
    if (class == task->old && !task_obstacle(task, goal))
      g_ptr_array_add(methods, goal);
  FOR_EACH_VALUE (const Component, component, task->components)
    if (class != task->old && component->class == class && !component->is_reader)
      g_ptr_array_add(methods, (gpointer)component->method);
  GArray *states = g_array_new(false, false, sizeof(SampleState));
  g_array_set_clear_func(states, (GDestroyNotify)sample_state_clear);
  g_autoptr(GPtrArray) scripts = scripts_new(task, methods, 8 * count);
  for (size_t i = 0; i < scripts->len && states->len < count; i++) {
    const GArray *script = scripts->pdata[i];
    g_auto(ScriptClient) client = client_new(class);
    // Short runs too, since a long one may end in the same state every time.
    size_t length = i % 3 == 2 ? MIN(script->len, 1 + i / 3 % 6) : script->len;
    Value object = play(task, &client, methods, script, length);
    if (object != 0)
      g_array_append_vals(states, &(SampleState){g_steal_pointer(&client.heap), object}, 1);
  }
  return states;
}
