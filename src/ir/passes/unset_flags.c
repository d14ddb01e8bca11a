// Replaces VALUE_UNSET by 0 and a flag. A copy, a load or a store takes the flag along, and any
// other use tests it. Flags do not cross calls: passing an unset value is not supported.
#include "ir/passes/memory.h"

#include "base/each.h"
#include "ir/liveness.h"
#include "ir/passes/rewrite.h"
#include "ir/passes/unset_analysis.h"

typedef struct Flagging {
  GHashTable *unset;       // the Fields that may be
  GHashTable *field_flags; // each of them -> its flag
  GHashTable *used;        // the Functions whose result some caller reads

  // Of the function at hand, as it was:
  Function before;
  bool *rows;    // see unset_locals
  size_t *flags; // by local; NO_INDEX for one that is always set
} Flagging;

static const bool *row_at(const Rewriter *rewriter) {
  const Flagging *flagging = rewriter->context;
  return &flagging->rows[rewriter->index * flagging->before.local_count];
}

// Whether the operand is unset: a constant if that is known.
static Operand flag_of(const Rewriter *rewriter, Operand operand) {
  const Flagging *flagging = rewriter->context;
  const bool may_be = operand_may_be_unset(operand, row_at(rewriter));
  return may_be && operand.local != NO_INDEX
             ? operand_local(rewriter->builder.function, flagging->flags[operand.local])
             : operand_bool(may_be);
}

static bool only_copies(const Statement *statement, const Operand *operand) {
  if (statement->kind == STATEMENT_COPY)
    return true;
  return (statement->kind == STATEMENT_STORE || statement->kind == STATEMENT_NEW) &&
         operand == &statement->right;
}

static void check_uses(Rewriter *rewriter, const Statement *statement) {
  const Flagging *flagging = rewriter->context;
  Builder *builder = &rewriter->builder;
  for (size_t i = 0; i < statement_operand_count(statement); i++) {
    const Operand *operand = statement_operand(statement, i);
    const Operand flag = flag_of(rewriter, *operand);
    const bool is_dropped = statement->kind == STATEMENT_RETURN && !builder->function->is_driver &&
                            !g_hash_table_contains(flagging->used, builder->function);
    if (operand_is_constant(flag, false) || only_copies(statement, operand) || is_dropped)
      continue;
    if (statement->kind == STATEMENT_CALL || statement->kind == STATEMENT_RETURN)
      build_guard(builder, flag, OPERATOR_EQUAL, operand_bool(false),
                  "an argument or a result that may be unset");
    else
      build_check(builder, flag, OPERATOR_EQUAL, operand_bool(false), FAULT_UNSET);
  }
}

// The flag is set first, since the statement may assign its own operand. A load or a store of the
// flag faults just where that of the value would.
static void carry_flag(Rewriter *rewriter, const Statement *statement) {
  const Flagging *flagging = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Field *field_flag = g_hash_table_lookup(flagging->field_flags, statement->field);
  if (statement->kind == STATEMENT_STORE && field_flag)
    build_store(builder, statement->left, field_flag, flag_of(rewriter, statement->right));
  if (statement->target == NO_INDEX || flagging->flags[statement->target] == NO_INDEX)
    return;
  Operand flag =
      statement->kind == STATEMENT_COPY ? flag_of(rewriter, statement->left) : operand_bool(false);
  if (field_flag)
    flag = build_load(builder, statement->left, field_flag);
  build_copy(builder, operand_local(builder->function, flagging->flags[statement->target]), flag);
}

static void flag_new_fields(Rewriter *rewriter, const Statement *creation) {
  const Flagging *flagging = rewriter->context;
  Builder *builder = &rewriter->builder;
  FOR_EACH (const Field, field, creation->record->fields) {
    const Field *flag = g_hash_table_lookup(flagging->field_flags, field);
    if (flag && creation_leaves_unset(&flagging->before, creation, field))
      build_store(builder, operand_local(builder->function, creation->target), flag,
                  operand_bool(true));
  }
}

