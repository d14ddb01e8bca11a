// Walks the two control-flow graphs in step, one basic block at a time.
//
// Within a block, statements that commute may stand in any order. That is what becomes of the
// initialisers when fields are declared in another order.
#include "same/bodies.h"

#include "same/determinacy.h"
#include "same/statements.h"

enum {
  MAX_BLOCK = 256,   // a longer one is cut into pieces
  MAX_TRIES = 20000, // to find the order of one block
};

typedef struct BasicBlock {
  const Statement *statements[MAX_BLOCK];
  size_t length;
} BasicBlock;

typedef struct BodyMatch {
  const CodeComparison *code;
  size_t *predecessors[SIDE_COUNT]; // how many each statement has
  size_t *partner;                  // by Super's statement that starts a block: Sub's, or NO_INDEX
  GArray *pending;                  // size_t: such statements, whose blocks are still to compare
  // Of the blocks at hand:
  BasicBlock block[SIDE_COUNT];
  bool is_taken[MAX_BLOCK]; // by position in Sub's
  size_t tries_left;
} BodyMatch;

// ---- Statements

static bool match_locals(const CodeComparison *match, size_t super, size_t sub) {
  if (super == NO_INDEX || sub == NO_INDEX)
    return super == sub;
  const Local *a = &match->function[SIDE_SUPER]->locals[super];
  const Local *b = &match->function[SIDE_SUB]->locals[sub];
  return renaming_pair(match->locals, a, b) && renaming_pair_types(match->names, a->type, b->type);
}

static bool match_operands(const CodeComparison *match, const Operand *super, const Operand *sub) {
  if (!type_alike(super->type, sub->type))
    return false;
  return !operand_exists(*super) ||
         (match_locals(match, super->local, sub->local) &&
          (super->local != NO_INDEX || super->constant == sub->constant));
}

static bool have_one_form(const Statement *a, const Statement *b) {
  return a->kind == b->kind && a->op == b->op && a->storage == b->storage && a->fault == b->fault &&
         a->fills_padding == b->fills_padding && a->clears_padding == b->clears_padding &&
         a->argument_count == b->argument_count && !a->record == !b->record &&
         a->string_function == b->string_function && a->criterion == b->criterion &&
         a->primitive == b->primitive && g_strcmp0(a->text, b->text) == 0;
}

static bool match_declarations(const CodeComparison *match, const Statement *a,
                               const Statement *b) {
  Renaming *names = match->names;
  switch (a->kind) {
  case STATEMENT_LOAD:
  case STATEMENT_STORE:
  case STATEMENT_ADDRESS:
    return renaming_pair_fields(names, a->field, b->field) &&
           (a->left.type.kind != TYPE_ADDRESS ||
            renaming_pair_layouts(names, a->field->record, b->field->record));
  case STATEMENT_GLOBAL:
    return renaming_pair_globals(names, a->global, b->global);
  case STATEMENT_NEW: {
    if (a->record->is_array || b->record->is_array)
      return a->record->is_array && b->record->is_array &&
             renaming_pair_fields(names, array_element(a->record), array_element(b->record));
    const TypeKind kind = match->function[SIDE_SUPER]->locals[a->target].type.kind;
    return renaming_pair_types(names, (Type){.kind = kind, .record = a->record},
                               (Type){.kind = kind, .record = b->record});
  }
  case STATEMENT_CONVERT: // of a reference, it shows the layout
    return !type_is_pointer(a->left.type) ||
           renaming_pair_layouts(names, a->left.type.record, b->left.type.record);
  default:
    return true;
  }
}

static bool match_statements(const CodeComparison *match, const Statement *super,
                             const Statement *sub) {
  bool alike = have_one_form(super, sub) && match_locals(match, super->target, sub->target) &&
               match_locals(match, super->caught, sub->caught);
  for (size_t i = 0; alike && i < statement_operand_count(super); i++)
    alike = match_operands(match, statement_operand(super, i), statement_operand(sub, i));
  return alike && match_declarations(match, super, sub) &&
         statement_is_determinate(match->function[SIDE_SUPER], super) &&
         statement_is_determinate(match->function[SIDE_SUB], sub);
}

bool steps_match(const CodeComparison *comparison, StatementPair steps) {
  g_array_append_val(comparison->pairs, steps);
  return match_statements(comparison, steps.statement[SIDE_SUPER], steps.statement[SIDE_SUB]);
}

// ---- Blocks

static bool is_straight(const Statement *statement) {
  return !statement_ends(statement) && statement->kind != STATEMENT_BRANCH &&
         statement->handler == NO_INDEX;
}

