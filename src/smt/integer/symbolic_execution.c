// The symbolic twin of run/machine.c: where that tests a value, this forks.
//
// Loops and recursion are unrolled. A path that forks too often is recorded as abandoned, never
// dropped, so the paths of a call cover all its runs.
#include "smt/integer/symbolic_execution.h"

#include "base/each.h"
#include "run/machine.h"

enum { MAX_FORKS_AT_ONE_PLACE = 24, MAX_FORKS = 1500, MAX_STEPS = 200000, MAX_NESTING = 2000 };
enum { MAX_WORDS = 4000 };

SymbolicHeap symbolic_heap_new(void) {
  return (SymbolicHeap){g_ptr_array_new()};
}

void symbolic_heap_clear(SymbolicHeap *heap) {
  g_clear_pointer(&heap->words, g_ptr_array_unref);
}

const Quantity *symbolic_heap_allocate(SymbolicHeap heap, Quantities *pool, const Record *class) {
  g_ptr_array_add(heap.words, (gpointer) class);
  const Quantity *object = quantity_constant(pool, TYPE_REFERENCE, heap.words->len);
  FOR_EACH (const Field, field, class->fields)
    g_ptr_array_add(heap.words, (gpointer)quantity_constant(pool, field->type.kind, 0));
  return object;
}

// A path that has not ended.
typedef struct SymbolicPath {
  SymbolicHeap heap;
  GArray *frames;    // StackFrame
  GPtrArray *locals; // Quantity
  GPtrArray *tests;  // Quantity: what the path has assumed
  GPtrArray *forks;  // Statement: where it did
  const Quantity *condition;
  size_t nesting; // bounds the depth of its quantities
} SymbolicPath;

typedef struct SymbolicExecutor {
  Quantities *pool;
  GArray *ended_paths;
  GQueue waiting; // SymbolicPath
  size_t forks;
  size_t steps;
} SymbolicExecutor;

static GPtrArray *copy_pointers(const GPtrArray *from) {
  GPtrArray *copy = g_ptr_array_sized_new(from->len + 1);
  g_ptr_array_extend(copy, (GPtrArray *)from, NULL, NULL);
  return copy;
}

static SymbolicPath *path_copy(const SymbolicPath *path) {
  SymbolicPath *copy = g_new(SymbolicPath, 1);
  *copy = (SymbolicPath){{copy_pointers(path->heap.words)},
                         g_array_copy(path->frames),
                         copy_pointers(path->locals),
                         copy_pointers(path->tests),
                         copy_pointers(path->forks),
                         path->condition,
                         path->nesting};
  return copy;
}

static void path_free(SymbolicPath *path) {
  symbolic_heap_clear(&path->heap);
  g_array_unref(path->frames);
  g_ptr_array_unref(path->locals);
  g_ptr_array_unref(path->tests);
  g_ptr_array_unref(path->forks);
  g_free(path);
}

static StackFrame *top(const SymbolicPath *path) {
  return &g_array_index(path->frames, StackFrame, path->frames->len - 1);
}

static const Statement *current(const SymbolicPath *path) {
  return &top(path)->method->statements[top(path)->statement];
}

static const Quantity *value_of(const SymbolicExecutor *executor, const SymbolicPath *path,
                                const Operand *operand) {
  return operand->local == NO_INDEX
             ? quantity_constant(executor->pool, operand->type.kind, operand->constant)
             : path->locals->pdata[top(path)->base + operand->local];
}

static void push_frame(const SymbolicExecutor *executor, SymbolicPath *path, const Function *method,
                       const Quantity *const *arguments) {
  StackFrame frame = {.method = method, .base = path->locals->len};
  g_array_append_val(path->frames, frame);
  for (size_t i = 0; i < method->local_count; i++) {
    const Quantity *value = i <= method->parameter_count
                                ? arguments[i]
                                : quantity_constant(executor->pool, method->locals[i].type.kind, 0);
    g_ptr_array_add(path->locals, (gpointer)value);
  }
}

static void pop_frame(SymbolicPath *path) {
  g_ptr_array_set_size(path->locals, (gint)top(path)->base);
  g_array_set_size(path->frames, path->frames->len - 1);
}

// Each function below that returns a bool says whether the path goes on.

static bool end(SymbolicExecutor *executor, SymbolicPath *path, EndedPath ended) {
  ended.condition = path->condition;
  ended.heap.words = g_steal_pointer(&path->heap.words);
  g_array_append_val(executor->ended_paths, ended);
  return false;
}

static bool fault(SymbolicExecutor *executor, SymbolicPath *path, Fault which) {
  return end(
      executor, path,
      (EndedPath){PATH_FAULTS, .why = fault_describe(which), .location = current(path)->location});
}

