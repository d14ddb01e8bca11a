// Lists the calls that a client can make, and judges each pair of effects by the rules of %subtype.
//
// An object argument may be any pair that takes part already, or another pair of any layout. An
// argument of some other class is any object of that class, and each side gets an equal copy.
#include "base/each.h"
#include "smt/integer/effect.h"

enum { MAX_TRANSITIONS = 5000 };

// A call, as the client makes it. Index 0 stands for the receiver, and i for argument i.
typedef struct SymbolicCall {
  const Operation *operation;
  CallObjects objects[SIDE_COUNT];
  bool is_foreign[MAX_CALL_OBJECTS];
  size_t parties[OPERATION_MAX_ARITY + 1];
  const Quantity *arguments[SIDE_COUNT][OPERATION_MAX_ARITY + 1];
  const Quantity *condition;
  bool has_newest; // layout
} SymbolicCall;

void transition_free(Transition *transition) {
  g_array_unref(transition->before);
  g_array_unref(transition->after);
  g_array_unref(transition->obligations);
  g_free(transition);
}

static SymbolicPair pair_of(const CallObjects *super, const CallObjects *sub, size_t party) {
  return (SymbolicPair){{super->graph[party], sub->graph[party]},
                        {super->values[party], sub->values[party]}};
}

static Transition *add_transition(IntegerInduction *induction, const SymbolicCall *call,
                                  const Quantity *condition) {
  Transition *transition = g_new(Transition, 1);
  *transition = (Transition){.operation = call->operation,
                             .condition = quantity_and(induction->pool, call->condition, condition),
                             .before = g_array_new(false, false, sizeof(SymbolicPair)),
                             .after = g_array_new(false, false, sizeof(SymbolicPair)),
                             .obligations = g_array_new(false, false, sizeof(ProofObligation))};
  for (size_t p = 0; p < call->objects[SIDE_SUB].count && !call->operation->constructor; p++) {
    SymbolicPair pair = pair_of(&call->objects[SIDE_SUPER], &call->objects[SIDE_SUB], p);
    if (!call->is_foreign[p])
      g_array_append_val(transition->before, pair);
  }
  g_ptr_array_add(induction->transitions, transition);
  return transition;
}

static void demand(Transition *transition, const Quantity *holds, const char *otherwise,
                   Location location) {
  ProofObligation obligation = {holds, otherwise, location};
  if (!quantity_is(holds, true))
    g_array_append_val(transition->obligations, obligation);
}

static void forbid(IntegerInduction *induction, const SymbolicCall *call, const Quantity *condition,
                   const char *reason, Location location) {
  demand(add_transition(induction, call, condition), quantity_truth(induction->pool, false), reason,
         location);
}

static void forbid_call(IntegerInduction *induction, const SymbolicCall *call, const char *reason) {
  forbid(induction, call, quantity_truth(induction->pool, true), reason,
         call->operation->method[SIDE_SUB]->location);
}

// Judging

// Whether the side returns or throws. If not, and that is not allowed, it is forbidden.
static bool judge_ending(IntegerInduction *induction, const SymbolicCall *call, Side side,
                         const CallEffect *effect, const Quantity *condition) {
  if (effect->kind == PATH_RETURNS || effect->kind == PATH_THROWS)
    return true;
  const Operation *operation = call->operation;
  bool may_refuse = operation_may_refuse(operation, side, effect->in_callee);
  // New methods come into play with the adoption.
  bool may_fault =
      side == SIDE_SUPER && (problem_excuses_faults(induction->problem, operation) ||
                             (induction->problem->new_methods_write && !induction->adoption));
  if (effect->kind == PATH_FAILS_REQUIRE ? may_refuse : effect->kind == PATH_FAULTS && may_fault)
    return false;
  const char *name = induction->problem->interface->classes[side]->name;
  g_autofree char *reason = effect->kind == PATH_ABANDONED ? g_strdup(effect->why)
                            : effect->kind == PATH_FAILS_REQUIRE
                                ? g_strdup_printf("a require of %s may fail", name)
                                : g_strdup_printf("%s may fault: %s", name, effect->why);
  forbid(induction, call, condition, g_string_chunk_insert_const(induction->strings, reason),
         effect->location);
  return false;
}

static void hand_to_client(IntegerInduction *induction, Transition *transition,
                           const SymbolicPair *pair) {
  g_array_append_vals(transition->after, pair, 1);
  g_autoptr(GArray) lines = declared_obligations(induction, pair);
  FOR_EACH_VALUE (const ProofObligation, line, lines)
    demand(transition, line->holds, line->otherwise, line->location);
}

