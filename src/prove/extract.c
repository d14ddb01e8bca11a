// After the passes a function still loads the fields of the lasting objects when it starts, and
// stores them when it ends (ir/passes/scalarize.h). The analysis keeps those variables from call to
// call, so a routine is the function without these statements.
#include "prove/extract.h"

#include "ir/liveness.h"
#include "ir/passes/passes.h"
#include "ir/passes/recursion.h"
#include "ir/passes/rewrite.h"
#include "ir/passes/simplify.h"

// ---- Lowering

// Gives Sub a constructor that takes Super's arguments, and computes its own from them. A `?` is
// any value.
static void compose_constructor(Program *program, Operation *operation) {
  const Function *sub = operation->method[SIDE_SUB];
  Function *composed = function_copy_signature(operation->method[SIDE_SUPER]);
  composed->owner = sub->owner;
  composed->locals[0] = sub->locals[0];
  composed->location = sub->location;
  g_ptr_array_add(program->functions, composed);
  Operand given[OPERATION_MAX_ARITY];
  for (size_t i = 0; i < composed->parameter_count; i++)
    given[i] = operand_local(composed, i + 1);

  Builder builder = builder_start(composed);
  const Operand receiver = operand_local(composed, 0);
  g_autofree Function **expressions = operation->constructor->arguments;
  g_autofree Operand *arguments = g_new(Operand, sub->parameter_count);
  for (size_t i = 0; i < sub->parameter_count; i++)
    if (expressions[i]) {
      expressions[i]->owner = NULL; // it has no use for a receiver
      g_ptr_array_add(program->functions, expressions[i]);
      arguments[i] = build_call(&builder, operand_none(), expressions[i], given);
    } else {
      build_value(&builder, STATEMENT_CHOOSE, sub->locals[i + 1].type, &arguments[i]);
    }
  build_call(&builder, receiver, sub, arguments);
  build_statement(&builder, STATEMENT_RETURN)->location = sub->end;
  builder_finish(&builder);
  operation->method[SIDE_SUB] = composed;
  operation->constructor->arguments = g_new0(Function *, composed->parameter_count);
}

// Only the client calls the copy, so its requires stay apart from those of the methods that it
// calls, be it this very one.
static void mark_own_requires(Program *program, Operation *operation) {
  Function *entry = function_copy(operation->method[SIDE_SUB]);
  g_ptr_array_add(program->functions, entry);
  FOR_EACH_STATEMENT (Statement, statement, entry)
    if (statement->kind == STATEMENT_FAIL_REQUIRE) {
      statement->is_in_entry = true;
      operation->method[SIDE_SUB] = entry;
    }
}

ProgramCopy *extract_lower(const SubtypeProblem *problem, bool suspends) {
  ProgramCopy *copy = program_copy_new(problem->program, problem->claim);
  FOR_EACH (Operation, operation, copy->claim->interface->constructors)
    if (!operation->method[SIDE_SUB]->is_driver) // which takes the same, and may have results
      compose_constructor(copy->program, operation);
  FOR_EACH (Operation, operation, copy->claim->interface->methods)
    if (operation_is_new(operation))
      mark_own_requires(copy->program, operation);
  if (!suspends)
    recursion_mark_relinking(copy->program);
  passes_run(core_passes, copy->program, copy->claim);
  return copy;
}

// ---- Stripping

typedef struct Extraction {
  const CallCase *call_case; // NULL for a %relation
  Side side;
  const Liveness *liveness;
} Extraction;

static void build_alarm(Builder *builder, const char *text) {
  Statement *alarm = build_statement(builder, STATEMENT_FAULT);
  alarm->fault = FAULT_ASSERT;
  alarm->text = text;
}

static void strip_statement(Rewriter *rewriter, const Statement *statement) {
  const Extraction *extraction = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (statement->kind == STATEMENT_RETURN && !extraction->call_case) {
    const JumpTarget broken = graph_mark(builder->graph);
    build_branch(builder, statement->left, OPERATOR_NOT_EQUAL, operand_bool(false), broken);
    build_statement(builder, STATEMENT_RETURN);
    graph_place(builder->graph, broken);
    build_alarm(builder, "a %relation may not hold");
  } else if (statement->kind == STATEMENT_NEW && !statement->record->is_node) {
    if (extraction->side == SIDE_SUB && statement->storage == STORAGE_MALLOC &&
        !liveness_is_live(extraction->liveness, statement->next, statement->target))
      build_alarm(builder, LEAK_TEXT);
  } else if (statement->kind == STATEMENT_RETURN || !type_is_object(statement->left.type)) {
    rewriter_keep(rewriter, statement);
  } else if (statement->kind == STATEMENT_BRANCH) {
    g_assert(statement->op == OPERATOR_EQUAL && statement->left.local == 0);
    if (extraction->call_case->passes_other)
      build_jump(builder, rewriter_target(rewriter, statement->otherwise));
  } else {
    g_assert(statement->field || statement->kind == STATEMENT_FREE);
  }
}

