// A field of a node or of the receiver gets a line. One of another object gets a line through the
// field of the receiver that holds that object. If no renamed field can hold it, the same code
// cannot come by it in a later call, and it needs none.
#include "same/lines.h"

#include "base/each.h"
#include "ir/call_graph.h"

// Whether the method, or anything that it may call, has such a statement.
static bool may_run(const Program *program, const Function *method, StatementQuery *test,
                    const void *context) {
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  g_ptr_array_add(functions, (gpointer)method);
  call_graph_close_for_any_class(program, functions);
  FOR_EACH (const Function, function, functions)
    FOR_EACH_STATEMENT (const Statement, statement, function)
      if (test(statement, context))
        return true;
  return false;
}

static bool uses_address(const Statement *statement, G_GNUC_UNUSED const void *context) {
  bool uses = statement->kind == STATEMENT_GLOBAL || statement->kind == STATEMENT_ADDRESS;
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    uses |= statement_operand(statement, i)->type.kind == TYPE_ADDRESS;
  return uses;
}

// Lines describe one pair of objects and their nodes. They say nothing of addresses or globals, nor
// of a node's class. A formula would miss the nodes that are left out.
bool lines_suffice(const Program *program, const SubtypeClaim *claim) {
  const Interface *interface = claim->interface;
  FOR_EACH (const Record, record, program->records)
    if (record->is_node && record->base)
      return false;
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (const Operation, operation, operations)
    for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
      if (!operation->method[side] || may_run(program, operation->method[side], uses_address, NULL))
        return false;
  g_autoptr(GPtrArray) foreign = interface_foreign_classes(interface);
  return foreign->len == 0 && !interface->passes_objects && claim->invariants->len == 0;
}

typedef struct LineSearch {
  const Program *program;
  const Interface *interface;
  const SameCode *same;
  Correspondence *lines;
} LineSearch;

static const Field *partner_of(const LineSearch *search, const Field *field) {
  return renaming_partner(search->same->bisimulation->names, SIDE_SUPER, field);
}

static bool are_related(const Record *a, const Record *b) {
  return a && b && (class_extends(a, b) || class_extends(b, a));
}

static bool is_the_receivers(const LineSearch *search, const Field *super) {
  return class_extends(search->interface->classes[SIDE_SUPER], super->record) &&
         class_extends(search->interface->classes[SIDE_SUB], partner_of(search, super)->record);
}

// ---- Held objects

// Field: Super's renamed ones that may hold an object which has this field.
static GPtrArray *holders_of(const LineSearch *search, const Field *member) {
  GPtrArray *holders = g_ptr_array_new();
  FOR_EACH (Field, field, search->program->fields)
    if (partner_of(search, field) && type_is_object(field->type) &&
        (!field->type.record || are_related(field->type.record, member->record)))
      g_ptr_array_add(holders, field);
  return holders;
}

static bool frees(const Statement *statement, const void *record) {
  return statement->kind == STATEMENT_FREE && are_related(statement->left.type.record, record);
}

static bool stores(const Statement *statement, const void *field) {
  return statement->kind == STATEMENT_STORE && statement->field == field;
}

// No line says which class an object has, or whether it is freed. So code that differs must not
// free it, other than in a destructor, nor replace one that has methods.
static bool is_left_alone(const LineSearch *search, const Field *holder, Side side) {
  const Record *held = holder->type.record;
  g_autoptr(GPtrArray) operations = interface_operations(search->interface);
  FOR_EACH (const Operation, operation, operations)
    if (!same_code_has(search->same, operation) &&
        ((!operation->is_destructor &&
          may_run(search->program, operation->method[side], frees, held)) ||
         (g_ptr_array_find(search->program->classes, held, NULL) &&
          may_run(search->program, operation->method[side], stores, holder))))
      return false;
  return true;
}

static bool has_relatives(const Program *program, const Record *record) {
  FOR_EACH (const Record, other, program->records)
    if (other != record && are_related(other, record))
      return true;
  return false;
}

// Whether lines through this field of Super and its partner can describe the objects in them.
static bool can_hold(const LineSearch *search, const Field *super) {
  const Field *const holders[] = {super, partner_of(search, super)};
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Record *held = holders[side]->type.record;
    if (!held || held == search->interface->classes[side] || has_relatives(search->program, held) ||
        !is_left_alone(search, holders[side], side))
      return false;
  }
  return is_the_receivers(search, super);
}

// ---- The lines

static void add_root_line(const LineSearch *search, const Field *holder, const Field *field) {
  RootPair line = {.location = partner_of(search, field)->location};
  const Field *const steps[] = {holder, field};
  for (size_t i = holder ? 0 : 1; i < G_N_ELEMENTS(steps); i++) {
    line.path[SIDE_SUPER].fields[line.path[SIDE_SUPER].length++] = steps[i];
    line.path[SIDE_SUB].fields[line.path[SIDE_SUB].length++] = partner_of(search, steps[i]);
  }
  g_array_append_val(search->lines->roots, line);
}

// Code that differs may store in the field only in C. There a line through it also shows that it is
// not null, so there must be one.
static bool covers_holder(const LineSearch *search, const Relevance *relevance,
                          const Field *holder) {
  if (!can_hold(search, holder))
    return false;
  FOR_EACH (const Field, member, holder->type.record->fields)
    if (partner_of(search, member) && relevance_has(relevance, member))
      return true;
  return false;
}

static bool add_line(const LineSearch *search, const Field *field) {
  const Field *partner = partner_of(search, field);
  if (field->type.kind == TYPE_ADDRESS)
    return false;
  if (field_node(field)) {
    g_array_append_vals(search->lines->fields, &(FieldPair){{field, partner}, partner->location},
                        1);
    return true;
  }
  g_autoptr(GPtrArray) holders = holders_of(search, field);
  if (is_the_receivers(search, field)) {
    add_root_line(search, NULL, field);
    return holders->len == 0;
  }
  if (are_related(search->interface->classes[SIDE_SUPER], field->record) ||
      are_related(search->interface->classes[SIDE_SUB], partner->record))
    return false;
  if (holders->len == 0)
    return true;
  const Field *holder = holders->pdata[0];
  add_root_line(search, holder, field);
  return holders->len == 1 && can_hold(search, holder) &&
         partner_of(search, holder)->type.record == partner->record;
}

// No line can say that two arrays are alike.
static bool covers_field(const LineSearch *search, const Relevance *relevance, const Field *field) {
  if (type_is_array(field->type) || type_is_array(partner_of(search, field)->type) ||
      field->record->is_array)
    return false;
  return type_is_object(field->type) ? covers_holder(search, relevance, field)
                                     : add_line(search, field);
}

Correspondence *lines_find(const Program *program, const SubtypeClaim *claim, const SameCode *same,
                           const Relevance *relevance) {
  // A client in C may pass any node that it was given and that the structure leads to. That of the
  // remainder passes those that the lines lead to, so there must be no others.
  if (program_has_layouts(program) && interface_uses_nodes(claim->interface) &&
      relevance_has_own_pointers(relevance))
    return NULL;
  g_autoptr(Correspondence) lines = correspondence_new();
  const LineSearch search = {program, claim->interface, same, lines};
  FOR_EACH (const Field, field, program->fields)
    if (partner_of(&search, field) && relevance_has(relevance, field) &&
        !covers_field(&search, relevance, field))
      return NULL;
  return g_steal_pointer(&lines);
}