static bool abandon(SymbolicExecutor *executor, SymbolicPath *path, const char *why) {
  return end(executor, path,
             (EndedPath){PATH_ABANDONED, .why = why, .location = current(path)->location});
}

static bool complete(SymbolicPath *path, const Quantity *value) {
  const Statement *statement = current(path);
  if (statement->target != NO_INDEX)
    path->locals->pdata[top(path)->base + statement->target] = (gpointer)value;
  top(path)->statement = statement->next;
  return true;
}

static void assume(const SymbolicExecutor *executor, SymbolicPath *path, const Quantity *test) {
  g_ptr_array_add(path->tests, (gpointer)test);
  path->condition = quantity_and(executor->pool, path->condition, test);
}

// Settles a test on this path. If it could go either way, a copy of the path assumes the
// opposite and later runs the statement again. False if the path is abandoned instead.
static bool settle(SymbolicExecutor *executor, SymbolicPath *path, const Quantity *test,
                   bool *holds) {
  const Quantity *opposite = quantity_not(executor->pool, test);
  *holds = !quantity_is(test, false) && !g_ptr_array_find(path->tests, opposite, NULL);
  if (!*holds || quantity_is(test, true) || g_ptr_array_find(path->tests, test, NULL))
    return true;
  size_t visits = 0;
  FOR_EACH (const Statement, place, path->forks)
    visits += place == current(path);
  if (visits >= MAX_FORKS_AT_ONE_PLACE)
    return abandon(executor, path, "a loop or a recursion has no small bound");
  if (++executor->forks > MAX_FORKS)
    return abandon(executor, path, "there are too many paths");
  g_ptr_array_add(path->forks, (gpointer)current(path));
  SymbolicPath *other = path_copy(path);
  assume(executor, other, opposite);
  g_queue_push_tail(&executor->waiting, other);
  assume(executor, path, test);
  return true;
}

static bool demand_nonzero(SymbolicExecutor *executor, SymbolicPath *path, const Quantity *value,
                           Fault otherwise) {
  const Quantity *zero = quantity_constant(executor->pool, value->type, 0);
  bool holds = false;
  if (!settle(executor, path, quantity_apply(executor->pool, OPERATOR_NOT_EQUAL, value, zero),
              &holds))
    return false;
  return holds || fault(executor, path, otherwise);
}

static bool execute_operation(SymbolicExecutor *executor, SymbolicPath *path,
                              const Statement *statement) {
  const Quantity *a = value_of(executor, path, &statement->left);
  const Quantity *b = value_of(executor, path, &statement->right);
  if ((statement->op == OPERATOR_DIVIDE || statement->op == OPERATOR_REMAINDER) &&
      !demand_nonzero(executor, path, b, FAULT_DIVISION))
    return false;
  if (statement_orders_data(statement) && !(demand_nonzero(executor, path, a, FAULT_NULL_ORDERED) &&
                                            demand_nonzero(executor, path, b, FAULT_NULL_ORDERED)))
    return false;
  const Quantity *result = quantity_apply(executor->pool, statement->op, a, b);
  path->nesting += result->kind != QUANTITY_CONSTANT;
  if (statement->kind == STATEMENT_ARITHMETIC)
    return complete(path, result);
  bool holds = false;
  if (!settle(executor, path, result, &holds))
    return false;
  top(path)->statement = holds ? statement->next : statement->otherwise;
  return true;
}

// The statements that need an object to work on.
static bool execute_access(SymbolicExecutor *executor, SymbolicPath *path,
                           const Statement *statement) {
  const Quantity *object = value_of(executor, path, &statement->left);
  if (!demand_nonzero(executor, path, object, FAULT_NULL))
    return false;
  const Quantity **fields = symbolic_heap_fields(path->heap, object);
  if (statement->kind == STATEMENT_LOAD)
    return complete(path, fields[statement->field->slot]);
  if (statement->kind == STATEMENT_STORE)
    fields[statement->field->slot] = value_of(executor, path, &statement->right);
  if (statement->kind != STATEMENT_CALL)
    return complete(path, NULL);
  const Function *callee = class_dispatch(symbolic_heap_class(path->heap, object), statement);
  g_autofree const Quantity **arguments = g_new(const Quantity *, callee->parameter_count + 1);
  arguments[0] = object;
  for (size_t i = 0; i < callee->parameter_count; i++)
    arguments[1 + i] = value_of(executor, path, &statement->arguments[i]);
  push_frame(executor, path, callee, arguments);
  return true;
}

static bool execute_return(SymbolicExecutor *executor, SymbolicPath *path,
                           const Statement *statement) {
  bool is_void = statement->left.type.kind == TYPE_VOID;
  const Quantity *result = is_void ? NULL : value_of(executor, path, &statement->left);
  pop_frame(path);
  if (path->frames->len > 0)
    return complete(path, result);
  return end(executor, path,
             (EndedPath){PATH_RETURNS, .value = result, .location = statement->location});
}

