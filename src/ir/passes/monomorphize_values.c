// How a reference passes between places that hold it in different ways (representation.h), and how
// a statement is written once for each of its classes.
#include "ir/passes/monomorphizer.h"

// ---- Operands

ClassSet mono_classes(const Monomorphizer *pass, Operand operand) {
  return class_flow_of(pass->current->instance, operand);
}

Operand mono_operand(const Monomorphizer *pass, Operand operand) {
  const size_t local = operand.local == NO_INDEX ? NO_INDEX : pass->current->locals[operand.local];
  if (local != NO_INDEX)
    return operand_local(pass->builder.function, local);
  return operand.type.kind == TYPE_REFERENCE ? operand_none() : operand;
}

Operand mono_old_local(const Monomorphizer *pass, size_t local) {
  return local == NO_INDEX ? operand_none()
                           : operand_local(pass->current->instance->function, local);
}

void mono_jump(Monomorphizer *pass, size_t statement) {
  build_jump(&pass->builder, pass->starts[statement]);
}

// ---- Values

Operand mono_null_of(Type type) {
  return operand_constant(type, type.kind == TYPE_INT ? VALUE_UNSET : 0);
}

// `value` is of the classes `from`, and goes where those are among the classes `to`.
static Operand convert(Monomorphizer *pass, Operand value, ClassSet from, ClassSet to, Type type) {
  Builder *builder = &pass->builder;
  const size_t main = layouts_main_class(pass->layouts, from);
  if (!operand_exists(value))
    return mono_null_of(type);
  if (main == MAX_MEMBERS || !layouts_is_foreign(pass->layouts, to, main))
    return value;
  if (type.kind == TYPE_INT) {
    build_guard(builder, value, OPERATOR_EQUAL, mono_null_of(value.type),
                "numbers among other objects");
    return mono_null_of(type);
  }
  if (!class_set_has(from, MEMBER_NULL))
    return operand_constant(type, VALUE_UNSET);
  const Operand result = build_temporary(builder, type);
  const JumpTarget end = graph_mark(builder->graph);
  build_copy(builder, result, operand_constant(type, 0));
  build_branch(builder, value, OPERATOR_NOT_EQUAL, mono_null_of(value.type), end);
  build_copy(builder, result, operand_constant(type, VALUE_UNSET));
  graph_place(builder->graph, end);
  return result;
}

Operand mono_convert(Monomorphizer *pass, Operand old, ClassSet to, Type type) {
  return convert(pass, mono_operand(pass, old), mono_classes(pass, old), to, type);
}

void mono_assign(Monomorphizer *pass, size_t target, Operand value, ClassSet from) {
  const Operand old = mono_old_local(pass, target), local = mono_operand(pass, old);
  if (operand_exists(local))
    build_copy(&pass->builder, local,
               convert(pass, value, from, mono_classes(pass, old), local.type));
}

Operand mono_place_for(Monomorphizer *pass, size_t target, Type type) {
  const Operand local = mono_operand(pass, mono_old_local(pass, target));
  return operand_exists(local) && type_equal(local.type, type) && type.kind != TYPE_DATA &&
                 type.kind != TYPE_BOOL &&
                 layouts_representation(
                     pass->layouts, mono_classes(pass, mono_old_local(pass, target))) != AS_NUMBER
             ? local
             : build_temporary(&pass->builder, type);
}

void mono_settle(Monomorphizer *pass, size_t target, Operand place, ClassSet from) {
  if (place.local != mono_operand(pass, mono_old_local(pass, target)).local)
    mono_assign(pass, target, place, from);
}

// ---- Cases, one for each class that a reference may have

bool mono_has_foreign(const Monomorphizer *pass, ClassSet set) {
  FOR_EACH_CLASS (number, set)
    if (layouts_is_foreign(pass->layouts, set, number))
      return true;
  return false;
}

// Goes on if the value, which is not null, is of the class.
static void branch_on_class(Monomorphizer *pass, Operand value, size_t class,
                            JumpTarget otherwise) {
  const ClassLayout *layout = &pass->layouts->classes[class];
  Builder *builder = &pass->builder;
  if (layout->representation == AS_EXCEPTION) {
    build_branch(builder, value, OPERATOR_EQUAL, operand_constant(value.type, layout->exception),
                 otherwise);
    return;
  }
  build_class_branch(builder, value, layout->record, otherwise);
}

// The test for null is also the use that rules out a foreign value.
void mono_write_cases(Monomorphizer *pass, const Statement *at, WriteCase *write,
                      JumpTarget if_null) {
  Builder *builder = &pass->builder;
  const ClassSet set = mono_classes(pass, at->left);
  const Operand value = mono_operand(pass, at->left);
  if (if_null != NO_INDEX && operand_exists(value) &&
      (class_set_has(set, MEMBER_NULL) || mono_has_foreign(pass, set)))
    build_branch(builder, value, OPERATOR_NOT_EQUAL, mono_null_of(value.type), if_null);
  size_t last = MAX_MEMBERS;
  FOR_EACH_CLASS (number, set)
    last = layouts_is_foreign(pass->layouts, set, number) ? last : number;
  FOR_EACH_CLASS (number, set) {
    if (layouts_is_foreign(pass->layouts, set, number))
      continue;
    const JumpTarget otherwise = graph_mark(builder->graph);
    if (number != last)
      branch_on_class(pass, value, number, otherwise);
    write(pass, at, number);
    mono_jump(pass, at->next);
    graph_place(builder->graph, otherwise);
  }
  if (if_null != NO_INDEX)
    build_jump(builder, if_null);
}

void mono_write_use(Monomorphizer *pass, const Statement *at, WriteCase *write) {
  const JumpTarget if_null = graph_mark(pass->builder.graph);
  mono_write_cases(pass, at, write, if_null);
  graph_place(pass->builder.graph, if_null);
  build_fault(&pass->builder, FAULT_NULL);
}
