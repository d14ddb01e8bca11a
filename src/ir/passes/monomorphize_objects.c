// The statements that create an object, use its fields, or test its class or its identity.
#include "base/each.h"
#include "ir/boxes.h"
#include "ir/passes/monomorphizer.h"

// ---- Objects and their fields

static bool is_unboxed(const ClassLayout *layout) {
  return layout->representation == AS_DATUM || layout->representation == AS_NUMBER;
}

// The null of a number is not what a new field starts as.
static void clear_numbers(Monomorphizer *pass, Operand object, size_t class) {
  FOR_EACH (const Field, old, class_flow_class(pass->flow, class)->declared) {
    const Field *field = pass->layouts->classes[class].fields[old_index];
    if (field && field->type.kind == TYPE_INT && old->type.kind == TYPE_REFERENCE)
      build_store(&pass->builder, object, field, mono_null_of(field->type));
  }
}

void mono_write_creation(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const size_t number = class_flow_number(pass->flow, class_flow_created(at));
  if (number == MAX_MEMBERS || (at->global && pass->interface->shares_globals)) {
    build_unsupported(builder, at->global ? "a static field that several objects may share"
                                          : "so many classes");
    return;
  }
  const ClassLayout *layout = &pass->layouts->classes[number];
  const ClassSet set = class_set_of(number);
  const Type type = layouts_type(pass->layouts, mono_old_local(pass, at->target).type, set);
  Operand value = is_unboxed(layout)                  ? mono_operand(pass, at->left)
                  : layout->representation == AS_FLAG ? operand_bool(true)
                                                      : operand_constant(type, layout->exception);
  if (layout->representation == AS_NODE || layout->representation == AS_OBJECT) {
    value = build_new(builder, type, STORAGE_COLLECTED, 0);
    clear_numbers(pass, value, number);
    const Field *content =
        operand_exists(at->left) ? layout->fields[box_field(at->record)->slot] : NULL;
    if (content)
      build_store(builder, value, content, mono_operand(pass, at->left));
  } else if (at->kind == STATEMENT_NEW && layout->representation != AS_EXCEPTION) {
    build_unsupported(builder, "a box that is made with `new`");
    return;
  }
  mono_assign(pass, at->target, value, set);
}

static void write_store(Monomorphizer *pass, const Statement *at, Operand base, const Field *field,
                        ClassSet held) {
  Builder *builder = &pass->builder;
  const Operand value = mono_convert(pass, at->right, held, field->type);
  if (at->field->leads_back && base.local == 0) {
    const Operand before = build_load(builder, base, field);
    const JumpTarget is_first = graph_mark(builder->graph);
    build_branch(builder, before, OPERATOR_NOT_EQUAL, operand_zero_like(before), is_first);
    build_guard(builder, before, OPERATOR_EQUAL, value, "nodes of several outer objects");
    graph_place(builder->graph, is_first);
  }
  build_store(builder, base, field, value);
}

// Each of the client's objects gets static fields of its own, and `==` could tell their objects
// apart.
static bool holds_identity(const Monomorphizer *pass, ClassSet set) {
  FOR_EACH_CLASS (number, set)
    if (!class_flow_class(pass->flow, number)->record->box)
      return true;
  return false;
}

static const char *find_access_obstacle(const Monomorphizer *pass, const Statement *at,
                                        size_t class) {
  const ClassLayout *layout = &pass->layouts->classes[class];

  const size_t slot = at->field->slot;
  if (!class_flow_has_field(pass->flow, class, at))
    return at->field->record->stand_in ? "an array, as in an ArrayList that is not just returned"
                                       : "a field of another class";
  const FlowClass *owner = class_flow_class(pass->flow, class);
  if (is_unboxed(layout))
    return at->kind == STATEMENT_LOAD && at->field == box_field(owner->record) ? NULL
                                                                               : "this field";
  if (owner->is_global && layouts_representation(pass->layouts, owner->fields[slot]) == AS_NUMBER)
    return "a static field that holds a box";
  if (owner->is_global && pass->interface->passes_objects &&
      holds_identity(pass, owner->fields[slot]))
    return "a static field that several objects may share";
  if (layout->representation == AS_EXCEPTION && at->kind == STATEMENT_LOAD)
    return "what an exception holds";
  return layout->fields[slot] && at->field->leads_back && layout->representation == AS_NODE &&
                 pass->interface->passes_objects
             ? "the outer object of a node, where the client has several"
             : NULL;
}

