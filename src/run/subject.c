// Reads off a claim what the search needs to know: operations, constants, and who may `require`.
#include "run/subject.h"

#include "run/adopt.h"
#include "run/infer.h"
#include "run/machine.h"

static void add_method(GPtrArray *methods, const Method *method) {
  if (method && !g_ptr_array_find(methods, method, NULL))
    g_ptr_array_add(methods, (gpointer)method);
}

// Extends `methods` by all that they may call. A receiver is of class `class`, or of one that the
// methods create.
static void close_under_calls(const Class *class, GPtrArray *methods) {
  g_autoptr(GPtrArray) classes = g_ptr_array_new();
  g_ptr_array_add(classes, (gpointer) class);
  for (size_t known = 0; known < classes->len;) {
    known = classes->len;
    for (size_t m = 0; m < methods->len; m++) {
      const Method *method = methods->pdata[m];
      for (size_t s = 0; s < method->statement_count; s++) {
        const Statement *statement = &method->statements[s];
        if (statement->kind == STATEMENT_NEW_OBJECT &&
            !g_ptr_array_find(classes, statement->created, NULL))
          g_ptr_array_add(classes, (gpointer)statement->created);
        if (statement->kind != STATEMENT_CALL)
          continue;
        add_method(methods, statement->callee);
        for (size_t c = 0; c < classes->len; c++)
          if (class_extends(classes->pdata[c], statement->callee->owner))
            add_method(methods, class_dispatch(classes->pdata[c], statement));
      }
    }
  }
}

// A held object may be of any subclass, so every override counts.
static bool may_require(const Program *program, const Method *start) {
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  add_method(methods, start);
  for (size_t known = 0; known < methods->len;) {
    known = methods->len;
    for (size_t c = 0; c < program->classes->len; c++)
      close_under_calls(program->classes->pdata[c], methods);
  }
  for (size_t m = 0; m < methods->len; m++) {
    const Method *method = methods->pdata[m];
    for (size_t s = 0; s < method->statement_count; s++)
      if (method->statements[s].kind == STATEMENT_FAIL_REQUIRE)
        return true;
  }
  return false;
}

bool subject_owns_type(const Subject *subject, Side side, Type type) {
  return type.kind == TYPE_OBJECT && (class_extends(subject->claim->classes[side], type.object) ||
                                      type.object == subject->claim->classes[SIDE_SUPER]);
}

bool subject_takes(const Subject *subject, ParameterKind kind) {
  const GPtrArray *groups[] = {subject->constructors, subject->methods};
  for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
    for (size_t o = 0; o < groups[g]->len; o++) {
      const Operation *operation = groups[g]->pdata[o];
      for (size_t i = 0; i < operation->arity; i++)
        if (operation->parameters[i] == kind)
          return true;
    }
  return false;
}

static void add_parameter(const Subject *subject, Operation *operation, Side side, Type type) {
  ParameterKind kind = PARAMETER_FOREIGN;
  if (type.kind == TYPE_BOOL)
    kind = PARAMETER_BOOL;
  else if (type.kind == TYPE_INT)
    kind = PARAMETER_INT;
  else if (type.kind == TYPE_DATA)
    kind = PARAMETER_DATA;
  else if (type.kind == TYPE_NODE)
    kind = PARAMETER_NODE;
  else if (subject_owns_type(subject, side, type))
    kind = PARAMETER_OBJECT;
  g_assert(operation->arity < OPERATION_MAX_ARITY);
  operation->parameters[operation->arity++] = kind;
  operation->uses_nodes |= kind == PARAMETER_NODE;
}

static Operation *operation_new(const Subject *subject, const Method *const *methods,
                                size_t index) {
  Side side = methods[SIDE_SUPER] ? SIDE_SUPER : SIDE_SUB;
  const Method *method = methods[side];
  Operation *operation = g_new(Operation, 1);
  *operation = (Operation){
      .name = method->is_constructor ? method->owner->name : method->name,
      .method = {methods[SIDE_SUPER], methods[SIDE_SUB]},
      .index = index,
      .uses_nodes = method->result.kind == TYPE_NODE,
  };
  for (size_t i = 0; i < method->parameter_count; i++)
    add_parameter(subject, operation, side, method->locals[1 + i].type);
  return operation;
}

static void add_operation(Subject *subject, GPtrArray *operations, Operation *operation) {
  for (size_t i = 0; i < operation->arity; i++)
    subject->passes_objects |= operation->parameters[i] == PARAMETER_OBJECT;
  subject->passes_objects |=
      subject_owns_type(subject, SIDE_SUB, operation->method[SIDE_SUB]->result);
  subject->has_new_methods |= operation_is_new(operation);
  g_ptr_array_add(operations, operation);
}

