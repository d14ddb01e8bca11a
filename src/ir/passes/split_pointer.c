// Copying and comparing split pointers, whose layouts may differ.
#include "ir/passes/split_pointer.h"

static size_t add_part(PointerLayout *layout, Type type) {
  layout->parts[layout->part_count] = type;
  return layout->part_count++;
}

static size_t find_record(const PointeeSet *set, const Record *record, size_t from) {
  while (from < set->count && set->members[from].record != record)
    from++;
  return from < set->count ? from : NO_INDEX;
}

static bool is_in_node(Pointee pointee) {
  return pointee.record && pointee.record->is_node;
}

// Those in objects come first, so that a chain of tests can end with a node, which needs none.
PointerLayout pointer_layout(const PointeeSet *pointees, bool selects_objects) {
  PointerLayout layout = {0};
  PointeeSet *set = &layout.pointees;
  for (int nodes = 0; nodes <= 1; nodes++)
    for (size_t i = 0; i < pointees->count; i++)
      if (is_in_node(pointees->members[i]) == nodes)
        set->members[set->count++] = pointees->members[i];
  for (size_t i = 0; i < set->count; i++) {
    const Record *record = set->members[i].record;
    if (!record) {
      layout.reference[i] = layout.selector[i] = add_part(&layout, (Type){.kind = TYPE_BOOL});
      continue;
    }
    const size_t first = find_record(set, record, 0);
    const bool is_alone = first == i && find_record(set, record, i + 1) == NO_INDEX;
    const bool speaks_for_itself = record->is_node ? is_alone : set->count == 1 && !selects_objects;
    layout.reference[i] =
        first == i ? add_part(&layout, type_reference_to(record)) : layout.reference[first];
    layout.selector[i] =
        speaks_for_itself ? NO_INDEX : add_part(&layout, (Type){.kind = TYPE_BOOL});
  }
  if (set->count == 0)
    add_part(&layout, (Type){.kind = TYPE_BOOL});
  return layout;
}

SplitPointer pointer_constant(int64_t value) {
  const PointeeSet pointees = pointees_of_constant(value);
  return (SplitPointer){
      pointer_layout(&pointees, false),
      {operand_constant((Type){.kind = TYPE_BOOL}, pointees.count ? true : value)}};
}

SplitPointer pointer_of_reference(Operand reference) {
  return (SplitPointer){pointer_layout(&(PointeeSet){{{reference.type.record, 0}}, 1}, false),
                        {reference}};
}

// The part that is neither null nor false exactly if the pointer points there.
static Operand indicator(const SplitPointer *pointer, size_t pointee) {
  const size_t selector = pointer->layout.selector[pointee];
  return pointer->parts[selector == NO_INDEX ? pointer->layout.reference[pointee] : selector];
}

Operand pointer_witness(const SplitPointer *pointer) {
  return pointer->layout.pointees.count > 0 ? indicator(pointer, 0) : pointer->parts[0];
}

// ---- Tests

void pointer_check_set(Builder *builder, const SplitPointer *pointer) {
  const Operand witness = pointer_witness(pointer);
  if (witness.local != NO_INDEX || witness.constant == VALUE_UNSET)
    build_check(builder, witness, OPERATOR_NOT_EQUAL, operand_constant(witness.type, VALUE_UNSET),
                FAULT_UNSET);
}

void pointer_test_pointee(Builder *builder, const SplitPointer *pointer, size_t pointee,
                          JumpTarget otherwise) {
  const Operand part = indicator(pointer, pointee);
  build_branch(builder, part, OPERATOR_NOT_EQUAL, operand_zero_like(part), otherwise);
}

void pointer_test_null(Builder *builder, const SplitPointer *pointer, JumpTarget otherwise) {
  pointer_check_set(builder, pointer);
  for (size_t i = 0; i < pointer->layout.pointees.count; i++) {
    const Operand part = indicator(pointer, i);
    build_branch(builder, part, OPERATOR_EQUAL, operand_zero_like(part), otherwise);
  }
}

static bool has_same_pointees(const PointeeSet *a, const PointeeSet *b, int64_t bytes) {
  bool is_same = a->count == b->count;
  for (size_t i = 0; is_same && i < a->count; i++)
    is_same = a->members[i].record == b->members[i].record &&
              a->members[i].offset == b->members[i].offset + (size_t)bytes;
  return is_same;
}