static void rewrite(Rewriter *rewriter, const Statement *statement) {
  if (statement_tests_unset(statement)) {
    const Operand flag = flag_of(rewriter, statement->left);
    const JumpTarget otherwise = rewriter_target(rewriter, statement->otherwise);
    if (flag.local != NO_INDEX)
      build_branch(&rewriter->builder, flag, statement->op, operand_bool(true), otherwise);
    else if (flag.constant != (statement->op == OPERATOR_EQUAL))
      build_jump(&rewriter->builder, otherwise);
    return;
  }
  check_uses(rewriter, statement);
  if (statement->kind != STATEMENT_CALL)
    carry_flag(rewriter, statement);
  Statement *kept = rewriter_keep(rewriter, statement);
  for (size_t i = 0; i < statement_operand_count(kept); i++)
    if (operand_is_constant(*statement_operand(kept, i), VALUE_UNSET))
      statement_operand(kept, i)->constant = 0;
  if (statement->kind == STATEMENT_CALL) // one that throws assigns nothing
    carry_flag(rewriter, statement);
  if (statement->kind == STATEMENT_NEW)
    flag_new_fields(rewriter, statement);
}

// A local needs a flag if it may be unset where it is read.
static void flag_function(Flagging *flagging, Function *function) {
  flagging->before = *function;
  g_autofree bool *rows = flagging->rows = unset_locals(function, flagging->unset);
  g_autofree size_t *flags = flagging->flags = g_new(size_t, function->local_count);
  for (size_t local = 0; local < function->local_count; local++)
    flags[local] = NO_INDEX;
  for (size_t i = 0; i < function->statement_count; i++)
    for (size_t j = 0; j < statement_operand_count(&function->statements[i]); j++) {
      const size_t local = statement_operand(&function->statements[i], j)->local;
      if (local != NO_INDEX && flags[local] == NO_INDEX &&
          rows[i * flagging->before.local_count + local])
        flags[local] = function_add_local(function, NULL, (Type){.kind = TYPE_BOOL});
    }
  function_rewrite(function, rewrite, flagging);
}

static GHashTable *find_used_results(const Program *program) {
  GHashTable *used = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions) {
    g_autoptr(Liveness) liveness = liveness_new(function);
    for (size_t i = 0; i < function->statement_count; i++) {
      const Statement *call = &function->statements[i];
      if (call->kind != STATEMENT_CALL || call->target == NO_INDEX)
        continue;
      if (liveness_is_live(liveness, call->next, call->target))
        g_hash_table_add(used, (gpointer)call->callee);
    }
  }
  return used;
}

static const Field *flag_of_field(Program *program, const Flagging *flagging, const Field *field) {
  Field *flag = g_hash_table_lookup(flagging->field_flags, field);
  if (!flag) {
    flag = program_add_field(program, (Record *)field->record,
                             program_name(program, "%s unset", field->name),
                             (Type){.kind = TYPE_BOOL}, field->location);
    g_hash_table_insert(flagging->field_flags, (gpointer)field, flag);
  }
  return flag;
}

// Where the client can read a field, 0 and unset are not the same. Returns false if Sub's is always
// set, and otherwise replaces the two fields by their flags.
static bool to_flags(Program *program, const Flagging *flagging, const Field **super,
                     const Field **sub) {
  if (!g_hash_table_contains(flagging->unset, *sub))
    return false;
  *super = flag_of_field(program, flagging, *super);
  *sub = flag_of_field(program, flagging, *sub);
  return true;
}

static void pair_flags(Program *program, const Flagging *flagging, Correspondence *lines) {
  for (guint i = lines->fields->len; i-- > 0;) {
    FieldPair pair = g_array_index(lines->fields, FieldPair, i);
    if (to_flags(program, flagging, &pair.field[SIDE_SUPER], &pair.field[SIDE_SUB]))
      g_array_append_val(lines->fields, pair);
  }
  for (guint i = lines->roots->len; i-- > 0;) {
    RootPair pair = g_array_index(lines->roots, RootPair, i);
    Path *super = &pair.path[SIDE_SUPER], *sub = &pair.path[SIDE_SUB];
    if (to_flags(program, flagging, &super->fields[super->length - 1],
                 &sub->fields[sub->length - 1]))
      g_array_append_val(lines->roots, pair);
  }
}

void flag_unset_values(Program *program, SubtypeClaim *claim) {
  g_autoptr(GHashTable) unset = unset_fields(program);
  g_autoptr(GHashTable) field_flags = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) used = find_used_results(program);
  Flagging flagging = {.unset = unset, .field_flags = field_flags, .used = used};
  FOR_EACH (const Field, field, program->fields)
    if (g_hash_table_contains(unset, field))
      flag_of_field(program, &flagging, field);
  pair_flags(program, &flagging, claim->declared);
  FOR_EACH (Function, function, program->functions)
    flag_function(&flagging, function);
}