static void demand_equal_objects(IntegerInduction *induction, Transition *transition,
                                 const SymbolicPair *pair, Location location) {
  Quantities *pool = induction->pool;
  const Quantity *equal = quantity_truth(pool, pair->graph[SIDE_SUPER] == pair->graph[SIDE_SUB]);
  for (size_t i = 0; i < pair->values[SIDE_SUB]->len && !quantity_is(equal, false); i++)
    equal = quantity_and(
        pool, equal,
        quantity_equal(pool, pair->values[SIDE_SUPER]->pdata[i], pair->values[SIDE_SUB]->pdata[i]));
  demand(transition, equal, "an object of another class may end up different", location);
}

static bool is_foreign_party(const IntegerInduction *induction, const SymbolicCall *call,
                             size_t party) {
  Side side = operation_is_new(call->operation) ? SIDE_SUB : SIDE_SUPER;
  return party < call->objects[SIDE_SUB].count
             ? call->is_foreign[party]
             : !interface_owns_type(induction->problem->interface, side,
                                    call->operation->method[side]->result);
}

static void judge_both(IntegerInduction *induction, const SymbolicCall *call,
                       const CallEffect *super, const CallEffect *sub, const Quantity *condition) {
  const bool throws = sub->kind == PATH_THROWS;
  if (super->kind != sub->kind ||
      (throws && !exception_stands_for(induction->problem->program, sub->value->value,
                                       super->value->value))) {
    forbid(induction, call, condition, "the exceptions may differ", sub->location);
    return;
  }
  if (super->party != sub->party) {
    forbid(induction, call, condition, "the returned objects may not correspond", sub->location);
    return;
  }
  if (throws && call->operation->constructor)
    return;
  Transition *transition = add_transition(induction, call, condition);
  transition->ends = true;
  if (sub->value && !throws)
    demand(transition, quantity_equal(induction->pool, super->value, sub->value),
           "the results may differ", sub->location);
  for (size_t p = 0; p < sub->objects.count; p++) {
    SymbolicPair pair = pair_of(&super->objects, &sub->objects, p);
    if (is_foreign_party(induction, call, p))
      demand_equal_objects(induction, transition, &pair, sub->location);
    else
      hand_to_client(induction, transition, &pair);
  }
}

// Super takes over the state that a new method leaves.
static void judge_new_method(IntegerInduction *induction, const SymbolicCall *call,
                             const CallEffect *sub) {
  const ObjectLayout *layout = induction->layouts->pdata[0];
  Transition *transition = add_transition(induction, call, sub->condition);
  transition->ends = true;
  for (size_t p = 0; p < sub->objects.count; p++) {
    if (is_foreign_party(induction, call, p))
      continue;
    if (sub->objects.graph[p] != layout->graph[SIDE_SUB]) {
      demand(transition, quantity_truth(induction->pool, false),
             "the method is new, and may change which objects are held", sub->location);
      continue;
    }
    SymbolicPair pair = {{layout->graph[SIDE_SUPER], layout->graph[SIDE_SUB]},
                         {induction_keep(induction, g_ptr_array_new()), sub->objects.values[p]}};
    FOR_EACH (const Quantity, partner, induction->adoption)
      g_ptr_array_add(pair.values[SIDE_SUPER],
                      (gpointer)quantity_substitute(induction->pool, partner,
                                                    (const GPtrArray *const *)pair.values));
    hand_to_client(induction, transition, &pair);
  }
}

// The effects on one side, or NULL if an object there is of a class that does not fit the call.
static GArray *run_side(IntegerInduction *induction, const SymbolicCall *call, Side side) {
  const CallObjects *objects = &call->objects[side];
  const Function *method = call->operation->method[side];
  for (size_t i = 0; i <= method->parameter_count; i++) {
    const Record *needed = type_object(method->locals[i].type);
    const Record *class =
        call->parties[i] == NO_INDEX ? NULL : objects->graph[call->parties[i]]->classes->pdata[0];
    if (i == 0 && !method->is_constructor &&
        class != induction->problem->interface->classes[side]) {
      const Function *own = class_find_method(class, method->name);
      if (!own || own->slot != method->slot ||
          !(class_extends(class, method->owner) || class_extends(method->owner, class)))
        return NULL;
      method = own;
    } else if (i > 0 && class && !class_extends(class, needed)) {
      return NULL;
    }
  }
  return effects_of_call(induction, method, objects, call->parties, call->arguments[side]);
}

