// The parts that all doors share.
#include "preserve/doors.h"

#include "base/each.h"
#include "preserve/forward.h"
#include "preserve/splice.h"
#include "program/front.h"
#include "run/subject.h"

Door door_begin(Copier *copier, const char *name, Type result, Location location) {
  Method *method = method_new(name, copier_class(copier, copier->unit), location);
  g_ptr_array_add(copier->program->methods, method);
  method->visibility = VISIBILITY_PUBLIC;
  method->result = result;
  method->end = location;
  return (Door){copier, method, graph_new()};
}

size_t door_add_parameter(const Door *door, const char *name, Type type) {
  return door->method->parameter_count = method_add_local(door->method, name, type);
}

void door_allow_null(const Door *door, bool of_data) {
  Method *method = door->method;
  for (size_t i = 1, count = method->parameter_count; i <= count; i++) {
    const Local local = method->locals[i];
    if (local.type.kind == TYPE_DATA ? !of_data : local.type.kind != TYPE_OBJECT)
      continue;
    g_autofree char *name = g_strdup_printf("%s_is_null", local.name);
    const size_t flag = door_add_parameter(
        door, g_string_chunk_insert(door->copier->program->names, name), (Type){.kind = TYPE_BOOL});
    const Mark after = graph_mark(door->graph);
    add_jump_unless(door->graph, operand_local(method, flag), after, method->location);
    add_assignment(door->graph, i, operand_constant(local.type, 0), method->location);
    graph_place(door->graph, after);
  }
}

static Statement *add_access(const Door *door, StatementKind kind, const Field *field,
                             Location location) {
  Statement *access = graph_add(door->graph, kind, location);
  access->left = operand_local(door->method, 0);
  access->field = field;
  return access;
}

void door_store(const Door *door, const Field *field, Operand value, Location location) {
  add_access(door, STATEMENT_STORE, field, location)->right = value;
}

Operand door_load(const Door *door, const Field *field, size_t local, Location location) {
  const size_t target =
      local == NO_INDEX ? method_add_local(door->method, NULL, field->type) : local;
  add_access(door, STATEMENT_LOAD, field, location)->target = target;
  return operand_local(door->method, target);
}

void door_forward(const Door *door, const Method *inner) {
  const bool has_result = inner->result.kind != TYPE_VOID;
  const size_t result = has_result ? method_add_local(door->method, NULL, inner->result) : NO_INDEX;
  forward_call(door->graph, door->method, 0, inner)->target = result;
  Statement *leaving = graph_add(door->graph, STATEMENT_RETURN, inner->end);
  if (has_result)
    leaving->left = operand_local(door->method, result);
}

void door_finish(const Door *door) {
  Method *method = door->method;
  Class *class = copier_class(door->copier, door->copier->unit);
  graph_finish(door->graph, method);
  if (method->parameter_count > OPERATION_MAX_ARITY)
    obstacle_set(door->copier->obstacle, method->location, "'%s' has too many parameters",
                 method->name);
  if (method->is_constructor) {
    g_ptr_array_add(class->constructors, method);
    return;
  }
  // A subclass must have every slot of its base, although nothing calls a door on it.
  method->slot = class->methods->len;
  FOR_EACH (Class, heir, door->copier->program->classes)
    if (class_extends(heir, class) && heir->methods->len == method->slot)
      g_ptr_array_add(heir->methods, method);
}