static bool execute_throw(SymbolicExecutor *executor, SymbolicPath *path,
                          const Statement *statement) {
  const Quantity *exception = value_of(executor, path, &statement->left);
  for (; path->frames->len > 0; pop_frame(path)) {
    const Statement *at = current(path);
    if (at->handler == NO_INDEX)
      continue;
    if (at->caught != NO_INDEX)
      path->locals->pdata[top(path)->base + at->caught] = (gpointer)exception;
    top(path)->statement = at->handler;
    return true;
  }
  return end(executor, path,
             (EndedPath){PATH_THROWS, .value = exception, .location = statement->location});
}

static bool is_modelled_type(Type type) {
  return type.bits == 0 && type.kind != TYPE_ADDRESS;
}

// Quantities are mathematical integers, and memory is whole objects. To read anything else as if it
// were those would be unsound, so a path is abandoned there.
static bool is_modelled(const Function *function, const Statement *statement) {
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand *operand = statement_operand(statement, i);
    if (!is_modelled_type(operand->type) || operand_is_constant(*operand, VALUE_UNSET))
      return false;
  }
  if (statement->target != NO_INDEX && !is_modelled_type(function->locals[statement->target].type))
    return false;
  switch (statement->kind) {
  case STATEMENT_NEW:
    return statement->storage == STORAGE_COLLECTED;
  case STATEMENT_CALL:
    return operand_exists(statement->left);
  case STATEMENT_RETURN:
    return statement->argument_count == 0;
  default:
    return true;
  }
}

static bool execute_statement(SymbolicExecutor *executor, SymbolicPath *path) {
  const Statement *statement = current(path);
  if (++executor->steps > MAX_STEPS || path->nesting > MAX_NESTING ||
      path->heap.words->len + path->locals->len > MAX_WORDS)
    return abandon(executor, path, "a call is too long to follow");
  if (statement_uses_array(statement))
    return abandon(executor, path, "the prover does not model an array");
  if (!is_modelled(top(path)->method, statement))
    return abandon(executor, path,
                   "ints with a width, addresses and free functions are not modelled");
  switch (statement->kind) {
  case STATEMENT_SKIP:
    return complete(path, NULL);
  case STATEMENT_COPY:
    return complete(path, value_of(executor, path, &statement->left));
  case STATEMENT_ARITHMETIC:
  case STATEMENT_BRANCH:
    return execute_operation(executor, path, statement);
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
  case STATEMENT_CALL:
  case STATEMENT_LOCK:
  case STATEMENT_UNLOCK:
    return execute_access(executor, path, statement);
  case STATEMENT_NEW:
    if (statement->record->is_node)
      return abandon(executor, path, "nodes and free choices are not modelled");
    return complete(path, symbolic_heap_allocate(path->heap, executor->pool, statement->record));
  case STATEMENT_RETURN:
    return execute_return(executor, path, statement);
  case STATEMENT_THROW:
    return execute_throw(executor, path, statement);
  case STATEMENT_FAULT:
    return fault(executor, path, statement->fault);
  case STATEMENT_FAIL_REQUIRE:
    return end(executor, path,
               (EndedPath){PATH_FAILS_REQUIRE, .location = statement->location,
                           .in_callee = path->frames->len > 1});
  case STATEMENT_UNSUPPORTED: {
    g_autofree char *why = g_strdup_printf("the prover does not model %s", statement->text);
    return abandon(executor, path, g_intern_string(why));
  }
  default:
    return abandon(executor, path, "nodes and free choices are not modelled");
  }
}

static void ended_clear(EndedPath *ended) {
  symbolic_heap_clear(&ended->heap);
}

GArray *execute_symbolically(Quantities *pool, SymbolicHeap heap, const Function *method,
                             const Quantity *const *arguments) {
  SymbolicExecutor executor = {pool, g_array_new(false, false, sizeof(EndedPath)), G_QUEUE_INIT, 0,
                               0};
  g_array_set_clear_func(executor.ended_paths, (GDestroyNotify)ended_clear);
  SymbolicPath *path = g_new(SymbolicPath, 1);
  *path = (SymbolicPath){.heap = {copy_pointers(heap.words)},
                         .frames = g_array_new(false, false, sizeof(StackFrame)),
                         .locals = g_ptr_array_new(),
                         .tests = g_ptr_array_new(),
                         .forks = g_ptr_array_new(),
                         .condition = quantity_truth(pool, true)};
  push_frame(&executor, path, method, arguments);
  for (; path; path = g_queue_pop_head(&executor.waiting)) {
    while (execute_statement(&executor, path))
      continue;
    path_free(path);
  }
  return executor.ended_paths;
}
