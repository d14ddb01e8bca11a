#include "same/checkpoint.h"

#include "base/each.h"
#include "ir/liveness.h"
#include "ir/passes/rewrite.h"

// Two locals that must be alike at the end, and how that is shown.
typedef struct LocalCheck {
  size_t local[SIDE_COUNT];
  // A value is saved here. An object cannot be: it must be the one that this field holds, or
  // without a field the receiver.
  const Field *field[SIDE_COUNT];
} LocalCheck;

typedef struct Checkpoint {
  Program *program;
  const Interface *interface;
  Renaming *names;
  const Operation *operation;
  StatementPair end;
  GArray *checks;                   // LocalCheck
  const Field *reached[SIDE_COUNT]; // a bool: the side has come to the end
  Side side;                        // the one that is being written
} Checkpoint;

static size_t end_index(const Checkpoint *checkpoint, Side side) {
  return (size_t)(checkpoint->end.statement[side] -
                  checkpoint->operation->method[side]->statements);
}

static Type type_of(const Checkpoint *checkpoint, const LocalCheck *check, Side side) {
  return checkpoint->operation->method[side]->locals[check->local[side]].type;
}

// ---- What to check

// No check is needed of a plain value that the edit has passed on as it was. A pointer always needs
// one, since the edit may have changed what it leads to.
static bool is_passed_on(const Checkpoint *checkpoint, const Edit *edit, const LocalCheck *check) {
  const Function *const *methods = checkpoint->operation->method;
  return !type_is_pointer(type_of(checkpoint, check, SIDE_SUPER)) &&
         renaming_partner(edit->locals, SIDE_SUPER,
                          &methods[SIDE_SUPER]->locals[check->local[SIDE_SUPER]]) ==
             &methods[SIDE_SUB]->locals[check->local[SIDE_SUB]] &&
         !edit_assigns(edit, SIDE_SUPER, check->local[SIDE_SUPER]) &&
         !edit_assigns(edit, SIDE_SUB, check->local[SIDE_SUB]);
}

// Guesses which object it is. The checkpoint tests that.
static bool find_holder(const Checkpoint *checkpoint, LocalCheck *check) {
  const Type type = type_of(checkpoint, check, SIDE_SUPER);
  FOR_EACH (const Field, field, checkpoint->interface->classes[SIDE_SUPER]->fields) {
    const Field *partner = renaming_partner(checkpoint->names, SIDE_SUPER, field);
    if (partner && check->local[SIDE_SUPER] != 0 && type_equal(field->type, type)) {
      check->field[SIDE_SUPER] = field;
      check->field[SIDE_SUB] = partner;
      return true;
    }
  }
  return type.record && class_extends(checkpoint->interface->classes[SIDE_SUPER], type.record);
}

// `locals` pairs those of the rest. Returns false if a live one cannot be checked.
static bool list_checks(Checkpoint *checkpoint, const Edit *edit, const Renaming *locals) {
  const Function *super = checkpoint->operation->method[SIDE_SUPER];
  const Function *sub = checkpoint->operation->method[SIDE_SUB];
  g_autoptr(Liveness) liveness = liveness_new(super);
  for (size_t i = 0; i < super->local_count; i++) {
    const Local *partner = renaming_partner(locals, SIDE_SUPER, &super->locals[i]);
    if (!partner || !liveness_is_live(liveness, end_index(checkpoint, SIDE_SUPER), i))
      continue;
    LocalCheck check = {.local = {i, (size_t)(partner - sub->locals)}};
    const Type type = super->locals[i].type;
    if (is_passed_on(checkpoint, edit, &check))
      continue;
    if (type.kind == TYPE_EXCEPTION || (type_is_object(type) && !find_holder(checkpoint, &check)))
      return false;
    g_array_append_val(checkpoint->checks, check);
  }
  return true;
}

// ---- The fields

// A new field would take a slot that a subclass uses.
static bool can_grow(const Program *program, const Interface *interface) {
  FOR_EACH (const Record, class, program->classes)
    if (class->base == interface->classes[SIDE_SUPER] ||
        class->base == interface->classes[SIDE_SUB])
      return false;
  return interface->classes[SIDE_SUPER] != interface->classes[SIDE_SUB];
}

