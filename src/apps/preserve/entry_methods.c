// The parts that all entry methods share.
#include "apps/preserve/entry_methods.h"

#include "apps/preserve/forward.h"
#include "apps/preserve/splice.h"
#include "base/each.h"
#include "front/paired/front.h"
#include "run/problem.h"

EntryMethod entry_method_begin(Copier *copier, const char *name, Type result, Location location) {
  Function *method = function_new(name, copier_class(copier, copier->unit), location);
  g_ptr_array_add(copier->program->functions, method);
  method->visibility = VISIBILITY_PUBLIC;
  method->result = result;
  method->end = location;
  return (EntryMethod){copier, method, graph_new()};
}

size_t entry_method_add_parameter(const EntryMethod *entry_method, const char *name, Type type) {
  return entry_method->method->parameter_count =
             function_add_local(entry_method->method, name, type);
}

void entry_method_allow_null(const EntryMethod *entry_method, bool of_data) {
  Function *method = entry_method->method;
  for (size_t i = 1, count = method->parameter_count; i <= count; i++) {
    const Local local = method->locals[i];
    if (local.type.kind == TYPE_DATA ? !of_data : !type_is_object(local.type))
      continue;
    g_autofree char *name = g_strdup_printf("%s_is_null", local.name);
    const size_t flag = entry_method_add_parameter(
        entry_method, g_string_chunk_insert(entry_method->copier->program->names, name),
        (Type){.kind = TYPE_BOOL});
    const JumpTarget after = graph_mark(entry_method->graph);
    add_jump_unless(entry_method->graph, operand_local(method, flag), after, method->location);
    add_assignment(entry_method->graph, i, operand_constant(local.type, 0), method->location);
    graph_place(entry_method->graph, after);
  }
}

static Statement *add_access(const EntryMethod *entry_method, StatementKind kind,
                             const Field *field, Location location) {
  Statement *access = graph_add(entry_method->graph, kind, location);
  access->left = operand_local(entry_method->method, 0);
  access->field = field;
  return access;
}

void entry_method_store(const EntryMethod *entry_method, const Field *field, Operand value,
                        Location location) {
  add_access(entry_method, STATEMENT_STORE, field, location)->right = value;
}

Operand entry_method_load(const EntryMethod *entry_method, const Field *field, size_t local,
                          Location location) {
  const size_t target =
      local == NO_INDEX ? function_add_local(entry_method->method, NULL, field->type) : local;
  add_access(entry_method, STATEMENT_LOAD, field, location)->target = target;
  return operand_local(entry_method->method, target);
}

void entry_method_forward(const EntryMethod *entry_method, const Function *inner) {
  const bool has_result = inner->result.kind != TYPE_VOID;
  const size_t result =
      has_result ? function_add_local(entry_method->method, NULL, inner->result) : NO_INDEX;
  forward_call(entry_method->graph, entry_method->method, 0, inner)->target = result;
  Statement *leaving = graph_add(entry_method->graph, STATEMENT_RETURN, inner->end);
  if (has_result)
    leaving->left = operand_local(entry_method->method, result);
}

void entry_method_finish(const EntryMethod *entry_method) {
  Function *method = entry_method->method;
  Record *class = copier_class(entry_method->copier, entry_method->copier->unit);
  graph_finish(entry_method->graph, method);
  if (method->parameter_count > OPERATION_MAX_ARITY)
    obstacle_set(entry_method->copier->obstacle, method->location, "'%s' has too many parameters",
                 method->name);
  if (method->is_constructor) {
    g_ptr_array_add(class->constructors, method);
    return;
  }
  // A subclass must have every slot of its base, although nothing calls an entry method on it.
  method->slot = class->methods->len;
  FOR_EACH (Record, heir, entry_method->copier->program->classes)
    if (class_extends(heir, class) && heir->methods->len == method->slot)
      g_ptr_array_add(heir->methods, method);
}
