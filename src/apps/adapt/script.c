// Makes scripts. Each favours a few methods and one range of ints, so that structures grow and
// shrink, and that both coincidences and their absence are seen.
#include "apps/adapt/script.h"

#include "base/each.h"

enum { LINKED_LENGTH = 20, PLAIN_LENGTH = 12, RANGE_COUNT = 4 };

static Value random_int(const AdaptTask *task, GRand *random, size_t range) {
  static const gint32 lowest[RANGE_COUNT] = {0, -9, 1, -2};
  static const gint32 highest[RANGE_COUNT] = {9, 30, 20, 4};
  const GArray *constants = task->constants;
  if (constants->len == 0 || g_rand_int_range(random, 0, 6) > 0)
    return g_rand_int_range(random, lowest[range], highest[range] + 1);
  Value near = g_array_index(constants, Value, g_rand_int_range(random, 0, (gint32)constants->len));
  near += g_rand_int_range(random, -1, 2);
  return g_rand_int_range(random, 0, 4) == 0 ? -near : near;
}

static ScriptCall random_call(const AdaptTask *task, GRand *random, const GPtrArray *methods,
                              size_t index, size_t range) {
  const Function *method = methods->pdata[index];
  ScriptCall call = {.method = index, .receiver = (size_t)g_rand_int_range(random, 0, 60)};
  for (size_t i = 0; i < MIN(method->parameter_count, ADAPT_MAX_PARAMETERS); i++) {
    TypeKind kind = parameter_type(method, i).kind;
    call.arguments[i] = kind == TYPE_INT    ? random_int(task, random, range)
                        : kind == TYPE_DATA ? g_rand_int_range(random, 1, range % 2 ? 10 : 5)
                        : kind == TYPE_BOOL ? g_rand_boolean(random)
                                            : g_rand_int_range(random, 0, 6000);
  }
  return call;
}

// A comparison is learnt from the cases that just pass it and just fail it. So the arguments of
// this call are taken from an earlier one, except for one, which is off by one if it is an int.
static void echo(GRand *random, const GPtrArray *methods, const ScriptCall *earlier,
                 ScriptCall *call) {
  const Function *from = methods->pdata[earlier->method], *to = methods->pdata[call->method];
  size_t count = MIN(to->parameter_count, ADAPT_MAX_PARAMETERS);
  size_t sources = MIN(from->parameter_count, ADAPT_MAX_PARAMETERS);
  size_t odd = (size_t)g_rand_int_range(random, 0, (gint32)count + 1);
  for (size_t i = 0; i < count && sources > 0; i++) {
    size_t source = from == to ? i : (size_t)g_rand_int_range(random, 0, (gint32)sources);
    TypeKind kind = parameter_type(to, i).kind;
    if (kind != parameter_type(from, source).kind || kind == TYPE_REFERENCE)
      continue;
    if (i != odd)
      call->arguments[i] = earlier->arguments[source];
    else if (kind == TYPE_INT)
      call->arguments[i] = earlier->arguments[source] + (g_rand_boolean(random) ? 1 : -1);
  }
}

static bool takes_objects(const GPtrArray *methods) {
  FOR_EACH (const Function, method, methods)
    for (size_t i = 0; i < method->parameter_count; i++)
      if (type_is_object(parameter_type(method, i)))
        return true;
  return false;
}

static GArray *random_script(const AdaptTask *task, GRand *random, const GPtrArray *methods,
                             size_t range, bool echoes) {
  GArray *script = g_array_new(false, false, sizeof(ScriptCall));
  g_autoptr(GArray) urn = g_array_new(false, false, sizeof(size_t));
  size_t constructors = 0;
  for (size_t i = 0; i < methods->len; i++) {
    const Function *method = methods->pdata[i];
    constructors += method->is_constructor;
    size_t weight = g_rand_int_range(random, 0, 3) == 0 ? 4 : 1;
    weight *= method->is_constructor ? 0 : method->parameter_count > 0 ? 2 : 1;
    while (weight-- > 0)
      g_array_append_val(urn, i);
  }
  size_t objects = !takes_objects(methods) ? 1 : echoes ? 3 : 2;
  size_t length = objects + (urn->len == 0 ? 0 : task->is_linked ? LINKED_LENGTH : PLAIN_LENGTH);
  for (size_t i = 0; i < length + urn->len / 4 && constructors > 0; i++) {
    size_t index = i < objects
                       ? (size_t)g_rand_int_range(random, 0, (gint32)constructors)
                       : g_array_index(urn, size_t, g_rand_int_range(random, 0, (gint32)urn->len));
    ScriptCall call = random_call(task, random, methods, index, range);
    if (echoes && i > 0 && (i < objects || g_rand_boolean(random)))
      echo(random, methods, &g_array_index(script, ScriptCall, 0), &call);
    g_array_append_val(script, call);
  }
  return script;
}

GPtrArray *scripts_new(const AdaptTask *task, const GPtrArray *methods, size_t count) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GPtrArray *scripts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  for (size_t i = 0; i < count; i++)
    g_ptr_array_add(scripts,
                    random_script(task, random, methods, i % RANGE_COUNT, i / RANGE_COUNT % 2));
  return scripts;
}

Client client_new(const Record *class) {
  return (Client){class, heap_new(), g_array_new(false, false, sizeof(Value))};
}

void client_clear(Client *client) {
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

bool client_bind(AdaptTask *task, Client *client, const Record *own, const Function *method,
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
static Value play(AdaptTask *task, Client *client, const GPtrArray *methods, const GArray *script,
                  size_t length) {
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
    g_auto(Client) client = client_new(class);
    // Short runs too, since a long one may end in the same state every time.
    size_t length = i % 3 == 2 ? MIN(script->len, 1 + i / 3 % 6) : script->len;
    Value object = play(task, &client, methods, script, length);
    if (object != 0)
      g_array_append_vals(states, &(SampleState){g_steal_pointer(&client.heap), object}, 1);
  }
  return states;
}
