// Sorts the calls to the outside into kinds.
#include "apps/preserve/external_calls.h"

#include "base/each.h"

static void external_call_free(ExternalCall *external_call) {
  g_ptr_array_unref(external_call->argument_fields);
  g_array_unref(external_call->constants);
  g_clear_pointer(&external_call->throws, g_array_unref);
  reachable_classes_free(external_call->reach);
  g_free(external_call);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExternalCall, external_call_free)

ExternalCalls *external_calls_new(const Revision *revision, Program *program) {
  ExternalCalls *external_calls = g_new(ExternalCalls, 1);
  *external_calls =
      (ExternalCalls){revision,
                      program,
                      reachable_classes_of_program(revision, NULL),
                      g_ptr_array_new_with_free_func((GDestroyNotify)external_call_free),
                      g_ptr_array_new_with_free_func(g_free),
                      g_hash_table_new(g_str_hash, g_str_equal)};
  FOR_EACH (const Field, field, revision->program->fields)
    g_hash_table_add(external_calls->names, (gpointer)field->name);
  FOR_EACH (const Function, method, revision->program->functions)
    g_hash_table_add(external_calls->names, (gpointer)method->name);
  FOR_EACH_VALUE (const Exception, exception, revision->program->exceptions)
    if (exception->name)
      g_hash_table_add(external_calls->names, (gpointer)exception->name);
  return external_calls;
}

void external_calls_free(ExternalCalls *external_calls) {
  if (!external_calls)
    return;
  reachable_classes_free(external_calls->whole);
  g_ptr_array_unref(external_calls->list);
  g_ptr_array_unref(external_calls->argument_fields);
  g_hash_table_unref(external_calls->names);
  g_free(external_calls);
}

const char *external_calls_new_name(ExternalCalls *external_calls, const char *format, ...) {
  g_autoptr(GString) name = g_string_new(NULL);
  va_list arguments;
  va_start(arguments, format);
  g_string_vprintf(name, format, arguments);
  va_end(arguments);
  const size_t stem = name->len;
  for (size_t number = 2; g_hash_table_contains(external_calls->names, name->str); number++)
    g_string_append_printf(g_string_truncate(name, stem), "_%zu", number);
  char *kept = g_string_chunk_insert(external_calls->program->names, name->str);
  g_hash_table_add(external_calls->names, kept);
  return kept;
}

static ArgumentField *next_argument_field(ExternalCalls *external_calls,
                                          const ExternalCall *external_call, TypeKind kind) {
  size_t ordinal = 0;
  FOR_EACH (const ArgumentField, earlier, external_call->argument_fields)
    ordinal += earlier->kind == kind;
  FOR_EACH (ArgumentField, argument_field, external_calls->argument_fields)
    if (argument_field->kind == kind && argument_field->ordinal == ordinal)
      return argument_field;
  ArgumentField *argument_field = g_new(ArgumentField, 1);
  *argument_field =
      (ArgumentField){.kind = kind,
                      .ordinal = ordinal,
                      .name = external_calls_new_name(external_calls, "passed_%s",
                                                      type_name((Type){.kind = kind}))};
  g_ptr_array_add(external_calls->argument_fields, argument_field);
  return argument_field;
}

// Whether each call of the method, in either version, has an int constant at this index. The shape
// prover knows few ints, so the external call then stands for the constant.
static bool is_always_constant(Function *const *flats, const Function *callee, size_t index) {
  for (size_t version = 0; version < VERSION_COUNT; version++)
    for (size_t i = 0; i < flats[version]->statement_count; i++) {
      const Statement *call = &flats[version]->statements[i];
      if (call->callee == callee && call_operand(call, index).local != NO_INDEX)
        return false;
    }
  return callee->locals[index].type.kind == TYPE_INT;
}

