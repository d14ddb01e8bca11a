// A block that is made to hold one string, and is filled with it, never holds another. So a pointer
// to it can stand for its characters, and so can its length, which only serves to make such blocks.
// Both become data. What is left of the block's life is marked for track_one_string.
//
//   n = strlen(s)        n = characters(s)
//   p = malloc(n + 1)    p = allocate(n)
//   strcpy(p, s)         fill(p), provided that p and s have the same characters
//   strcmp(p, s)         compare(characters(p), characters(s))
//   free(p)              release(p)
#include "ir/passes/values.h"

#include "base/each.h"
#include "ir/client_values.h"
#include "ir/passes/buffers.h"
#include "ir/retype.h"

static const char OTHER_USE[] = "this use of a string";

// ---- Lengths

// An int that is the length of a string plus `excess`.
enum { NO_LENGTH = -1, MAX_EXCESS = 16 };

static int excess_of(GHashTable *lengths, const void *holder) {
  return GPOINTER_TO_INT(g_hash_table_lookup(lengths, holder)) - 1;
}

static const Operand *moved_operand(const Statement *at) {
  return at->kind == STATEMENT_ARITHMETIC && at->left.local == NO_INDEX ? &at->right : &at->left;
}

// Of the statement's result, if moved_operand has that one. No length is assumed to overflow an
// int.
static int excess_after(const Function *function, const Statement *at, int excess) {
  if (at->kind == STATEMENT_STRING)
    return at->string_function == STRING_LENGTH && at->argument_count == 1 ? 0 : NO_LENGTH;
  if (excess == NO_LENGTH || at->kind == STATEMENT_COPY)
    return excess;
  if (at->kind == STATEMENT_CONVERT)
    return function->locals[at->target].type.bits >= 32 ? excess : NO_LENGTH;
  const Operand *other = moved_operand(at) == &at->left ? &at->right : &at->left;
  if (at->kind != STATEMENT_ARITHMETIC || other->local != NO_INDEX ||
      ABS(other->constant / 2) > MAX_EXCESS)
    return NO_LENGTH;
  int64_t after = NO_LENGTH;
  if (at->op == OPERATOR_ADD)
    after = excess + other->constant;
  else if (at->op == OPERATOR_SUBTRACT && other == &at->right)
    after = excess - other->constant;
  else if (at->op == OPERATOR_MULTIPLY && other->constant == 1)
    after = excess;
  return after >= 0 && after <= MAX_EXCESS ? (int)after : NO_LENGTH;
}

// Local -> its excess, plus 1. A local has one: that of the first assignment that is found.
static void find_lengths(const Function *function, GHashTable *lengths) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    FOR_EACH_STATEMENT (const Statement, at, function) {
      const Local *target = at->target == NO_INDEX ? NULL : &function->locals[at->target];
      if (!target || g_hash_table_contains(lengths, target))
        continue;
      const int excess =
          excess_after(function, at, excess_of(lengths, holder_of(function, *moved_operand(at))));
      if (excess != NO_LENGTH)
        has_grown |= g_hash_table_insert(lengths, (gpointer)target, GINT_TO_POINTER(excess + 1));
    }
  }
}

// ---- One function

typedef struct StringAbstraction {
  size_t local_count;
  int *excesses; // by local
  Buffers *buffers;
} StringAbstraction;

static void abstraction_clear(StringAbstraction *abstraction) {
  g_free(abstraction->excesses);
  buffers_free(abstraction->buffers);
}

static int excess_in(const Rewriter *rewriter, size_t local) {
  const StringAbstraction *abstraction = rewriter->context;
  return local < abstraction->local_count ? abstraction->excesses[local] : NO_LENGTH;
}

static bool is_string(const Rewriter *rewriter, Operand operand) {
  return operand.type.is_string && excess_in(rewriter, operand.local) == NO_LENGTH;
}

static Operand characters_of(Builder *builder, Operand string) {
  return build_string(builder, STRING_VALUE, CLIENT_STRING, &string, 1);
}

// The block has room for `expected`, and may get nothing else.
static void fill(Builder *builder, StringFunction part, Operand block, Operand expected) {
  build_check(builder, block, OPERATOR_NOT_EQUAL, operand_zero_like(block), FAULT_NULL);
  build_guard(builder, block, OPERATOR_EQUAL, expected,
              "a string that is overwritten with another");
  build_string(builder, part, operand_none().type, &block, 1);
}