// Different pointees are different addresses, since they differ in their block or their offset.
void pointer_test_equal(Builder *builder, const SplitPointer *a, const SplitPointer *b,
                        JumpTarget otherwise) {
  const PointeeSet *pointees = &a->layout.pointees;
  if (pointees->count == 1 && has_same_pointees(pointees, &b->layout.pointees, 0)) {
    build_branch(builder, a->parts[0], OPERATOR_EQUAL, b->parts[0], otherwise);
    return;
  }
  pointer_check_set(builder, a);
  pointer_check_set(builder, b);
  const JumpTarget equal = graph_mark(builder->graph);
  for (size_t i = 0; i < pointees->count; i++) {
    const size_t j = pointee_set_find(&b->layout.pointees, pointees->members[i]);
    if (j == NO_INDEX)
      continue;
    const JumpTarget next = graph_mark(builder->graph);
    pointer_test_pointee(builder, a, i, next);
    pointer_test_pointee(builder, b, j, otherwise);
    build_branch(builder, a->parts[a->layout.reference[i]], OPERATOR_EQUAL,
                 b->parts[b->layout.reference[j]], otherwise);
    build_jump(builder, equal);
    graph_place(builder->graph, next);
  }
  pointer_test_null(builder, a, otherwise);
  pointer_test_null(builder, b, otherwise);
  graph_place(builder->graph, equal);
}

// ---- Assignment

static void assign_constant(Builder *builder, const SplitPointer *target, int64_t value) {
  const PointerLayout *layout = &target->layout;
  for (size_t i = 0; i < layout->pointees.count; i++) {
    const Operand reference = target->parts[layout->reference[i]];
    if (layout->selector[i] != NO_INDEX && type_is_node(reference.type))
      build_copy(builder, reference, operand_zero_like(reference));
    build_copy(builder, indicator(target, i), operand_constant(indicator(target, i).type, value));
  }
  if (layout->pointees.count == 0)
    build_copy(builder, target->parts[0], operand_constant(target->parts[0].type, value));
}

// It starts from null, and then takes the one pointee that is selected. Those tests would fault on
// an unset value, which a mere copy must not, so that case comes first.
void pointer_assign(Builder *builder, const SplitPointer *target, const SplitPointer *value,
                    int64_t bytes) {
  const PointerLayout *to = &target->layout, *from = &value->layout;
  const Operand witness = pointer_witness(value);
  if (to->part_count == from->part_count &&
      has_same_pointees(&to->pointees, &from->pointees, bytes)) {
    for (size_t i = 0; i < to->part_count; i++)
      build_copy(builder, target->parts[i], value->parts[i]);
    return;
  }
  const bool is_constant = witness.local == NO_INDEX && from->pointees.count == 0;
  assign_constant(builder, target, is_constant ? witness.constant : 0);
  if (is_constant)
    return;
  const JumpTarget is_set = graph_mark(builder->graph), end = graph_mark(builder->graph);
  if (witness.local == NO_INDEX)
    build_jump(builder, is_set);
  build_branch(builder, witness, OPERATOR_EQUAL, operand_constant(witness.type, VALUE_UNSET),
               is_set);
  assign_constant(builder, target, VALUE_UNSET);
  build_jump(builder, end);
  graph_place(builder->graph, is_set);
  for (size_t i = 0; i < from->pointees.count; i++) {
    Pointee moved = from->pointees.members[i];
    const size_t j =
        pointee_move(&moved, bytes) ? pointee_set_find(&to->pointees, moved) : NO_INDEX;
    const Operand reference = value->parts[from->reference[i]];
    // Such a reference needs no test: it is null unless selected, or else it may be stale.
    const bool is_plain =
        j != NO_INDEX && (type_is_node(reference.type) ? from->selector[i] == NO_INDEX
                                                       : to->selector[j] != NO_INDEX);
    if (is_plain)
      build_copy(builder, target->parts[to->reference[j]], reference);
    if (is_plain && to->selector[j] == NO_INDEX)
      continue;
    if (is_plain && from->selector[i] != NO_INDEX) {
      build_copy(builder, target->parts[to->selector[j]], value->parts[from->selector[i]]);
      continue;
    }
    const JumpTarget next = graph_mark(builder->graph);
    pointer_test_pointee(builder, value, i, next);
    if (j == NO_INDEX)
      build_unsupported(builder, "arithmetic on this pointer");
    else if (!is_plain)
      build_copy(builder, target->parts[to->reference[j]], reference);
    if (j != NO_INDEX && to->selector[j] != NO_INDEX)
      build_copy(builder, target->parts[to->selector[j]], operand_bool(true));
    graph_place(builder->graph, next);
  }
  graph_place(builder->graph, end);
}

SplitPointer pointer_converted(Builder *builder, const PointerLayout *layout,
                               const SplitPointer *value) {
  SplitPointer converted = {.layout = *layout};
  for (size_t i = 0; i < layout->part_count; i++) {
    converted.parts[i] = build_temporary(builder, layout->parts[i]);
    build_copy(builder, converted.parts[i], operand_zero_like(converted.parts[i]));
  }
  pointer_assign(builder, &converted, value, 0);
  return converted;
}
