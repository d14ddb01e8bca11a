// All sets only grow, so the analysis goes over what it has reached until nothing changes.
#include "ir/passes/class_flow.h"

#include "base/each.h"

enum { MAX_INSTANCES = 4000 };

static const ClassSet ANY_BOOL = {{1 << MEMBER_FALSE | 1 << MEMBER_TRUE}};

size_t class_set_next(ClassSet set, size_t start) {
  for (; start < MAX_MEMBERS; start = (start / 64 + 1) * 64)
    if (set.words[start / 64] >> (start % 64))
      return start + (size_t)__builtin_ctzll(set.words[start / 64] >> (start % 64));
  return MAX_MEMBERS;
}

static bool is_empty(ClassSet set) {
  return class_set_next(set, 0) == MAX_MEMBERS;
}

static void add(ClassFlow *flow, ClassSet *set, ClassSet more) {
  for (size_t i = 0; i < CLASS_SET_WORDS; i++) {
    flow->has_grown |= (more.words[i] & ~set->words[i]) != 0;
    set->words[i] |= more.words[i];
  }
}

static void set_flag(ClassFlow *flow, bool *flag) {
  flow->has_grown |= !*flag;
  *flag = true;
}

// ---- Classes and instances

size_t class_flow_number(ClassFlow *flow, const Record *record) {
  size_t number = FIRST_CLASS;
  while (number < flow->classes->len && class_flow_class(flow, number)->record != record)
    number++;
  if (number < flow->classes->len || number == MAX_MEMBERS)
    return number;
  const FlowClass added = {record, g_ptr_array_copy(record->fields, NULL, NULL),
                           g_new(ClassSet, record->fields->len),
                           .is_read = g_new0(bool, record->fields->len)};
  FOR_EACH (const Field, field, record->fields)
    added.fields[field_index] =
        field->type.kind == TYPE_BOOL ? ANY_BOOL : class_set_of(MEMBER_NULL);
  for (guint i = 0;
       record->base && record->base->stand_in == record && i < record->base->fields->len; i++)
    added.declared->pdata[i] = NULL;
  g_array_append_val(flow->classes, added);
  return number;
}

static void clear_class(gpointer class) {
  g_clear_pointer(&((FlowClass *)class)->declared, g_ptr_array_unref);
  g_free(((FlowClass *)class)->fields);
  g_free(((FlowClass *)class)->is_read);
}

static void instance_free(FlowInstance *instance) {
  g_free(instance->given);
  g_free(instance->locals);
  g_free(instance->is_reached);
  g_free(instance);
}

// `values` has a set for the receiver and for each parameter.
static FlowInstance *enter(ClassFlow *flow, const Function *function, const ClassSet *values) {
  const size_t count = function->parameter_count + 1;
  g_autofree ClassSet *given = g_new(ClassSet, count);
  for (size_t i = 0; i < count; i++) {
    given[i] = values[i];
    given[i].words[0] &= ~ANY_BOOL.words[0];
  }
  GPtrArray *versions = g_hash_table_lookup(flow->versions, function);
  if (!versions)
    g_hash_table_insert(flow->versions, (gpointer)function, versions = g_ptr_array_new());
  FlowInstance *instance = NULL;
  FOR_EACH (FlowInstance, version, versions)
    if (memcmp(version->given, given, count * sizeof *given) == 0)
      instance = version;
  if (!instance && flow->instances->len == MAX_INSTANCES)
    return NULL;
  if (!instance) {
    instance = g_new(FlowInstance, 1);
    *instance =
        (FlowInstance){function, g_steal_pointer(&given), g_new0(ClassSet, function->local_count),
                       .is_reached = g_new0(bool, function->statement_count)};
    set_flag(flow, &instance->is_reached[0]);
    g_ptr_array_add(versions, instance);
    g_ptr_array_add(flow->instances, instance);
  }
  for (size_t i = 0; i < count; i++)
    add(flow, &instance->locals[i], values[i]);
  return instance;
}

// ---- Questions

ClassSet class_flow_of(const FlowInstance *instance, Operand operand) {
  if (operand.type.kind != TYPE_REFERENCE && operand.type.kind != TYPE_BOOL)
    return (ClassSet){0};
  return operand.local == NO_INDEX ? class_set_of(operand.constant != 0)
                                   : instance->locals[operand.local];
}

bool class_flow_has_field(const ClassFlow *flow, size_t number, const Statement *access) {
  const GPtrArray *fields = class_flow_class(flow, number)->declared;
  return access->field->slot < fields->len && fields->pdata[access->field->slot] == access->field;
}

