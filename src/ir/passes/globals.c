// With one object on each side, that side's globals might as well be its fields. Every function
// becomes a method, so that it can reach them through `this`.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/call_graph.h"
#include "ir/passes/points_to.h"
#include "ir/passes/rewrite.h"

// The globals lie so far apart that no address that is supported gets from one to the next.
enum { GLOBAL_SPACING = 4 * MAX_DISPLACEMENT, MAX_GLOBALS = INT32_MAX / GLOBAL_SPACING - 1 };

typedef struct GlobalEmbedding {
  Program *program;
  Record *class;
  bool is_shared;
  GHashTable *first_fields; // Global -> Field
} GlobalEmbedding;

void class_give_receivers(const Record *class) {
  g_autoptr(GPtrArray) functions = call_graph_of_class(class);
  FOR_EACH (Function, function, functions) {
    g_assert(!function->owner || function->owner == class);
    function->owner = class;
    function->locals[0].type = type_reference_to(class);
    FOR_EACH_STATEMENT (Statement, call, function)
      if (call->kind == STATEMENT_CALL && !operand_exists(call->left))
        call->left = operand_local(function, 0);
  }
}

// NULL for an array, and for a global that does not fit.
static const Field *embed(GlobalEmbedding *embedding, const Global *global) {
  const Field *first = g_hash_table_lookup(embedding->first_fields, global);
  const size_t number = g_hash_table_size(embedding->first_fields);
  if (first || global->text || global->count > 1 || number == MAX_GLOBALS ||
      global->record->size > MAX_DISPLACEMENT || !record_field_at(global->record, 0))
    return first;
  const size_t start = (number + 1) * GLOBAL_SPACING;
  FOR_EACH (const Field, field, global->record->fields) {
    const char *name = g_str_equal(field->name, global->name)
                           ? field->name
                           : program_name(embedding->program, "%s.%s", global->name, field->name);
    Field *added = program_add_field(embedding->program, embedding->class, name, field->type,
                                     global->location);
    added->offset = start + field->offset;
    added->member = field->member;
    added->is_per_call = global->is_per_call;
    first = first ? first : added;
  }
  embedding->class->size = start + global->record->size;
  g_hash_table_insert(embedding->first_fields, (gpointer)global, (gpointer)first);
  return first;
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  GlobalEmbedding *embedding = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Operand self = operand_local(builder->function, 0);
  if (statement->kind != STATEMENT_GLOBAL) {
    rewriter_keep(rewriter, statement);
    return;
  }
  const bool is_shared = embedding->is_shared && !statement->global->is_per_call;
  const Field *field = is_shared ? NULL : embed(embedding, statement->global);
  if (!field) {
    build_unsupported(builder, is_shared ? "a global variable that several structures may share"
                               : statement->global->text ? "a string literal"
                                                         : "this global variable");
    return;
  }
  Statement *address = build_statement(builder, STATEMENT_ADDRESS);
  address->target = statement->target;
  address->left = self;
  address->field = field;
}

// Globals that never change may as well exist once for each object, if a constructor sets them.
static bool must_share(const Interface *interface) {
  FOR_EACH (const Operation, operation, interface->methods)
    if (type_is_object(operation->method[SIDE_SUB]->result))
      return true;
  return interface->shares_globals;
}

bool globals_are_shared(const Program *program, const Interface *interface) {
  FOR_EACH (const Global, global, program->globals)
    if (!global->is_per_call && !global->text)
      return must_share(interface);
  return false;
}

static void embed_in_classes(Program *program, SubtypeClaim *claim, bool are_shared) {
  for (Side side = SIDE_SUPER; program->globals->len > 0 && side <= SIDE_SUB; side++) {
    Record *class = (Record *)claim->interface->classes[side];
    g_autoptr(GHashTable) first_fields = g_hash_table_new(NULL, NULL);
    GlobalEmbedding embedding = {program, class, are_shared, first_fields};
    g_autoptr(GPtrArray) functions = call_graph_of_class(class);
    class_give_receivers(class);
    FOR_EACH (Function, function, functions)
      function_rewrite(function, rewrite, &embedding);
  }
}

void embed_globals(Program *program, SubtypeClaim *claim) {
  embed_in_classes(program, claim, globals_are_shared(program, claim->interface));
}

void embed_all_globals(Program *program, SubtypeClaim *claim) {
  embed_in_classes(program, claim, false);
}