static void describe_call(ExternalCalls *external_calls, Copier *copier, Function *const *flats,
                          const Statement *call, ExternalCall *external_call) {
  external_call->result = copier_type(copier, call->callee->result, call->location);
  if (type_is_pointer(external_call->result))
    obstacle_set(copier->obstacle, call->location,
                 "%s.%s, which it calls, returns a %s, which may be a part of it",
                 call->callee->owner->name, external_call->name, type_name(external_call->result));
  for (size_t i = 0; i <= call->callee->parameter_count; i++) {
    const Operand operand = call_operand(call, i);
    if (operand.local != 0 && type_is_pointer(operand.type))
      obstacle_set(copier->obstacle, call->location,
                   "it passes a %s, which may be a part of it, to %s.%s", type_name(operand.type),
                   call->callee->owner->name, external_call->name);
    const bool is_constant = is_always_constant(flats, call->callee, i);
    if (is_constant)
      g_array_append_val(external_call->constants, operand.constant);
    g_ptr_array_add(external_call->argument_fields,
                    is_constant || type_is_pointer(operand.type)
                        ? NULL
                        : next_argument_field(external_calls, external_call, operand.type.kind));
  }
}

static bool external_calls_equal(const ExternalCall *a, const ExternalCall *b) {
  bool equal =
      a->callee == b->callee && a->dispatch == b->dispatch && type_alike(a->result, b->result);
  for (guint i = 0; equal && i < a->argument_fields->len; i++)
    equal = a->argument_fields->pdata[i] == b->argument_fields->pdata[i];
  for (guint i = 0; equal && i < a->constants->len; i++)
    equal = g_array_index(a->constants, int64_t, i) == g_array_index(b->constants, int64_t, i);
  return equal;
}

// Until the first difference both versions run alike, so the set of reachable classes of one tells
// what may happen.
static void survey(const ExternalCalls *external_calls, const Statement *call,
                   ExternalCall *external_call) {
  external_call->reach = reachable_classes_new(external_calls->revision, VERSION_AFTER);
  FOR_EACH_VALUE (const CreatedClass, instance, external_calls->whole->instances) {
    reachable_classes_add_instance(external_call->reach, *instance);
    if (call->callee && instance_fits(*instance, call->callee->owner))
      reachable_classes_add_method(external_call->reach,
                                   class_dispatch_substituted(instance->class, call));
  }
  reachable_classes_complete(external_call->reach, NULL);

  const guint count = external_calls->revision->program->exceptions->len;
  g_autofree bool *is_thrown = g_new0(bool, count);
  FOR_EACH (const Function, method, external_call->reach->methods)
    for (size_t i = 0; i < method->statement_count; i++) {
      const Statement *statement = &method->statements[i];
      if (statement->kind == STATEMENT_THROW && statement->left.local == NO_INDEX)
        is_thrown[statement->left.constant] = true;
    }
  external_call->throws = g_array_new(false, false, sizeof(int64_t));
  for (int64_t exception = 1; exception < count; exception++)
    if (is_thrown[exception])
      g_array_append_val(external_call->throws, exception);
}

const ExternalCall *external_calls_find(ExternalCalls *external_calls, Copier *copier,
                                        Function *const *flats, const Statement *statement) {
  g_autoptr(ExternalCall) external_call = g_new(ExternalCall, 1);
  *external_call = (ExternalCall){.callee = statement->callee,
                                  .dispatch = statement->dispatch,
                                  .name = statement->callee ? statement->callee->name : "choose",
                                  .argument_fields = g_ptr_array_new(),
                                  .constants = g_array_new(false, false, sizeof(int64_t))};
  if (statement->callee)
    describe_call(external_calls, copier, flats, statement, external_call);
  else
    external_call->result = flats[copier->inside->version]->locals[statement->target].type;
  FOR_EACH (const ExternalCall, known, external_calls->list)
    if (external_calls_equal(known, external_call))
      return known;
  survey(external_calls, statement, external_call);
  const Exception signal = {
      .name = external_calls_new_name(external_calls, "calls_%s", external_call->name)};
  external_call->signal = (int64_t)program_add_exception(external_calls->program, signal);
  g_ptr_array_add(external_calls->list, external_call);
  return g_steal_pointer(&external_call);
}