FlowInstance *class_flow_callee(ClassFlow *flow, const FlowInstance *caller, const Statement *call,
                                size_t receiver) {
  const Record *class = call->callee->owner ? class_flow_class(flow, receiver)->record : NULL;
  if (class && !class_extends(class, call->callee->owner))
    return NULL;
  g_autofree ClassSet *values = g_new0(ClassSet, call->argument_count + 1);
  values[0] = class ? class_set_of(receiver) : values[0];
  for (size_t i = 0; i < call->argument_count; i++)
    values[1 + i] = class_flow_of(caller, call->arguments[i]);
  return enter(flow, class_dispatch(class, call), values);
}

ClassSet class_flow_lasting(const ClassFlow *flow, ClassSet roots) {
  ClassSet lasting = roots, before = {0};
  for (size_t number = FIRST_CLASS; number < flow->classes->len; number++)
    if (class_flow_class(flow, number)->is_global)
      class_set_add(&lasting, number);
  while (memcmp(&before, &lasting, sizeof lasting) != 0) {
    before = lasting;
    FOR_EACH_CLASS (owner, before) {
      const FlowClass *class = class_flow_class(flow, owner);
      for (guint slot = 0; slot < class->declared->len; slot++)
        FOR_EACH_CLASS (held, class->fields[slot])
          class_set_add(&lasting, held);
    }
  }
  return lasting;
}

ClassSet class_flow_outcomes(const FlowInstance *instance, const Statement *branch) {
  const bool of_bools = branch->left.type.kind == TYPE_BOOL;
  if (!of_bools && branch->left.type.kind != TYPE_REFERENCE)
    return ANY_BOOL;
  const ClassSet a = class_flow_of(instance, branch->left),
                 b = class_flow_of(instance, branch->right);
  ClassSet outcomes = {0};
  if (is_empty(a) || is_empty(b))
    return outcomes;
  // Two of different classes are taken to be perhaps equal, since one may be a literal that the
  // client passes too.
  const bool are_objects =
      class_set_next(a, FIRST_CLASS) < MAX_MEMBERS && class_set_next(b, FIRST_CLASS) < MAX_MEMBERS;
  const bool may_be_equal = are_objects || (a.words[0] & b.words[0] & ANY_BOOL.words[0]);
  const bool may_differ =
      are_objects || memcmp(&a, &b, sizeof a) != 0 || memcmp(&a, &ANY_BOOL, sizeof a) == 0;
  const bool asks_equal = branch->op == OPERATOR_EQUAL;
  outcomes.words[0] = (uint64_t)may_be_equal << asks_equal | (uint64_t)may_differ << !asks_equal;
  return outcomes;
}

const char *class_flow_obstacle(const Statement *statement) {
  const bool uses_array =
      statement_uses_array(statement) || (statement->kind == STATEMENT_IS_A && !statement->record);
  return uses_array ? "an array" : NULL;
}

// ---- Statements. Each function that returns a bool says whether the statement may lead on.

static void assign(ClassFlow *flow, FlowInstance *instance, size_t local, ClassSet set) {
  if (local != NO_INDEX)
    add(flow, &instance->locals[local], set);
}

static bool create(ClassFlow *flow, FlowInstance *instance, const Statement *at) {
  const size_t number = class_flow_number(flow, class_flow_created(at));
  if (number == MAX_MEMBERS)
    return false;
  class_flow_class(flow, number)->is_global = at->global != NULL;
  assign(flow, instance, at->target, class_set_of(number));
  return true;
}

static bool access_field(ClassFlow *flow, FlowInstance *instance, const Statement *at) {
  const ClassSet bases = class_flow_of(instance, at->left);
  bool goes_on = false;
  FOR_EACH_CLASS (number, bases) {
    if (!class_flow_has_field(flow, number, at))
      continue;
    FlowClass *class = class_flow_class(flow, number);
    goes_on = true;
    if (at->kind == STATEMENT_STORE) {
      add(flow, &class->fields[at->field->slot], class_flow_of(instance, at->right));
    } else {
      set_flag(flow, &class->is_read[at->field->slot]);
      assign(flow, instance, at->target, class->fields[at->field->slot]);
    }
  }
  return goes_on;
}

static void test_class(ClassFlow *flow, FlowInstance *instance, const Statement *at) {
  const ClassSet tested = class_flow_of(instance, at->left);
  if (class_set_has(tested, MEMBER_NULL))
    assign(flow, instance, at->target, class_set_of(MEMBER_FALSE));
  FOR_EACH_CLASS (number, tested)
    assign(flow, instance, at->target,
           class_set_of(class_extends(class_flow_class(flow, number)->record, at->record)));
}

