#include "ir/passes/shared_globals.h"

#include "base/each.h"
#include "ir/passes/memory.h"
#include "ir/passes/points_to.h"
#include "ir/passes/rewrite.h"

#include <string.h>

typedef struct HandOver {
  Program *program;
  Record *class;
  const Field *has_globals; // the last field; the first is the client's variable
} HandOver;

static Operand self(const Builder *builder) {
  return operand_local(builder->function, 0);
}

static void require_globals(const HandOver *side, Builder *builder, Operand object, bool wanted) {
  const JumpTarget holds = graph_mark(builder->graph);
  build_branch(builder, build_load(builder, object, side->has_globals), OPERATOR_NOT_EQUAL,
               operand_bool(wanted), holds);
  build_statement(builder, STATEMENT_FAIL_REQUIRE);
  graph_place(builder->graph, holds);
}

static void move_globals(const HandOver *side, Builder *builder, Operand from, Operand to) {
  for (guint i = 1; i < side->class->fields->len; i++) {
    const Field *field = side->class->fields->pdata[i];
    build_store(builder, to, field, build_load(builder, from, field));
    build_store(builder, from, field, operand_constant(field->type, 0));
  }
}

// ---- The operations that there are

// A driver itself throws only if it gets a null handle. That ends the run, but the other structures
// live on, with whatever the call has done to the globals.
static void adapt_driver(Rewriter *rewriter, const Statement *statement) {
  const HandOver *side = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (rewriter->index == 0 && builder->function->is_constructor)
    build_store(builder, self(builder), side->has_globals, operand_bool(true));
  else if (rewriter->index == 0)
    require_globals(side, builder, self(builder), true);
  if (statement->kind != STATEMENT_THROW) {
    rewriter_keep(rewriter, statement);
    return;
  }
  build_unsupported(builder, "a null handle where several structures share global variables");
  graph_last(builder->graph)->is_guarded = true;
}

// ---- New drivers

// It is named and placed like `model`, and takes the parameters of `constructor` if there is one.
static Builder start_driver(const HandOver *side, const Function *model,
                            const Function *constructor) {
  Function *driver = program_add_function(side->program, model->name, side->class, model->location);
  driver->is_driver = true;
  driver->end = model->end;
  driver->slot = side->class->methods->len;
  g_ptr_array_add(side->class->methods, driver);
  for (size_t i = 1; constructor && i <= constructor->parameter_count; i++)
    driver->parameter_count =
        function_add_local(driver, constructor->locals[i].name, constructor->locals[i].type);
  return builder_start(driver);
}

static Operand call_constructor(Builder *builder, Operand object, const Function *constructor) {
  Operand arguments[OPERATION_MAX_ARITY];
  for (size_t i = 0; i < constructor->parameter_count; i++)
    arguments[i] = operand_local(builder->function, 1 + i);
  return build_call(builder, object, constructor, arguments);
}

static const Function *finish_driver(Builder *builder, Operand result, Operand further_result) {
  Function *driver = builder->function;
  Statement *exit = build_statement(builder, STATEMENT_RETURN);
  exit->left = result;
  driver->result = result.type;
  if (operand_exists(further_result)) {
    driver->further_results[driver->further_result_count++] = (Local){.type = further_result.type};
    *statement_new_arguments(exit, 1) = further_result;
  }
  builder_finish(builder);
  return driver;
}

static const Function *write_taker(const HandOver *side, const Function *constructor) {
  Builder builder = start_driver(side, constructor, NULL);
  Function *driver = builder.function;
  driver->parameter_count = function_add_local(driver, "other", type_reference_to(side->class));
  const Operand other = operand_local(driver, driver->parameter_count);
  require_globals(side, &builder, self(&builder), false);
  require_globals(side, &builder, other, true);
  move_globals(side, &builder, other, self(&builder));
  return finish_driver(&builder, operand_none(), operand_none());
}

static const Function *write_maker(const HandOver *side, const Function *constructor) {
  Builder builder = start_driver(side, constructor, constructor);
  require_globals(side, &builder, self(&builder), true);
  const Operand object = build_new(&builder, type_reference_to(side->class), STORAGE_COLLECTED, 0);
  move_globals(side, &builder, self(&builder), object);
  const Operand result = call_constructor(&builder, object, constructor);
  return finish_driver(&builder, object, result);
}