static void add_call(IntegerInduction *induction, const SymbolicCall *call) {
  bool is_new = operation_is_new(call->operation);
  g_autoptr(GArray) subs = run_side(induction, call, SIDE_SUB);
  g_autoptr(GArray) supers = is_new ? NULL : run_side(induction, call, SIDE_SUPER);
  if (!subs || (!is_new && !supers)) {
    forbid_call(induction, call, "the client may hold an object of a class that does not fit");
    return;
  }
  if (is_new) {
    FOR_EACH_VALUE (const CallEffect, sub, subs)
      if (judge_ending(induction, call, SIDE_SUB, sub, sub->condition))
        judge_new_method(induction, call, sub);
    return;
  }
  FOR_EACH_VALUE (const CallEffect, super, supers) {
    if (!judge_ending(induction, call, SIDE_SUPER, super, super->condition))
      continue;
    FOR_EACH_VALUE (const CallEffect, sub, subs) {
      const Quantity *both = quantity_and(induction->pool, super->condition, sub->condition);
      if (!quantity_is(both, false) && judge_ending(induction, call, SIDE_SUB, sub, both))
        judge_both(induction, call, super, sub, both);
    }
  }
}

// Choosing arguments

static const Quantity *any_value(IntegerInduction *induction, SymbolicCall *call, TypeKind type,
                                 size_t index) {
  Quantities *pool = induction->pool;
  const Quantity *value = quantity_variable(pool, type, GROUP_ARGUMENTS, index);
  if (type == TYPE_DATA)
    call->condition = quantity_and(
        pool, call->condition,
        quantity_apply(pool, OPERATOR_NOT_EQUAL, value, quantity_constant(pool, TYPE_DATA, 0)));
  return value;
}

// The object graph and the values of an object that no constructor has touched.
static const ObjectGraph *blank_object(IntegerInduction *induction, const Record *class,
                                       GPtrArray **values) {
  g_auto(SymbolicHeap) heap = symbolic_heap_new();
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  const char *why = NULL;
  *values = induction_keep(induction, g_ptr_array_new());
  return object_graphs_capture(induction->graphs, heap,
                               symbolic_heap_allocate(heap, induction->pool, class), taken, *values,
                               &why);
}

static void choose_argument(IntegerInduction *induction, SymbolicCall call, size_t index);

static void choose_new_party(IntegerInduction *induction, SymbolicCall call, size_t index,
                             const ObjectGraph *const *graphs, bool is_foreign) {
  size_t party = call.parties[index] = call.objects[SIDE_SUB].count;
  if (party + 1 == MAX_CALL_OBJECTS) {
    forbid_call(induction, &call, "the call takes too many objects");
    return;
  }
  call.is_foreign[party] = is_foreign;
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    CallObjects *objects = &call.objects[side];
    size_t group = SIDE_COUNT * party + (is_foreign ? 0 : side);
    objects->graph[party] = graphs[side];
    objects->values[party] =
        induction_keep(induction, object_graph_variables(graphs[side], induction->pool, group));
    objects->count++;
  }
  choose_argument(induction, call, index + 1);
}

static void choose_pair(IntegerInduction *induction, SymbolicCall call, size_t index) {
  for (size_t party = 0; party < call.objects[SIDE_SUB].count; party++) {
    call.parties[index] = party;
    if (!call.is_foreign[party])
      choose_argument(induction, call, index + 1);
  }
  for (size_t i = 0; i < induction->layouts->len; i++) {
    call.has_newest |= i + 1 == induction->layouts->len;
    const ObjectLayout *layout = induction->layouts->pdata[i];
    choose_new_party(induction, call, index, layout->graph, false);
  }
}

static void choose_foreign(IntegerInduction *induction, SymbolicCall call, size_t index,
                           const Record *type) {
  for (size_t party = 0; party < call.objects[SIDE_SUB].count; party++) {
    call.parties[index] = party;
    if (class_extends(call.objects[SIDE_SUB].graph[party]->classes->pdata[0], type))
      choose_argument(induction, call, index + 1);
  }
  FOR_EACH (const Record, class, induction->problem->program->classes) {
    if (!class_extends(class, type))
      continue;
    GPtrArray *values = NULL;
    const ObjectGraph *graph = blank_object(induction, class, &values);
    if (graph->links->len > 0)
      forbid_call(induction, &call, "an argument of another class may hold further objects");
    else
      choose_new_party(induction, call, index, (const ObjectGraph *[]){graph, graph}, true);
  }
}

static void choose_argument(IntegerInduction *induction, SymbolicCall call, size_t index) {
  const Operation *operation = call.operation;
  const Function *method = operation->method[operation_is_new(operation) ? SIDE_SUB : SIDE_SUPER];
  induction->is_incomplete |= induction->transitions->len > MAX_TRANSITIONS ||
                              budget_check(induction->budget) != EXHAUSTED_NOTHING;
  if (induction->is_incomplete)
    return;
  if (index > operation->arity) {
    if (call.has_newest)
      add_call(induction, &call);
  } else if (index == 0 || operation->parameters[index - 1] == PARAMETER_OBJECT) {
    choose_pair(induction, call, index);
  } else if (operation->parameters[index - 1] == PARAMETER_FOREIGN) {
    choose_foreign(induction, call, index, type_object(method->locals[index].type));
  } else {
    call.parties[index] = NO_INDEX;
    call.arguments[SIDE_SUPER][index] = call.arguments[SIDE_SUB][index] =
        any_value(induction, &call, method->locals[index].type.kind, index);
    choose_argument(induction, call, index + 1);
  }
}