// A statement that is not straight is a block of its own.
static void read_block(BodyMatch *match, Side side, size_t start) {
  const Statement *all = match->code->function[side]->statements;
  BasicBlock *block = &match->block[side];
  const Statement *last = block->statements[0] = &all[start];
  for (block->length = 1; block->length < MAX_BLOCK && is_straight(last) &&
                          is_straight(&all[last->next]) &&
                          match->predecessors[side][last->next] == 1;)
    last = block->statements[block->length++] = &all[last->next];
}

// Whether Sub's statement can move in front of all those that have no partner yet.
static bool can_come_next(const BodyMatch *match, size_t position) {
  const Statement *const *statements = match->block[SIDE_SUB].statements;
  for (size_t i = 0; i < position; i++)
    if (!match->is_taken[i] && !statements_commute(statements[i], statements[position]))
      return false;
  return true;
}

// Finds partners for Super's statements from this position on, by backtracking.
static bool match_from(BodyMatch *match, size_t position) {
  const size_t length = match->block[SIDE_SUPER].length;
  if (position == length)
    return true;
  const size_t names = renaming_size(match->code->names),
               locals = renaming_size(match->code->locals);
  for (size_t i = 0; i < length && match->tries_left > 0; i++) {
    if (match->is_taken[i])
      continue;
    match->tries_left--;
    const StatementPair pair = {
        {match->block[SIDE_SUPER].statements[position], match->block[SIDE_SUB].statements[i]}};
    match->is_taken[i] = true;
    if (match_statements(match->code, pair.statement[SIDE_SUPER], pair.statement[SIDE_SUB]) &&
        can_come_next(match, i) && match_from(match, position + 1)) {
      g_array_append_val(match->code->pairs, pair);
      return true;
    }
    match->is_taken[i] = false;
    renaming_undo(match->code->names, names);
    renaming_undo(match->code->locals, locals);
  }
  return false;
}

static bool match_jumps(BodyMatch *match, size_t super, size_t sub) {
  if (super == NO_INDEX || sub == NO_INDEX)
    return super == sub;
  if (match->partner[super] == NO_INDEX) {
    match->partner[super] = sub;
    g_array_append_val(match->pending, super);
  }
  return match->partner[super] == sub;
}

static bool match_blocks(BodyMatch *match, size_t start) {
  read_block(match, SIDE_SUPER, start);
  read_block(match, SIDE_SUB, match->partner[start]);
  const size_t length = match->block[SIDE_SUPER].length;
  memset(match->is_taken, 0, sizeof match->is_taken);
  match->tries_left = MAX_TRIES;
  if (length != match->block[SIDE_SUB].length || !match_from(match, 0))
    return false;
  const Statement *super = match->block[SIDE_SUPER].statements[length - 1];
  const Statement *sub = match->block[SIDE_SUB].statements[length - 1];
  return match_jumps(match, super->next, sub->next) &&
         match_jumps(match, super->otherwise, sub->otherwise) &&
         match_jumps(match, super->handler, sub->handler);
}

// ---- Functions

// Only those count that can run after the start, which has one more.
static size_t *count_predecessors(const Function *function, size_t start) {
  size_t *counts = g_new0(size_t, function->statement_count);
  g_autoptr(GArray) reached = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(reached, start);
  counts[start] = 1;
  for (guint next = 0; next < reached->len; next++) {
    const Statement *statement = &function->statements[g_array_index(reached, size_t, next)];
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(statement, successors); i-- > 0;)
      if (counts[successors[i]]++ == 0)
        g_array_append_val(reached, successors[i]);
  }
  return counts;
}

bool signatures_match(const CodeComparison *match) {
  const Function *super = match->function[SIDE_SUPER], *sub = match->function[SIDE_SUB];
  bool alike = super->parameter_count == sub->parameter_count &&
               renaming_pair_types(match->names, super->result, sub->result);
  for (size_t i = 0; alike && i <= super->parameter_count; i++)
    alike = match_locals(match, i, i);
  return alike;
}

bool tails_match(const CodeComparison *comparison, StatementPair starts) {
  const Function *super = comparison->function[SIDE_SUPER], *sub = comparison->function[SIDE_SUB];
  const size_t super_start = (size_t)(starts.statement[SIDE_SUPER] - super->statements);
  const size_t sub_start = (size_t)(starts.statement[SIDE_SUB] - sub->statements);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(size_t));
  g_autofree size_t *in_super = count_predecessors(super, super_start);
  g_autofree size_t *in_sub = count_predecessors(sub, sub_start);
  g_autofree size_t *partner = g_new(size_t, super->statement_count);
  for (size_t i = 0; i < super->statement_count; i++)
    partner[i] = NO_INDEX;
  BodyMatch match = {.code = comparison,
                     .predecessors = {in_super, in_sub},
                     .partner = partner,
                     .pending = pending};
  bool alike = match_jumps(&match, super_start, sub_start);
  for (guint i = 0; alike && i < pending->len; i++)
    alike = match_blocks(&match, g_array_index(pending, size_t, i));
  return alike;
}