// The constructor runs as it does first in a program, and what it makes of the globals is dropped.
static const Function *write_destructor(const HandOver *side, const Function *model,
                                        const Function *destructor, const Function *constructor) {
  Builder builder = start_driver(side, model, constructor);
  const Operand result = build_call(&builder, self(&builder), destructor, NULL);
  const GPtrArray *fields = side->class->fields;
  g_autofree Operand *saved = g_new(Operand, fields->len);
  FOR_EACH (const Field, field, fields) {
    if (field_index > 0)
      saved[field_index] = build_load(&builder, self(&builder), field);
    build_store(&builder, self(&builder), field, operand_constant(field->type, 0));
  }
  call_constructor(&builder, self(&builder), constructor);
  for (guint i = 1; i < fields->len; i++)
    build_store(&builder, self(&builder), fields->pdata[i], saved[i]);
  return finish_driver(&builder, result, operand_none());
}

// ---- The claim

// A copy of a global is no longer where a stored pointer to it leads.
static bool stores_address_of_global(const Program *program, const SubtypeClaim *claim) {
  g_autoptr(PointsTo) points_to = points_to_new(program, claim);
  FOR_EACH (const Field, field, program->fields) {
    const PointeeSet *set = points_to_set(points_to, field);
    for (size_t i = 0; i < set->count; i++)
      if (g_ptr_array_find(program->classes, set->members[i].record, NULL))
        return true;
  }
  return false;
}

// Those that are to be called by another driver must be plain.
static bool fits_interface(const Interface *interface) {
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (const Operation, operation, operations) {
    const Function *driver = operation->method[SIDE_SUPER];
    if ((operation->constructor || operation->is_destructor) &&
        (driver->further_result_count > 0 ||
         driver->parameter_count >= (operation->constructor ? OPERATION_MAX_ARITY : 1)))
      return false;
  }
  return true;
}

// There is one for each constructor, since some of those may never return.
static void replace_destructor(Interface *interface, Operation *operation,
                               const HandOver sides[SIDE_COUNT]) {
  const Function *const original[] = {operation->method[SIDE_SUPER], operation->method[SIDE_SUB]};
  operation->is_destructor = false;
  FOR_EACH (const Operation, start, interface->constructors) {
    const Function *drivers[SIDE_COUNT];
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      drivers[side] =
          write_destructor(&sides[side], start_index == 0 ? original[side] : start->method[side],
                           original[side], start->method[side]);
    if (start_index == 0)
      memcpy(operation->method, drivers, sizeof drivers);
    else
      interface_add(interface, drivers[SIDE_SUPER], drivers[SIDE_SUB]);
  }
}

static void change_operations(Interface *interface, const HandOver sides[SIDE_COUNT]) {
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (Operation, operation, operations)
    if (operation->is_destructor)
      replace_destructor(interface, operation, sides);
  const Function *const *first = ((const Operation *)interface->constructors->pdata[0])->method;
  const Function *taker = write_taker(&sides[SIDE_SUPER], first[SIDE_SUPER]);
  interface_add(interface, taker, write_taker(&sides[SIDE_SUB], first[SIDE_SUB]));
  FOR_EACH (const Operation, operation, interface->constructors) {
    const Function *maker = write_maker(&sides[SIDE_SUPER], operation->method[SIDE_SUPER]);
    interface_add(interface, maker, write_maker(&sides[SIDE_SUB], operation->method[SIDE_SUB]));
  }
  interface_infer_roles(interface);
}

void hand_over_shared_globals(Program *program, SubtypeClaim *claim) {
  Interface *interface = claim->interface;
  if (!globals_are_shared(program, interface) || !fits_interface(interface))
    return;
  embed_all_globals(program, claim);
  const bool is_stored = stores_address_of_global(program, claim);
  HandOver sides[SIDE_COUNT];
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Record *class = (Record *)interface->classes[side];
    Field *flag =
        program_add_field(program, class, "has_globals", operand_bool(true).type, class->location);
    flag->offset = SIZE_MAX / 2; // no address leads there
    sides[side] = (HandOver){program, class, flag};
    FOR_EACH (const Operation, operation, operations) {
      Function *driver = (Function *)operation->method[side];
      if (is_stored) {
        statement_give_up(driver->statements,
                          "a stored pointer to a global variable that several structures share");
        function_reorder(driver);
      }
      function_rewrite(driver, adapt_driver, &sides[side]);
    }
  }
  change_operations(interface, sides);
}
