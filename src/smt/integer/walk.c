// The symbolic twin of run/machine.c: where that tests a value, this forks.
//
// Loops and recursion are unrolled. A path that forks too often is recorded as lost, never
// dropped, so the ways of a call cover all its runs.
#include "smt/integer/walk.h"

#include "base/each.h"
#include "run/machine.h"

enum { MAX_FORKS_AT_ONE_PLACE = 24, MAX_FORKS = 1500, MAX_STEPS = 200000, MAX_NESTING = 2000 };
enum { MAX_WORDS = 4000 };

Depot depot_new(void) {
  return (Depot){g_ptr_array_new()};
}

void depot_clear(Depot *depot) {
  g_clear_pointer(&depot->words, g_ptr_array_unref);
}

const Quantity *depot_allocate(Depot depot, Quantities *pool, const Record *class) {
  g_ptr_array_add(depot.words, (gpointer) class);
  const Quantity *object = quantity_constant(pool, TYPE_REFERENCE, depot.words->len);
  FOR_EACH (const Field, field, class->fields)
    g_ptr_array_add(depot.words, (gpointer)quantity_constant(pool, field->type.kind, 0));
  return object;
}

// A path that has not ended.
typedef struct SymbolicPath {
  Depot depot;
  GArray *frames;    // StackFrame
  GPtrArray *locals; // Quantity
  GPtrArray *tests;  // Quantity: what the path has assumed
  GPtrArray *forks;  // Statement: where it did
  const Quantity *condition;
  size_t nesting; // bounds the depth of its quantities
} SymbolicPath;

typedef struct Walker {
  Quantities *pool;
  GArray *ways;
  GQueue waiting; // SymbolicPath
  size_t forks;
  size_t steps;
} Walker;

static GPtrArray *copy_pointers(const GPtrArray *from) {
  GPtrArray *copy = g_ptr_array_sized_new(from->len + 1);
  g_ptr_array_extend(copy, (GPtrArray *)from, NULL, NULL);
  return copy;
}

static SymbolicPath *trail_copy(const SymbolicPath *trail) {
  SymbolicPath *copy = g_new(SymbolicPath, 1);
  *copy = (SymbolicPath){{copy_pointers(trail->depot.words)},
                         g_array_copy(trail->frames),
                         copy_pointers(trail->locals),
                         copy_pointers(trail->tests),
                         copy_pointers(trail->forks),
                         trail->condition,
                         trail->nesting};
  return copy;
}

static void trail_free(SymbolicPath *trail) {
  depot_clear(&trail->depot);
  g_array_unref(trail->frames);
  g_ptr_array_unref(trail->locals);
  g_ptr_array_unref(trail->tests);
  g_ptr_array_unref(trail->forks);
  g_free(trail);
}

static StackFrame *top(const SymbolicPath *trail) {
  return &g_array_index(trail->frames, StackFrame, trail->frames->len - 1);
}

static const Statement *current(const SymbolicPath *trail) {
  return &top(trail)->method->statements[top(trail)->statement];
}

static const Quantity *value_of(const Walker *walker, const SymbolicPath *trail,
                                const Operand *operand) {
  return operand->local == NO_INDEX
             ? quantity_constant(walker->pool, operand->type.kind, operand->constant)
             : trail->locals->pdata[top(trail)->base + operand->local];
}

static void push_frame(const Walker *walker, SymbolicPath *trail, const Function *method,
                       const Quantity *const *arguments) {
  StackFrame frame = {.method = method, .base = trail->locals->len};
  g_array_append_val(trail->frames, frame);
  for (size_t i = 0; i < method->local_count; i++) {
    const Quantity *value = i <= method->parameter_count
                                ? arguments[i]
                                : quantity_constant(walker->pool, method->locals[i].type.kind, 0);
    g_ptr_array_add(trail->locals, (gpointer)value);
  }
}

static void pop_frame(SymbolicPath *trail) {
  g_ptr_array_set_size(trail->locals, (gint)top(trail)->base);
  g_array_set_size(trail->frames, trail->frames->len - 1);
}

// Each function below that returns a bool says whether the trail goes on.

static bool end(Walker *walker, SymbolicPath *trail, Way way) {
  way.condition = trail->condition;
  way.depot.words = g_steal_pointer(&trail->depot.words);
  g_array_append_val(walker->ways, way);
  return false;
}

static bool fault(Walker *walker, SymbolicPath *trail, Fault which) {
  return end(walker, trail,
             (Way){WAY_FAULTS, .why = fault_describe(which), .location = current(trail)->location});
}