// An exception that is a plain value has no class, and only a driver throws one.
static void raise_classes(ClassFlow *flow, FlowInstance *instance, const Statement *at,
                          ClassSet thrown) {
  FOR_EACH_CLASS (number, thrown) {
    class_flow_class(flow, number)->is_thrown = true;
    add(flow, at->handler == NO_INDEX ? &instance->thrown : &instance->locals[at->caught],
        class_set_of(number));
    if (at->handler != NO_INDEX)
      set_flag(flow, &instance->is_reached[at->handler]);
  }
}

static bool call_on(ClassFlow *flow, FlowInstance *instance, const Statement *at, size_t receiver) {
  const FlowInstance *callee = class_flow_callee(flow, instance, at, receiver);
  if (!callee)
    return false;
  assign(flow, instance, at->target, callee->result);
  raise_classes(flow, instance, at, callee->thrown);
  return callee->returns;
}

static bool call(ClassFlow *flow, FlowInstance *instance, const Statement *at) {
  if (!at->callee->owner)
    return call_on(flow, instance, at, 0);
  const ClassSet receivers = class_flow_of(instance, at->left);
  bool goes_on = false;
  FOR_EACH_CLASS (number, receivers)
    goes_on |= call_on(flow, instance, at, number);
  return goes_on;
}

static bool follow(ClassFlow *flow, FlowInstance *instance, const Statement *at) {
  switch (at->kind) {
  case STATEMENT_COPY:
    assign(flow, instance, at->target, class_flow_of(instance, at->left));
    return true;
  case STATEMENT_NEW:
  case STATEMENT_BOX:
  case STATEMENT_GLOBAL:
    return create(flow, instance, at);
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
    return access_field(flow, instance, at);
  case STATEMENT_IS_A:
    test_class(flow, instance, at);
    return true;
  case STATEMENT_BRANCH:
    if (class_set_has(class_flow_outcomes(instance, at), MEMBER_FALSE))
      set_flag(flow, &instance->is_reached[at->otherwise]);
    return class_set_has(class_flow_outcomes(instance, at), MEMBER_TRUE);
  case STATEMENT_CALL:
    return call(flow, instance, at);
  case STATEMENT_RETURN:
    set_flag(flow, &instance->returns);
    add(flow, &instance->result, class_flow_of(instance, at->left));
    return false;
  case STATEMENT_THROW:
    raise_classes(flow, instance, at, class_flow_of(instance, at->left));
    return false;
  default:
    if (at->target != NO_INDEX && instance->function->locals[at->target].type.kind == TYPE_BOOL)
      assign(flow, instance, at->target, ANY_BOOL);
    return !statement_ends(at);
  }
}

// A driver takes only bools, plain values, and the client's objects.
static void enter_driver(ClassFlow *flow, const Function *driver) {
  g_autofree ClassSet *values = g_new0(ClassSet, driver->parameter_count + 1);
  for (size_t i = 0; i <= driver->parameter_count; i++)
    values[i] = driver->locals[i].type.kind == TYPE_REFERENCE
                    ? class_set_of(class_flow_number(flow, driver->owner))
                    : ANY_BOOL;
  enter(flow, driver, values);
}

ClassFlow *class_flow_new(const Interface *interface) {
  ClassFlow *flow = g_new(ClassFlow, 1);
  *flow = (ClassFlow){g_array_set_size(g_array_new(false, true, sizeof(FlowClass)), FIRST_CLASS),
                      g_ptr_array_new_with_free_func((GDestroyNotify)instance_free),
                      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                      false};
  g_array_set_clear_func(flow->classes, clear_class);
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (const Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      enter_driver(flow, operation->method[side]);
  while (flow->has_grown) {
    flow->has_grown = false;
    FOR_EACH (FlowInstance, instance, flow->instances)
      for (size_t i = 0; i < instance->function->statement_count; i++) {
        const Statement *at = &instance->function->statements[i];
        if (instance->is_reached[i] && !class_flow_obstacle(at) && follow(flow, instance, at))
          set_flag(flow, &instance->is_reached[at->next]);
      }
  }
  return flow;
}

void class_flow_free(ClassFlow *flow) {
  if (!flow)
    return;
  g_array_unref(flow->classes);
  g_hash_table_unref(flow->versions);
  g_ptr_array_unref(flow->instances);
  g_free(flow);
}