static void write_access(Monomorphizer *pass, const Statement *at, size_t class) {
  Builder *builder = &pass->builder;
  const char *obstacle = find_access_obstacle(pass, at, class);
  if (obstacle) {
    build_unsupported(builder, obstacle);
    return;
  }
  const ClassLayout *layout = &pass->layouts->classes[class];
  const Field *field = layout->fields[at->field->slot];
  const ClassSet held = class_flow_class(pass->flow, class)->fields[at->field->slot];
  const Operand base = field && field->record != layout->record
                           ? operand_local(builder->function, 0)
                           : mono_operand(pass, at->left);
  if (at->kind == STATEMENT_STORE) {
    if (field)
      write_store(pass, at, base, field, held);
  } else if (!field) {
    mono_assign(pass, at->target, is_unboxed(layout) ? base : operand_none(), held);
  } else {
    const Operand place = mono_place_for(pass, at->target, field->type);
    Statement *load = build_statement(builder, STATEMENT_LOAD);
    load->target = place.local;
    load->left = base;
    load->field = field;
    mono_settle(pass, at->target, place, held);
  }
}

// The access itself faults on null, if it stays one to a node.
static bool checks_itself(const Monomorphizer *pass, const Statement *at) {
  const ClassSet set = mono_classes(pass, at->left);
  const size_t main = layouts_main_class(pass->layouts, set);
  return layouts_representation(pass->layouts, set) == AS_NODE &&
         !find_access_obstacle(pass, at, main) && !at->field->leads_back &&
         pass->layouts->classes[main].fields[at->field->slot];
}

void mono_write_access(Monomorphizer *pass, const Statement *at) {
  if (checks_itself(pass, at))
    mono_write_cases(pass, at, write_access, NO_INDEX);
  else
    mono_write_use(pass, at, write_access);
}

// ---- Tests

static void write_class_test(Monomorphizer *pass, const Statement *at, size_t class) {
  const bool holds = class_extends(class_flow_class(pass->flow, class)->record, at->record);
  mono_assign(pass, at->target, operand_bool(holds), (ClassSet){0});
}

void mono_write_is_a(Monomorphizer *pass, const Statement *at) {
  const ClassSet outcomes = mono_classes(pass, mono_old_local(pass, at->target));
  const bool may_hold = class_set_has(outcomes, MEMBER_TRUE);
  const JumpTarget if_null = graph_mark(pass->builder.graph);
  if (may_hold && class_set_has(outcomes, MEMBER_FALSE))
    mono_write_cases(pass, at, write_class_test, if_null);
  graph_place(pass->builder.graph, if_null);
  mono_assign(pass, at->target, operand_bool(may_hold && !class_set_has(outcomes, MEMBER_FALSE)),
              (ClassSet){0});
}

// A box that has become an object has lost its identity, as has an exception. And a box of the
// client may be the very one that the program has.
static bool keeps_identity(const Monomorphizer *pass, ClassSet set, ClassSet other) {
  FOR_EACH_CLASS (number, set) {
    const ClassRepresentation own = pass->layouts->classes[number].representation;
    const bool is_lost = own == AS_EXCEPTION || own == AS_NOTHING || own == AS_NUMBER ||
                         (own == AS_OBJECT && class_flow_class(pass->flow, number)->record->box);
    const bool meets_datum =
        layouts_representation(pass->layouts, other) == AS_DATUM && !class_set_has(other, number);
    if (is_lost ? class_set_has(other, number) || meets_datum : own == AS_DATUM && meets_datum)
      return false;
  }
  return !mono_has_foreign(pass, set);
}

// Two that are held in different ways are equal only if both are null.
void mono_write_comparison(Monomorphizer *pass, const Statement *at) {
  Builder *builder = &pass->builder;
  const ClassSet a = mono_classes(pass, at->left), b = mono_classes(pass, at->right);
  const Operand values[] = {mono_operand(pass, at->left), mono_operand(pass, at->right)};
  const bool are_both = operand_exists(values[0]) && operand_exists(values[1]);
  const size_t if_equal = at->op == OPERATOR_EQUAL ? at->next : at->otherwise;
  const size_t if_not = at->op == OPERATOR_EQUAL ? at->otherwise : at->next;
  if (are_both && !(keeps_identity(pass, a, b) && keeps_identity(pass, b, a))) {
    build_unsupported(builder, "`==` on strings, boxes or exceptions");
  } else if (are_both &&
             (type_equal(values[0].type, values[1].type) ||
              (type_is_object(values[0].type) && type_is_object(values[1].type))) &&
             (type_is_pointer(values[0].type) ||
              layouts_main_class(pass->layouts, a) == layouts_main_class(pass->layouts, b))) {
    build_branch(builder, values[0], at->op, values[1], pass->starts[at->otherwise]);
  } else if (operand_exists(values[0]) != operand_exists(values[1])) {
    const Operand value = values[operand_exists(values[1])];
    build_branch(builder, value, at->op, mono_null_of(value.type), pass->starts[at->otherwise]);
  } else {
    for (size_t i = 0; are_both && i < 2; i++)
      build_branch(builder, values[i], OPERATOR_EQUAL, mono_null_of(values[i].type),
                   pass->starts[if_not]);
    mono_jump(pass, if_equal);
  }
}
