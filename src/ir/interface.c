// The operations of an interface, and the roles that types give to their parameters.
#include "ir/interface.h"

#include "base/each.h"
#include "ir/builder.h"
#include "ir/client.h"
#include "ir/object_client.h"

static void operation_free(Operation *operation) {
  ConstructorMap *map = operation->constructor;
  if (map) {
    for (size_t i = 0; i < operation->method[SIDE_SUB]->parameter_count; i++)
      function_free(map->arguments[i]);
    g_free(map->arguments);
    g_free(map->text);
    g_free(map);
  }
  g_free(operation);
}

Interface *interface_new(const Record *super, const Record *sub) {
  Interface *interface = g_new(Interface, 1);
  *interface =
      (Interface){.classes = {[SIDE_SUPER] = super, [SIDE_SUB] = sub},
                  .constructors = g_ptr_array_new_with_free_func((GDestroyNotify)operation_free),
                  .methods = g_ptr_array_new_with_free_func((GDestroyNotify)operation_free)};
  return interface;
}

void interface_free(Interface *interface) {
  if (!interface)
    return;
  g_ptr_array_unref(interface->constructors);
  g_ptr_array_unref(interface->methods);
  client_free(interface->client);
  object_client_free(interface->object_client);
  g_free(interface);
}

Operation *interface_add(Interface *interface, const Function *super, const Function *sub) {
  const Function *named = super ? super : sub;
  GPtrArray *operations = sub->is_constructor ? interface->constructors : interface->methods;
  Operation *operation = g_new(Operation, 1);
  *operation = (Operation){.name = named->name,
                           .method = {[SIDE_SUPER] = super, [SIDE_SUB] = sub},
                           .index = operations->len};
  if (sub->is_constructor) {
    operation->constructor = g_new0(ConstructorMap, 1);
    operation->constructor->arguments = g_new0(Function *, sub->parameter_count);
  }
  g_ptr_array_add(operations, operation);
  return operation;
}

Function *constructor_add_argument(Operation *constructors, size_t index, Location location) {
  const Function *super = constructors->method[SIDE_SUPER], *sub = constructors->method[SIDE_SUB];
  Function *function = function_new("%construct", sub->owner, location);
  function->result = sub->locals[index + 1].type;
  function->parameter_count = super->parameter_count;
  for (size_t i = 1; i <= super->parameter_count; i++)
    function_add_local(function, super->locals[i].name, super->locals[i].type);
  return constructors->constructor->arguments[index] = function;
}

void constructor_pass_arguments(Operation *constructors, Location location) {
  for (size_t i = 0; i < constructors->method[SIDE_SUB]->parameter_count; i++) {
    Builder builder = builder_start(constructor_add_argument(constructors, i, location));
    build_statement(&builder, STATEMENT_RETURN)->left = operand_local(builder.function, i + 1);
    builder_finish(&builder);
  }
}

void operation_add_parameter(Interface *interface, Operation *operation, const char *name,
                             Type type) {
  ConstructorMap *map = operation->constructor;
  const size_t count = operation->method[SIDE_SUB]->parameter_count;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++)
    function_add_parameter((Function *)operation->method[side], name, type);
  if (map) {
    for (size_t i = 0; i < count; i++)
      function_free(map->arguments[i]);
    map->arguments = g_renew(Function *, map->arguments, count + 1);
    constructor_pass_arguments(operation, operation->method[SIDE_SUPER]->location);
  }
  interface_infer_roles(interface);
}

void interface_remove(Interface *interface, const Operation *operation) {
  GPtrArray *operations = operation->constructor ? interface->constructors : interface->methods;
  g_ptr_array_remove_index(operations, operation->index);
  for (guint i = 0; i < operations->len; i++)
    ((Operation *)operations->pdata[i])->index = i;
  interface_infer_roles(interface);
}

GPtrArray *interface_operations(const Interface *interface) {
  GPtrArray *operations = g_ptr_array_new();
  g_ptr_array_extend(operations, interface->constructors, NULL, NULL);
  g_ptr_array_extend(operations, interface->methods, NULL, NULL);
  return operations;
}

bool interface_owns_type(const Interface *interface, Side side, Type type) {
  return type_is_object(type) && (class_extends(interface->classes[side], type.record) ||
                                  type.record == interface->classes[SIDE_SUPER]);
}