static void add_partners(const Checkpoint *checkpoint, const Type types[SIDE_COUNT],
                         const Field *fields[SIDE_COUNT]) {
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    Record *class = (Record *)checkpoint->interface->classes[side];
    fields[side] =
        program_add_field(checkpoint->program, class,
                          program_name(checkpoint->program, "saved%u", class->fields->len),
                          types[side], checkpoint->end.statement[side]->location);
  }
  renaming_pair(checkpoint->names, fields[SIDE_SUPER], fields[SIDE_SUB]);
}

static void add_fields(Checkpoint *checkpoint) {
  add_partners(checkpoint, (Type[]){{.kind = TYPE_BOOL}, {.kind = TYPE_BOOL}}, checkpoint->reached);
  FOR_EACH_VALUE (LocalCheck, check, checkpoint->checks) {
    const Type types[] = {type_of(checkpoint, check, SIDE_SUPER),
                          type_of(checkpoint, check, SIDE_SUB)};
    if (!type_is_object(types[SIDE_SUPER]))
      add_partners(checkpoint, types, check->field);
  }
}

// ---- The code

// None of these statements can fault, which on Super's side would excuse the check.
static void write_check(Builder *builder, const LocalCheck *check, Side side) {
  const Operand self = operand_local(builder->function, 0);
  const Operand value = operand_local(builder->function, check->local[side]);
  const Field *field = check->field[side];
  if (type_is_object(value.type))
    build_guard(builder, value, OPERATOR_EQUAL, field ? build_load(builder, self, field) : self,
                "an object that is passed on from an edit");
  else
    build_store(builder, self, field, value);
}

static void write_return(Builder *builder) {
  const Function *function = builder->function;
  Statement *exit = build_statement(builder, STATEMENT_RETURN);
  exit->left = operand_constant(function->result, 0);
  Operand *further = statement_new_arguments(exit, function->further_result_count);
  for (size_t i = 0; i < function->further_result_count; i++)
    further[i] = operand_constant(function->further_results[i].type, 0);
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  const Checkpoint *checkpoint = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (rewriter->index != end_index(checkpoint, checkpoint->side)) {
    rewriter_keep(rewriter, statement);
    return;
  }
  FOR_EACH_VALUE (const LocalCheck, check, checkpoint->checks)
    write_check(builder, check, checkpoint->side);
  build_store(builder, operand_local(builder->function, 0), checkpoint->reached[checkpoint->side],
              operand_bool(true));
  write_return(builder);
}

static const Function *write_side(Checkpoint *checkpoint, Side side) {
  Function *function = function_copy(checkpoint->operation->method[side]);
  g_ptr_array_add(checkpoint->program->functions, function);
  function->name = program_name(checkpoint->program, "%s to the end of its edit", function->name);
  function->slot = NO_INDEX;
  checkpoint->side = side;
  function_rewrite(function, rewrite, checkpoint);
  return function;
}

Operation *checkpoint_add(Program *program, Interface *interface, Bisimulation *bisimulation,
                          const Operation *operation, StatementPair end) {
  g_autoptr(GArray) checks = g_array_new(false, false, sizeof(LocalCheck));
  Checkpoint checkpoint = {program,   interface, bisimulation->names,
                           operation, end,       .checks = checks};
  g_autoptr(Renaming) locals = renaming_new();
  if (!can_grow(program, interface) ||
      !bisimulation_add_part(bisimulation, operation->method, locals, tails_match, end))
    return NULL;
  g_autoptr(Edit) edit = edit_find(bisimulation, operation, &end);
  if (!edit || !list_checks(&checkpoint, edit, locals))
    return NULL;
  add_fields(&checkpoint);
  const Function *super = write_side(&checkpoint, SIDE_SUPER);
  Operation *added = interface_add(interface, super, write_side(&checkpoint, SIDE_SUB));
  added->is_checkpoint = true;
  interface_infer_roles(interface);
  return added;
}
