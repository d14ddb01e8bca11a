// Sorts the calls to the outside into kinds.
#include "preserve/outlets.h"

#include "base/each.h"

static void outlet_free(Outlet *outlet) {
  g_ptr_array_unref(outlet->windows);
  g_array_unref(outlet->constants);
  g_clear_pointer(&outlet->throws, g_array_unref);
  census_free(outlet->reach);
  g_free(outlet);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outlet, outlet_free)

Outlets *outlets_new(const Revision *revision, Program *program) {
  Outlets *outlets = g_new(Outlets, 1);
  *outlets = (Outlets){revision,
                       program,
                       census_of_program(revision, NULL),
                       g_ptr_array_new_with_free_func((GDestroyNotify)outlet_free),
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new(g_str_hash, g_str_equal)};
  FOR_EACH (const Field, field, revision->program->fields)
    g_hash_table_add(outlets->names, (gpointer)field->name);
  FOR_EACH (const Method, method, revision->program->methods)
    g_hash_table_add(outlets->names, (gpointer)method->name);
  FOR_EACH (char, exception, revision->program->exceptions)
    g_hash_table_add(outlets->names, exception);
  return outlets;
}

void outlets_free(Outlets *outlets) {
  if (!outlets)
    return;
  census_free(outlets->whole);
  g_ptr_array_unref(outlets->list);
  g_ptr_array_unref(outlets->windows);
  g_hash_table_unref(outlets->names);
  g_free(outlets);
}

const char *outlets_new_name(Outlets *outlets, const char *format, ...) {
  g_autoptr(GString) name = g_string_new(NULL);
  va_list arguments;
  va_start(arguments, format);
  g_string_vprintf(name, format, arguments);
  va_end(arguments);
  const size_t stem = name->len;
  for (size_t number = 2; g_hash_table_contains(outlets->names, name->str); number++)
    g_string_append_printf(g_string_truncate(name, stem), "_%zu", number);
  char *kept = g_string_chunk_insert(outlets->program->names, name->str);
  g_hash_table_add(outlets->names, kept);
  return kept;
}

static Window *next_window(Outlets *outlets, const Outlet *outlet, TypeKind kind) {
  size_t ordinal = 0;
  FOR_EACH (const Window, earlier, outlet->windows)
    ordinal += earlier->kind == kind;
  FOR_EACH (Window, window, outlets->windows)
    if (window->kind == kind && window->ordinal == ordinal)
      return window;
  Window *window = g_new(Window, 1);
  *window =
      (Window){.kind = kind,
               .ordinal = ordinal,
               .name = outlets_new_name(outlets, "passed_%s", type_name((Type){.kind = kind}))};
  g_ptr_array_add(outlets->windows, window);
  return window;
}

// Whether each call of the method, in either version, has an int constant at this index. The shape
// prover knows few ints, so the outlet then stands for the constant.
static bool is_always_constant(Method *const *flats, const Method *callee, size_t index) {
  for (size_t version = 0; version < VERSION_COUNT; version++)
    for (size_t i = 0; i < flats[version]->statement_count; i++) {
      const Statement *call = &flats[version]->statements[i];
      if (call->callee == callee && call_operand(call, index).local != NO_INDEX)
        return false;
    }
  return callee->locals[index].type.kind == TYPE_INT;
}

static void describe_call(Outlets *outlets, Copier *copier, Method *const *flats,
                          const Statement *call, Outlet *outlet) {
  outlet->result = copier_type(copier, call->callee->result, call->location);
  if (type_is_pointer(outlet->result))
    obstacle_set(copier->obstacle, call->location,
                 "%s.%s, which it calls, returns a %s, which may be a part of it",
                 call->callee->owner->name, outlet->name, type_name(outlet->result));
  for (size_t i = 0; i <= call->callee->parameter_count; i++) {
    const Operand operand = call_operand(call, i);
    if (operand.local != 0 && type_is_pointer(operand.type))
      obstacle_set(copier->obstacle, call->location,
                   "it passes a %s, which may be a part of it, to %s.%s", type_name(operand.type),
                   call->callee->owner->name, outlet->name);
    const bool is_constant = is_always_constant(flats, call->callee, i);
    if (is_constant)
      g_array_append_val(outlet->constants, operand.constant);
    g_ptr_array_add(outlet->windows, is_constant || type_is_pointer(operand.type)
                                         ? NULL
                                         : next_window(outlets, outlet, operand.type.kind));
  }
}

static bool outlets_equal(const Outlet *a, const Outlet *b) {
  bool equal =
      a->callee == b->callee && a->dispatch == b->dispatch && a->result.kind == b->result.kind;
  for (guint i = 0; equal && i < a->windows->len; i++)
    equal = a->windows->pdata[i] == b->windows->pdata[i];
  for (guint i = 0; equal && i < a->constants->len; i++)
    equal = g_array_index(a->constants, int64_t, i) == g_array_index(b->constants, int64_t, i);
  return equal;
}

// Until the first difference both versions run alike, so the census of one tells what may happen.
static void survey(const Outlets *outlets, const Statement *call, Outlet *outlet) {
  outlet->reach = census_new(outlets->revision, VERSION_AFTER);
  FOR_EACH_VALUE (const Instance, instance, outlets->whole->instances) {
    census_add_instance(outlet->reach, *instance);
    if (call->callee && instance_fits(*instance, call->callee->owner))
      census_add_method(outlet->reach, class_dispatch_substituted(instance->class, call));
  }
  census_complete(outlet->reach, NULL);

  const guint count = outlets->revision->program->exceptions->len;
  g_autofree bool *is_thrown = g_new0(bool, count);
  FOR_EACH (const Method, method, outlet->reach->methods)
    for (size_t i = 0; i < method->statement_count; i++) {
      const Statement *statement = &method->statements[i];
      if (statement->kind == STATEMENT_THROW && statement->left.local == NO_INDEX)
        is_thrown[statement->left.constant] = true;
    }
  outlet->throws = g_array_new(false, false, sizeof(int64_t));
  for (int64_t exception = 1; exception < count; exception++)
    if (is_thrown[exception])
      g_array_append_val(outlet->throws, exception);
}

const Outlet *outlets_find(Outlets *outlets, Copier *copier, Method *const *flats,
                           const Statement *statement) {
  g_autoptr(Outlet) outlet = g_new(Outlet, 1);
  *outlet = (Outlet){.callee = statement->callee,
                     .dispatch = statement->dispatch,
                     .name = statement->callee ? statement->callee->name : "choose",
                     .windows = g_ptr_array_new(),
                     .constants = g_array_new(false, false, sizeof(int64_t))};
  if (statement->callee)
    describe_call(outlets, copier, flats, statement, outlet);
  else
    outlet->result = flats[copier->inside->version]->locals[statement->target].type;
  FOR_EACH (const Outlet, known, outlets->list)
    if (outlets_equal(known, outlet))
      return known;
  survey(outlets, statement, outlet);
  outlet->signal = outlets->program->exceptions->len;
  g_ptr_array_add(outlets->program->exceptions,
                  (gpointer)outlets_new_name(outlets, "calls_%s", outlet->name));
  g_ptr_array_add(outlets->list, outlet);
  return g_steal_pointer(&outlet);
}