static bool lose(Walker *walker, SymbolicPath *trail, const char *why) {
  return end(walker, trail, (Way){WAY_LOST, .why = why, .location = current(trail)->location});
}

static bool complete(SymbolicPath *trail, const Quantity *value) {
  const Statement *statement = current(trail);
  if (statement->target != NO_INDEX)
    trail->locals->pdata[top(trail)->base + statement->target] = (gpointer)value;
  top(trail)->statement = statement->next;
  return true;
}

static void assume(const Walker *walker, SymbolicPath *trail, const Quantity *test) {
  g_ptr_array_add(trail->tests, (gpointer)test);
  trail->condition = quantity_and(walker->pool, trail->condition, test);
}

// Settles a test on this trail. If it could go either way, a copy of the trail assumes the
// opposite and later runs the statement again. False if the trail is lost instead.
static bool settle(Walker *walker, SymbolicPath *trail, const Quantity *test, bool *holds) {
  const Quantity *opposite = quantity_not(walker->pool, test);
  *holds = !quantity_is(test, false) && !g_ptr_array_find(trail->tests, opposite, NULL);
  if (!*holds || quantity_is(test, true) || g_ptr_array_find(trail->tests, test, NULL))
    return true;
  size_t visits = 0;
  FOR_EACH (const Statement, place, trail->forks)
    visits += place == current(trail);
  if (visits >= MAX_FORKS_AT_ONE_PLACE)
    return lose(walker, trail, "a loop or a recursion has no small bound");
  if (++walker->forks > MAX_FORKS)
    return lose(walker, trail, "there are too many paths");
  g_ptr_array_add(trail->forks, (gpointer)current(trail));
  SymbolicPath *other = trail_copy(trail);
  assume(walker, other, opposite);
  g_queue_push_tail(&walker->waiting, other);
  assume(walker, trail, test);
  return true;
}

static bool demand_nonzero(Walker *walker, SymbolicPath *trail, const Quantity *value,
                           Fault otherwise) {
  const Quantity *zero = quantity_constant(walker->pool, value->type, 0);
  bool holds = false;
  if (!settle(walker, trail, quantity_apply(walker->pool, OPERATOR_NOT_EQUAL, value, zero), &holds))
    return false;
  return holds || fault(walker, trail, otherwise);
}

static bool walk_operation(Walker *walker, SymbolicPath *trail, const Statement *statement) {
  const Quantity *a = value_of(walker, trail, &statement->left);
  const Quantity *b = value_of(walker, trail, &statement->right);
  if ((statement->op == OPERATOR_DIVIDE || statement->op == OPERATOR_REMAINDER) &&
      !demand_nonzero(walker, trail, b, FAULT_DIVISION))
    return false;
  if (statement_orders_data(statement) && !(demand_nonzero(walker, trail, a, FAULT_NULL_ORDERED) &&
                                            demand_nonzero(walker, trail, b, FAULT_NULL_ORDERED)))
    return false;
  const Quantity *result = quantity_apply(walker->pool, statement->op, a, b);
  trail->nesting += result->kind != QUANTITY_CONSTANT;
  if (statement->kind == STATEMENT_ARITHMETIC)
    return complete(trail, result);
  bool holds = false;
  if (!settle(walker, trail, result, &holds))
    return false;
  top(trail)->statement = holds ? statement->next : statement->otherwise;
  return true;
}

// The statements that need an object to work on.
static bool walk_access(Walker *walker, SymbolicPath *trail, const Statement *statement) {
  const Quantity *object = value_of(walker, trail, &statement->left);
  if (!demand_nonzero(walker, trail, object, FAULT_NULL))
    return false;
  const Quantity **fields = depot_fields(trail->depot, object);
  if (statement->kind == STATEMENT_LOAD)
    return complete(trail, fields[statement->field->slot]);
  if (statement->kind == STATEMENT_STORE)
    fields[statement->field->slot] = value_of(walker, trail, &statement->right);
  if (statement->kind != STATEMENT_CALL)
    return complete(trail, NULL);
  const Function *callee = class_dispatch(depot_class(trail->depot, object), statement);
  g_autofree const Quantity **arguments = g_new(const Quantity *, callee->parameter_count + 1);
  arguments[0] = object;
  for (size_t i = 0; i < callee->parameter_count; i++)
    arguments[1 + i] = value_of(walker, trail, &statement->arguments[i]);
  push_frame(walker, trail, callee, arguments);
  return true;
}