static ParameterRole role_of(const Interface *interface, Side side, Type type) {
  switch (type.kind) {
  case TYPE_BOOL:
    return PARAMETER_BOOL;
  case TYPE_INT:
    return PARAMETER_INT;
  case TYPE_DATA:
    return PARAMETER_DATA;
  default:
    g_assert(type.kind == TYPE_REFERENCE);
    if (type_is_node(type))
      return PARAMETER_NODE;
    return interface_owns_type(interface, side, type) ? PARAMETER_OBJECT : PARAMETER_FOREIGN;
  }
}

static void add_parameter(Interface *interface, Operation *operation, Side side, size_t local) {
  const ParameterRole role = role_of(interface, side, operation->method[side]->locals[local].type);
  g_assert(operation->arity < OPERATION_MAX_ARITY);
  operation->parameters[operation->arity++] = role;
  operation->uses_nodes |= role == PARAMETER_NODE;
  interface->passes_objects |= role == PARAMETER_OBJECT;
}

static void infer_roles(Interface *interface, Operation *operation) {
  const Side side = operation_is_new(operation) ? SIDE_SUB : SIDE_SUPER;
  const Function *sub = operation->method[SIDE_SUB];
  operation->arity = 0;
  operation->uses_nodes = type_is_node(operation->method[side]->result);
  for (size_t i = 1; i <= operation->method[side]->parameter_count; i++)
    add_parameter(interface, operation, side, i);
  for (size_t i = 1; operation->constructor && i <= sub->parameter_count; i++)
    if (!operation->constructor->arguments[i - 1])
      add_parameter(interface, operation, SIDE_SUB, i);
  interface->passes_objects |= interface_owns_type(interface, SIDE_SUB, sub->result);
  interface->has_new_methods |= operation_is_new(operation);
}

void interface_infer_roles(Interface *interface) {
  interface->passes_objects = interface->shares_globals;
  interface->has_new_methods = false;
  FOR_EACH (Operation, operation, interface->constructors)
    infer_roles(interface, operation);
  FOR_EACH (Operation, operation, interface->methods)
    infer_roles(interface, operation);
}

static bool any_takes(const GPtrArray *operations, ParameterRole role) {
  FOR_EACH (const Operation, operation, operations)
    for (size_t i = 0; i < operation->arity; i++)
      if (operation->parameters[i] == role)
        return true;
  return false;
}

bool interface_takes(const Interface *interface, ParameterRole role) {
  return any_takes(interface->constructors, role) || any_takes(interface->methods, role);
}

bool interface_uses_nodes(const Interface *interface) {
  FOR_EACH (const Operation, operation, interface->methods)
    if (operation->uses_nodes)
      return true;
  return false;
}

static const Function *version_in(const Record *class, const Function *method) {
  const Function *own =
      method && method->slot < class->methods->len ? class->methods->pdata[method->slot] : NULL;
  return own && g_str_equal(own->name, method->name) ? own : NULL;
}

const Function *interface_dispatch(const Interface *interface, const Operation *operation,
                                   Side side, const Record *class) {
  if (operation->constructor || class == interface->classes[side])
    return operation->method[side];
  const Function *own = version_in(class, operation->method[side]);
  return own ? own : version_in(class, operation->method[SIDE_SUPER]);
}

// Of two int types, the one with the values that they share.
static Type common_int_type(Type a, Type b) {
  if (a.bits == 0 || b.bits == 0)
    return a.bits ? a : b;
  const int magnitude_bits = MIN(a.bits - !a.is_unsigned, b.bits - !b.is_unsigned);
  a.is_unsigned |= b.is_unsigned;
  a.bits = (uint8_t)(magnitude_bits + !a.is_unsigned);
  return a;
}

Type operation_parameter_type(const Operation *operation, size_t index) {
  const Function *super = operation->method[SIDE_SUPER];
  const Function *sub = operation->method[SIDE_SUB];
  g_assert(index < operation->arity);
  if (operation_is_free_choice(operation, index)) {
    size_t local = 0;
    for (size_t known = super->parameter_count; known <= index;)
      known += operation->constructor->arguments[local++] == NULL;
    return sub->locals[local].type;
  }
  const Type type = (super ? super : sub)->locals[1 + index].type;
  return type.kind == TYPE_INT && !operation->constructor
             ? common_int_type(type, sub->locals[1 + index].type)
             : type;
}
