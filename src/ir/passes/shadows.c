// Shadows of parameters come after the other parameters, in the same order.
#include "ir/passes/shadows.h"

#include "base/each.h"

struct Shadows {
  Type type;
  GHashTable *locals; // Function -> GArray: by local, its shadow or NO_INDEX
  GHashTable *fields; // Field -> Field
};

// The holders are addresses of locals, which move once a function gets another.
static GArray *mark_locals(const Function *function, GHashTable *holders) {
  GArray *marks = g_array_new(false, false, sizeof(size_t));
  for (size_t i = 0; i < function->local_count; i++) {
    const size_t mark = g_hash_table_contains(holders, &function->locals[i]) ? i : NO_INDEX;
    g_array_append_val(marks, mark);
  }
  return marks;
}

static const char *shadow_name(Program *program, const char *name, const char *suffix) {
  return name ? program_name(program, "%s'%s", name, suffix) : NULL;
}

static void add_to_drivers(const Shadows *shadows, Program *program, Interface *interface,
                           const char *suffix) {
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (Operation, operation, operations) {
    const Function *driver = operation->method[SIDE_SUB];
    const GArray *marks = g_hash_table_lookup(shadows->locals, driver);
    for (size_t i = 1, count = driver->parameter_count; i <= count; i++)
      if (g_array_index(marks, size_t, i) != NO_INDEX)
        operation_add_parameter(interface, operation,
                                shadow_name(program, driver->locals[i].name, suffix),
                                shadows->type);
  }
}

// A driver has got its parameters already.
static void add_locals(const Shadows *shadows, Program *program, Function *function,
                       size_t parameter_count, const char *suffix) {
  GArray *marks = g_hash_table_lookup(shadows->locals, function);
  size_t last = parameter_count;
  for (size_t i = 1; i <= parameter_count; i++) {
    if (g_array_index(marks, size_t, i) == NO_INDEX)
      continue;
    if (!function->is_driver)
      function_add_parameter(function, shadow_name(program, function->locals[i].name, suffix),
                             shadows->type);
    g_array_index(marks, size_t, i) = ++last;
    g_array_insert_vals(marks, (guint)last, &(size_t){NO_INDEX}, 1);
  }
  for (size_t i = last + 1; i < marks->len; i++)
    if (g_array_index(marks, size_t, i) != NO_INDEX)
      g_array_index(marks, size_t, i) = function_add_local(
          function, shadow_name(program, function->locals[i].name, suffix), shadows->type);
}

Shadows *shadows_new(Program *program, SubtypeClaim *claim, ValueGraph *graph, GHashTable *holders,
                     Type type, const char *suffix) {
  Shadows *shadows = g_new(Shadows, 1);
  *shadows = (Shadows){type, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                       g_hash_table_new(NULL, NULL)};
  g_autofree size_t *parameter_counts = g_new(size_t, program->functions->len);
  FOR_EACH (Function, function, program->functions) {
    g_hash_table_insert(shadows->locals, function, mark_locals(function, holders));
    parameter_counts[function_index] = function->parameter_count;
  }
  for (guint i = 0, count = program->fields->len; i < count; i++) {
    Field *field = program->fields->pdata[i];
    if (!g_hash_table_contains(holders, holder_of_field(graph, field)))
      continue;
    Field *shadow =
        program_add_field(program, (Record *)field->record,
                          shadow_name(program, field->name, suffix), type, field->location);
    shadow->is_per_call = field->is_per_call;
    g_hash_table_insert(shadows->fields, field, shadow);
  }
  add_to_drivers(shadows, program, claim->interface, suffix);
  FOR_EACH (Function, function, program->functions)
    add_locals(shadows, program, function, parameter_counts[function_index], suffix);
  return shadows;
}

void shadows_free(Shadows *shadows) {
  g_hash_table_unref(shadows->locals);
  g_hash_table_unref(shadows->fields);
  g_free(shadows);
}

static size_t shadow_local(const Shadows *shadows, const Function *function, size_t local) {
  const GArray *marks = g_hash_table_lookup(shadows->locals, function);
  return local < marks->len ? g_array_index(marks, size_t, local) : NO_INDEX;
}

Operand shadow_of(const Shadows *shadows, const Function *function, Operand operand) {
  const size_t local = shadow_local(shadows, function, operand.local);
  return local == NO_INDEX ? operand_constant(shadows->type, 0) : operand_local(function, local);
}

const Field *shadow_of_field(const Shadows *shadows, const Field *field) {
  return g_hash_table_lookup(shadows->fields, field);
}

static void keep_call(const Shadows *shadows, Rewriter *rewriter, const Statement *call) {
  Statement *kept = rewriter_keep(rewriter, call);
  for (size_t i = 0; i < call->argument_count; i++) {
    const Operand shadow = shadow_of(shadows, rewriter->builder.function, call->arguments[i]);
    if (shadow_local(shadows, call->callee, 1 + i) != NO_INDEX)
      statement_add_arguments(kept, &shadow, 1);
  }
}

// The shadow goes first, since the statement may assign its own operand. Its access faults just
// where that of the value would. Only a recursive call is left by now, and it has one result.
void shadows_keep(const Shadows *shadows, Rewriter *rewriter, const Statement *statement) {
  Builder *builder = &rewriter->builder;
  const Function *function = builder->function;
  const size_t target = shadow_local(shadows, function, statement->target);
  const Field *field = shadow_of_field(shadows, statement->field);
  if (statement->kind == STATEMENT_CALL) {
    if (target == NO_INDEX)
      keep_call(shadows, rewriter, statement);
    else
      build_unsupported(builder, "a recursion that returns an item or a string");
    return;
  }
  if (statement->kind == STATEMENT_STORE && field)
    build_store(builder, statement->left, field, shadow_of(shadows, function, statement->right));
  if (target != NO_INDEX) {
    const Operand source = statement->kind == STATEMENT_COPY ? statement->left : operand_none();
    const Operand shadow =
        field ? build_load(builder, statement->left, field) : shadow_of(shadows, function, source);
    build_copy(builder, operand_local(function, target), shadow);
  }
  rewriter_keep(rewriter, statement);
}