// strcpy, or strncpy and memcpy with the length of the source, or with one more.
static bool rewrite_copy(Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Operand *arguments = at->arguments;
  const int excess = at->argument_count > 2 ? excess_in(rewriter, arguments[2].local) : 1;
  if (!is_string(rewriter, arguments[0]) || !is_string(rewriter, arguments[1]) ||
      (excess != 0 && excess != 1))
    return false;
  const Operand source = characters_of(builder, arguments[1]);
  if (at->argument_count > 2)
    build_guard(builder, arguments[2], OPERATOR_EQUAL, source, OTHER_USE);
  if (excess == 0) // which may copy nothing, even to null
    build_guard(builder, arguments[0], OPERATOR_NOT_EQUAL, operand_zero_like(source), OTHER_USE);
  fill(builder, STRING_FILL, arguments[0], source);
  if (excess == 1)
    build_string(builder, STRING_TERMINATE, operand_none().type, arguments, 1);
  return true;
}

static bool rewrite_function(Rewriter *rewriter, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Operand *arguments = at->arguments;
  const StringFunction function = at->string_function;
  if (function == STRING_COPY)
    return rewrite_copy(rewriter, at);
  if (function == STRING_PRINT) { // to standard error
    if (at->argument_count < 4 || !is_string(rewriter, arguments[3]) || at->target != NO_INDEX ||
        !operand_is_constant(arguments[1], 0))
      return false;
    characters_of(builder, arguments[3]);
    return true;
  }
  for (size_t i = 0; i < at->argument_count; i++)
    if (!is_string(rewriter, arguments[i]))
      return false;
  if (at->target == NO_INDEX)
    return false;
  const Operand target = operand_local(builder->function, at->target);
  const Operand first = characters_of(builder, arguments[0]);
  if (function == STRING_VALUE ||
      (function == STRING_LENGTH && excess_in(rewriter, at->target) == 0)) {
    build_copy(builder, target, first);
    return true;
  }
  if (function != STRING_COMPARE || target.type.is_string)
    return false;
  const Operand second = characters_of(builder, arguments[1]);
  Statement *comparison = build_statement(builder, STATEMENT_COMPARE);
  comparison->target = at->target;
  comparison->left = first;
  comparison->right = second;
  return true;
}

// It assigns a length, or reads one.
static bool rewrite_length(Rewriter *rewriter, const Statement *original, const Statement *at) {
  Builder *builder = &rewriter->builder;
  const Operand moved = *moved_operand(at);
  const int excess = excess_in(rewriter, at->target);
  if (excess == NO_LENGTH)
    return false;
  // The types have changed, but each conversion was looked at when its result became a length.
  Statement move = *original;
  move.kind = move.kind == STATEMENT_CONVERT ? STATEMENT_COPY : move.kind;
  const bool is_unset = at->kind == STATEMENT_COPY && operand_is_constant(moved, VALUE_UNSET);
  if (!is_unset &&
      excess_after(builder->function, &move, excess_in(rewriter, moved.local)) != excess)
    return false;
  build_copy(builder, operand_local(builder->function, at->target), moved);
  return true;
}

static bool mentions_length(const Rewriter *rewriter, const Statement *at) {
  bool mentions = excess_in(rewriter, at->target) != NO_LENGTH;
  for (size_t i = 0; i < statement_operand_count(at); i++)
    mentions |= excess_in(rewriter, statement_operand(at, i)->local) != NO_LENGTH;
  return mentions;
}

static bool allocates_string(const Statement *at, int excess) {
  return at->kind == STATEMENT_NEW && at->record->size == 1 && excess >= 1 &&
         operand_is_constant(at->right, VALUE_UNSET);
}