void transitions_add_calls(IntegerInduction *induction) {
  FOR_EACH (const Operation, operation, induction->problem->interface->methods)
    if (induction->adoption || !operation_is_new(operation))
      choose_argument(induction,
                      (SymbolicCall){.operation = operation,
                                     .condition = quantity_truth(induction->pool, true)},
                      0);
}

// An argument of Sub's constructor that is computed from those of Super's.
static const Quantity *compute_argument(IntegerInduction *induction, const SymbolicCall *call,
                                        const Function *expression) {
  g_autoptr(GArray) effects =
      effects_of_call(induction, expression, &(CallObjects){0}, NULL, call->arguments[SIDE_SUPER]);
  const Quantity *value = quantity_constant(induction->pool, expression->result.kind, 0);
  FOR_EACH_VALUE (const CallEffect, effect, effects) {
    if (effect->kind == PATH_RETURNS && effect->value)
      value = effect->value;
    else
      forbid(induction, call, effect->condition, "a %construct argument may have no plain value",
             effect->location);
  }
  return value;
}

// When the call ends in one of these two ways.
static const Quantity *ends_by(IntegerInduction *induction, const SymbolicCall *call, Side side,
                               PathEnding one, PathEnding other) {
  g_autoptr(GArray) effects = run_side(induction, call, side);
  const Quantity *condition = quantity_truth(induction->pool, false);
  FOR_EACH_VALUE (const CallEffect, effect, effects)
    if (effect->kind == one || effect->kind == other)
      condition = quantity_or(induction->pool, condition, effect->condition);
  return condition;
}

// The values for `?` that fail a require are left out. If that left none, the proof would say
// nothing of the object that Super builds.
static void demand_free_choices(IntegerInduction *induction, const SymbolicCall *call,
                                const Quantity *is_given, const GPtrArray *variables) {
  Quantities *pool = induction->pool;
  const Quantity *accepted =
      quantity_and(pool, is_given, ends_by(induction, call, SIDE_SUPER, PATH_RETURNS, PATH_THROWS));
  const Quantity *refused =
      ends_by(induction, call, SIDE_SUB, PATH_FAILS_REQUIRE, PATH_FAILS_REQUIRE);
  if (!quantity_is(refused, false) &&
      !choice_exists(induction, accepted,
                     quantity_and(pool, call->condition, quantity_not(pool, refused)), variables,
                     1 + call->operation->method[SIDE_SUPER]->parameter_count))
    forbid_call(induction, call, "for some arguments, no value for '?' may meet the requires");
}

static void add_constructor(IntegerInduction *induction, const Operation *operation) {
  SymbolicCall call = {.operation = operation, .condition = quantity_truth(induction->pool, true)};
  const Function *super = operation->method[SIDE_SUPER], *sub = operation->method[SIDE_SUB];
  for (size_t i = 1; i <= OPERATION_MAX_ARITY; i++)
    call.parties[i] = NO_INDEX;
  call.arguments[SIDE_SUPER][0] = quantity_constant(induction->pool, TYPE_REFERENCE, 0);
  for (size_t i = 1; i <= super->parameter_count; i++)
    call.arguments[SIDE_SUPER][i] = any_value(induction, &call, super->locals[i].type.kind, i);
  const Quantity *is_given = call.condition;
  g_autoptr(GPtrArray) variables = g_ptr_array_new();
  for (size_t i = 0; i <= super->parameter_count; i++)
    g_ptr_array_add(variables, (gpointer)call.arguments[SIDE_SUPER][i]);
  for (size_t i = 1; i <= sub->parameter_count; i++) {
    const Function *expression = operation->constructor->arguments[i - 1];
    call.arguments[SIDE_SUB][i] =
        expression ? compute_argument(induction, &call, expression)
                   : any_value(induction, &call, sub->locals[i].type.kind, variables->len);
    if (!expression)
      g_ptr_array_add(variables, (gpointer)call.arguments[SIDE_SUB][i]);
  }
  for (size_t side = 0; side < SIDE_COUNT; side++) {
    CallObjects *objects = &call.objects[side];
    objects->graph[0] =
        blank_object(induction, induction->problem->interface->classes[side], &objects->values[0]);
    objects->count = 1;
  }
  add_call(induction, &call);
  if (operation->arity > super->parameter_count)
    demand_free_choices(induction, &call, is_given, variables);
}

void transitions_add_constructors(IntegerInduction *induction) {
  FOR_EACH (const Operation, operation, induction->problem->interface->constructors)
    add_constructor(induction, operation);
}