static void add_operations(Subject *subject) {
  const SubtypeClaim *claim = subject->claim;
  for (size_t i = 0; i < claim->constructors->len; i++) {
    const ConstructorPair *pair = &g_array_index(claim->constructors, ConstructorPair, i);
    const Method *sub = pair->constructor[SIDE_SUB];
    Operation *operation = operation_new(subject, pair->constructor, i);
    operation->constructor = pair;
    for (size_t p = 0; p < sub->parameter_count; p++)
      if (!pair->arguments[p])
        add_parameter(subject, operation, SIDE_SUB, sub->locals[1 + p].type);
    add_operation(subject, subject->constructors, operation);
  }
  for (size_t i = 0; i < claim->methods->len; i++)
    add_operation(subject, subject->methods,
                  operation_new(subject, g_array_index(claim->methods, MethodPair, i).method, i));
  for (size_t i = 0; subject->has_new_methods && i < subject->methods->len; i++) {
    Operation *operation = subject->methods->pdata[i];
    operation->super_may_require = may_require(subject->program, operation->method[SIDE_SUPER]);
  }
}

static void note_constant(GArray *constants, const Operand *operand) {
  if (operand->type.kind != TYPE_INT || operand->local != NO_INDEX)
    return;
  for (size_t i = 0; i < constants->len; i++)
    if (g_array_index(constants, Value, i) == operand->constant)
      return;
  g_array_append_val(constants, operand->constant);
}

static void scan_method(Subject *subject, const Method *method) {
  for (size_t s = 0; s < method->statement_count; s++) {
    const Statement *statement = &method->statements[s];
    subject->orders_data |= statement_orders_data(statement);
    note_constant(subject->constants, &statement->left);
    note_constant(subject->constants, &statement->right);
    if (statement->kind == STATEMENT_CALL)
      for (size_t i = 0; i < statement->callee->parameter_count; i++)
        note_constant(subject->constants, &statement->arguments[i]);
  }
}

static void scan_side(Subject *subject, Side side) {
  g_autoptr(GPtrArray) methods = g_ptr_array_new();
  for (size_t i = 0; i < subject->methods->len; i++)
    add_method(methods, ((const Operation *)subject->methods->pdata[i])->method[side]);
  for (size_t i = 0; i < subject->constructors->len; i++) {
    const Operation *operation = subject->constructors->pdata[i];
    add_method(methods, operation->method[side]);
    for (size_t p = 0; p < operation->method[SIDE_SUB]->parameter_count; p++)
      add_method(methods, operation->constructor->arguments[p]);
  }
  for (size_t i = 0; i < subject->claim->relations->len; i++)
    add_method(methods, g_array_index(subject->claim->relations, Relation, i).holds);
  close_under_calls(subject->claim->classes[side], methods);
  for (size_t i = 0; i < methods->len; i++)
    scan_method(subject, methods->pdata[i]);
}

// 0, -1, 1, -2, 2, ...
static int compare_magnitudes(gconstpointer left, gconstpointer right) {
  Value a = *(const Value *)left;
  Value b = *(const Value *)right;
  uint64_t rank_a = a < 0 ? 2 * (uint64_t)~a + 1 : 2 * (uint64_t)a;
  uint64_t rank_b = b < 0 ? 2 * (uint64_t)~b + 1 : 2 * (uint64_t)b;
  return (rank_a > rank_b) - (rank_a < rank_b);
}

Subject *subject_new(const Program *program, const SubtypeClaim *claim, Budget *budget) {
  Subject *subject = g_new(Subject, 1);
  *subject = (Subject){
      .program = program,
      .claim = claim,
      .budget = budget,
      .constructors = g_ptr_array_new_with_free_func(g_free),
      .methods = g_ptr_array_new_with_free_func(g_free),
      .constants = g_array_new(FALSE, FALSE, sizeof(Value)),
      .adoptable = adopt_is_possible(claim->classes[SIDE_SUPER], claim->declared),
  };
  add_operations(subject);
  scan_side(subject, SIDE_SUPER);
  scan_side(subject, SIDE_SUB);
  g_array_sort(subject->constants, compare_magnitudes);
  subject->facts = subject->has_new_methods && subject->adoptable
                       ? infer_facts(subject, budget)
                       : g_array_new(FALSE, FALSE, sizeof(Fact));
  return subject;
}

void subject_free(Subject *subject) {
  if (!subject)
    return;
  g_ptr_array_unref(subject->constructors);
  g_ptr_array_unref(subject->methods);
  g_array_unref(subject->constants);
  g_array_unref(subject->facts);
  g_free(subject);
}