static Function *stripped(const Function *lowered, const CallCase *call_case, Side side) {
  Function *function = function_copy(lowered);
  g_autoptr(Liveness) liveness = liveness_new(function);
  function_rewrite(function, strip_statement, &(Extraction){call_case, side, liveness});
  return function;
}

static Routine *add_routine(Model *model, Side side, Function *function) {
  Routine *routine = routine_new(side, function);
  g_ptr_array_add(model->routines, routine);
  return routine;
}

// ---- Operations

static void add_call_case(Model *model, const Operation *operation, const Operation *lowered,
                          bool passes_other) {
  CallCase *call_case = g_new(CallCase, 1);
  *call_case = (CallCase){.index = model->call_cases->len,
                          .operation = operation,
                          .name = operation->name,
                          .passes_other = passes_other};
  g_autofree char *label =
      g_strcanon(g_strdup(operation->name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
  call_case->label = model_string(model, "%s_%s%s", operation->constructor ? "new" : "call", label,
                                  passes_other ? "_other" : "");
  for (Side side = interface_first_side(model->problem->interface); side <= SIDE_SUB; side++)
    if (lowered->method[side]) {
      Function *function = stripped(lowered->method[side], call_case, side);
      function_reorder(function);
      call_case->routine[side] = add_routine(model, side, function);
    }
  g_ptr_array_add(model->call_cases, call_case);
}

static bool takes_object(const Operation *operation) {
  for (size_t i = 0; i < operation->arity; i++)
    if (operation->parameters[i] == PARAMETER_OBJECT)
      return true;
  return false;
}

static void add_call_cases(Model *model, const GPtrArray *operations, const GPtrArray *lowered) {
  FOR_EACH (const Operation, operation, operations) {
    add_call_case(model, operation, lowered->pdata[operation->index], false);
    if (!operation->constructor && takes_object(operation))
      add_call_case(model, operation, lowered->pdata[operation->index], true);
  }
}

// ---- Relations

static bool is_foreign_pointer(const Function *function, Side side, Operand operand) {
  const StaticObject *object =
      operand.local == NO_INDEX ? NULL : function->locals[operand.local].object;
  return object && object->side != side && type_is_node(operand.type);
}

// A relation runs as code of one side. It may change nothing, and may only test the pointers of the
// other side for null.
static bool oversteps(const Function *function, Side side, const Statement *at) {
  if (at->kind == STATEMENT_BRANCH && (at->left.local == NO_INDEX || at->right.local == NO_INDEX))
    return false;
  return is_foreign_pointer(function, side, at->left) ||
         is_foreign_pointer(function, side, at->right) || at->kind == STATEMENT_STORE ||
         at->kind == STATEMENT_FREE || at->kind == STATEMENT_NEW ||
         (at->target != NO_INDEX && function->locals[at->target].object);
}

static void add_relation(Model *model, const Relation *lowered) {
  Function *function = stripped(lowered->holds, NULL, SIDE_SUPER);
  function_simplify(function);
  Side side = SIDE_SUPER;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (oversteps(function, SIDE_SUPER, at))
      side = SIDE_SUB;
  FOR_EACH_STATEMENT (Statement, at, function)
    if (oversteps(function, side, at))
      statement_give_up(at, "a %relation that follows the pointers of both sides");
  function_reorder(function);
  g_ptr_array_add(model->relations, add_routine(model, side, function));
}

void extract_routines(Model *model) {
  const Interface *interface = model->problem->interface;
  const SubtypeClaim *claim = model->lowered->claim;
  add_call_cases(model, interface->constructors, claim->interface->constructors);
  add_call_cases(model, interface->methods, claim->interface->methods);
  FOR_EACH_VALUE (const Relation, relation, claim->relations)
    add_relation(model, relation);
}