// `at` has the new types. Returns false if it has no meaning on data.
static bool rewrite_use(Rewriter *rewriter, const Statement *original, const Statement *at) {
  Builder *builder = &rewriter->builder;
  if (at->kind == STATEMENT_STRING)
    return rewrite_function(rewriter, at);
  if (at->kind == STATEMENT_PRIMITIVE)
    return (at->primitive == PRIMITIVE_MEMCPY || at->primitive == PRIMITIVE_MEMMOVE) &&
           rewrite_copy(rewriter, at);
  if (allocates_string(at, excess_in(rewriter, at->left.local))) {
    const Operand block = build_string(builder, STRING_ALLOCATE, CLIENT_STRING, &at->left, 1);
    graph_last(builder->graph)->storage = at->storage;
    build_copy(builder, operand_local(builder->function, at->target), block);
  } else if (!is_string(rewriter, at->left) || excess_in(rewriter, at->target) != NO_LENGTH) {
    return rewrite_length(rewriter, original, at);
  } else if (at->kind == STATEMENT_FREE) {
    build_string(builder, STRING_RELEASE, operand_none().type, &at->left, 1);
    graph_last(builder->graph)->storage = at->storage;
  } else if (at->kind == STATEMENT_OUTPUT) {
    const Operand characters = characters_of(builder, at->left);
    rewriter_keep(rewriter, at)->left = characters;
  } else if (at->kind == STATEMENT_STORE && at->field->record->size == 1 &&
             operand_is_constant(at->right, 0) && excess_in(rewriter, at->index.local) == 0) {
    fill(builder, STRING_TERMINATE, at->left, at->index);
  } else {
    return false;
  }
  return true;
}

// Two strings with the same characters need not be at one address.
static bool compares_addresses(const Statement *at) {
  return at->kind == STATEMENT_BRANCH && at->left.type.is_string && at->left.local != NO_INDEX &&
         at->right.local != NO_INDEX;
}

static bool mentions_string(const Function *function, const Statement *at) {
  bool mentions = (at->target != NO_INDEX && function->locals[at->target].type.is_string) ||
                  (at->field && at->field->type.is_string);
  for (size_t i = 0; i < statement_operand_count(at); i++)
    mentions |= statement_operand(at, i)->type.is_string;
  return mentions;
}

static void rewrite(Rewriter *rewriter, const Statement *original) {
  StringAbstraction *abstraction = rewriter->context;
  const Function *function = rewriter->builder.function;
  Statement at = statement_copy(original);
  const bool agrees = retype_statement(function, &at);
  const bool may_disagree = at.kind == STATEMENT_CALL || at.kind == STATEMENT_RETURN;
  if (buffers_rewrite(abstraction->buffers, rewriter, &at)) {
    // It has no other meaning.
  } else if (agrees ? !mentions_length(rewriter, &at) && !compares_addresses(&at)
                    : !mentions_string(function, &at) && !may_disagree) {
    rewriter_keep(rewriter, &at);
  } else if (!rewrite_use(rewriter, original, &at)) {
    build_unsupported(&rewriter->builder, OTHER_USE);
  }
  g_free(at.arguments);
}

// ---- The pass

static GHashTable *find_strings(const Program *program, const ValueGraph *graph,
                                GHashTable *lengths) {
  GHashTable *strings = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (allocates_string(at, excess_of(lengths, holder_of(function, at->left))))
        g_hash_table_add(strings, &function->locals[at->target]);
  value_graph_spread(graph, strings);
  return strings;
}

void abstract_strings(Program *program, G_GNUC_UNUSED SubtypeClaim *claim) {
  if (!program_has_statement(program, STATEMENT_STRING))
    return;
  g_autoptr(ValueGraph) graph = value_graph_new(program->functions);
  g_autoptr(GHashTable) lengths = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(StringAbstraction));
  g_array_set_clear_func(all, (GDestroyNotify)abstraction_clear);
  FOR_EACH (Function, function, program->functions) {
    find_lengths(function, lengths);
    const StringAbstraction abstraction = {function->local_count, g_new(int, function->local_count),
                                           buffers_find(program, graph, function)};
    for (size_t i = 0; i < function->local_count; i++)
      abstraction.excesses[i] = excess_of(lengths, &function->locals[i]);
    g_array_append_val(all, abstraction);
  }
  g_autoptr(GHashTable) strings = find_strings(program, graph, lengths);
  retype_holders(program, 0, program->functions, graph, strings, CLIENT_STRING);
  retype_holders(program, program->fields->len, program->functions, graph, lengths, CLIENT_STRING);
  FOR_EACH_VALUE (StringAbstraction, abstraction, all)
    function_rewrite(program->functions->pdata[abstraction_index], rewrite, abstraction);
}