static bool walk_return(Walker *walker, SymbolicPath *trail, const Statement *statement) {
  bool is_void = statement->left.type.kind == TYPE_VOID;
  const Quantity *result = is_void ? NULL : value_of(walker, trail, &statement->left);
  pop_frame(trail);
  if (trail->frames->len > 0)
    return complete(trail, result);
  return end(walker, trail, (Way){WAY_RETURNS, .value = result, .location = statement->location});
}

static bool walk_throw(Walker *walker, SymbolicPath *trail, const Statement *statement) {
  const Quantity *exception = value_of(walker, trail, &statement->left);
  for (; trail->frames->len > 0; pop_frame(trail)) {
    const Statement *at = current(trail);
    if (at->handler == NO_INDEX)
      continue;
    if (at->caught != NO_INDEX)
      trail->locals->pdata[top(trail)->base + at->caught] = (gpointer)exception;
    top(trail)->statement = at->handler;
    return true;
  }
  return end(walker, trail, (Way){WAY_THROWS, .value = exception, .location = statement->location});
}

static bool is_modelled_type(Type type) {
  return type.bits == 0 && type.kind != TYPE_ADDRESS;
}

// Quantities are mathematical integers, and memory is whole objects. To read anything else as if it
// were those would be unsound, so a path is lost there.
static bool is_modelled(const Function *function, const Statement *statement) {
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand *operand = statement_operand(statement, i);
    if (!is_modelled_type(operand->type) || operand_is_constant(*operand, VALUE_UNSET))
      return false;
  }
  if (operand_exists(statement->index) ||
      (statement->target != NO_INDEX &&
       !is_modelled_type(function->locals[statement->target].type)))
    return false;
  switch (statement->kind) {
  case STATEMENT_NEW:
    return statement->storage == STORAGE_COLLECTED && !operand_exists(statement->left);
  case STATEMENT_CALL:
    return operand_exists(statement->left);
  case STATEMENT_RETURN:
    return statement->argument_count == 0;
  default:
    return true;
  }
}

static bool walk_statement(Walker *walker, SymbolicPath *trail) {
  const Statement *statement = current(trail);
  if (++walker->steps > MAX_STEPS || trail->nesting > MAX_NESTING ||
      trail->depot.words->len + trail->locals->len > MAX_WORDS)
    return lose(walker, trail, "a call is too long to follow");
  if (!is_modelled(top(trail)->method, statement))
    return lose(walker, trail, "ints with a width, addresses and free functions are not modelled");
  switch (statement->kind) {
  case STATEMENT_SKIP:
    return complete(trail, NULL);
  case STATEMENT_COPY:
    return complete(trail, value_of(walker, trail, &statement->left));
  case STATEMENT_ARITHMETIC:
  case STATEMENT_BRANCH:
    return walk_operation(walker, trail, statement);
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
  case STATEMENT_CALL:
  case STATEMENT_LOCK:
  case STATEMENT_UNLOCK:
    return walk_access(walker, trail, statement);
  case STATEMENT_NEW:
    if (statement->record->is_node)
      return lose(walker, trail, "nodes and free choices are not modelled");
    return complete(trail, depot_allocate(trail->depot, walker->pool, statement->record));
  case STATEMENT_RETURN:
    return walk_return(walker, trail, statement);
  case STATEMENT_THROW:
    return walk_throw(walker, trail, statement);
  case STATEMENT_FAULT:
    return fault(walker, trail, statement->fault);
  case STATEMENT_FAIL_REQUIRE:
    return end(walker, trail, (Way){WAY_REFUSES, .location = statement->location});
  default:
    return lose(walker, trail, "nodes and free choices are not modelled");
  }
}

static void way_clear(Way *way) {
  depot_clear(&way->depot);
}

GArray *walk_method(Quantities *pool, Depot depot, const Function *method,
                    const Quantity *const *arguments) {
  Walker walker = {pool, g_array_new(false, false, sizeof(Way)), G_QUEUE_INIT, 0, 0};
  g_array_set_clear_func(walker.ways, (GDestroyNotify)way_clear);
  SymbolicPath *trail = g_new(SymbolicPath, 1);
  *trail = (SymbolicPath){.depot = {copy_pointers(depot.words)},
                          .frames = g_array_new(false, false, sizeof(StackFrame)),
                          .locals = g_ptr_array_new(),
                          .tests = g_ptr_array_new(),
                          .forks = g_ptr_array_new(),
                          .condition = quantity_truth(pool, true)};
  push_frame(&walker, trail, method, arguments);
  for (; trail; trail = g_queue_pop_head(&walker.waiting)) {
    while (walk_statement(&walker, trail))
      continue;
    trail_free(trail);
  }
  return walker.ways;
}
