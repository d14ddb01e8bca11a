// A total preorder compares *keys*: a ~ b if and only if key(a) = key(b). So each item gets its key
// as a shadow, which the client chooses beside it, and a comparator becomes the order of data. Ties
// stay different items. That one item may now come with several keys only adds runs.
//
// A predicate is the same with a second shadow, the *class*: it accepts the class of its sample.
//
// The result becomes -1, 0 or 1, which is right only where nothing but its sign is looked at.
#include "ir/passes/values.h"

#include "base/each.h"
#include "ir/client_values.h"
#include "ir/passes/shadows.h"

// ---- Signs

static const Operator ALL_RELATIONS = OPERATOR_NOT_EQUAL;

static bool criterion_orders(Criterion criterion) {
  return criterion == CRITERION_ORDER || criterion == CRITERION_RANK ||
         criterion == CRITERION_SPELLING;
}

// Whether `x op constant` is the same for all negative x, and for all positive ones.
static bool tests_sign(Operator op, int64_t constant) {
  if (op == OPERATOR_LESS || op == OPERATOR_GREATER_EQUAL)
    return constant == 0 || constant == 1;
  return constant == 0 || (constant == -1 && op > OPERATOR_NOT_EQUAL);
}

static bool keeps_to_sign(const Function *function, const Statement *at, bool is_ordered,
                          GPtrArray *shown) {
  switch (at->kind) {
  case STATEMENT_COPY:
  case STATEMENT_CALL:
    return true;
  case STATEMENT_STORE:
    return !g_ptr_array_find(shown, at->field, NULL);
  case STATEMENT_RETURN:
    return !function->is_driver;
  case STATEMENT_CONVERT: {
    const Type to = function->locals[at->target].type;
    return to.bits >= at->left.type.bits && to.is_unsigned == at->left.type.is_unsigned;
  }
  case STATEMENT_BRANCH:
    if (at->op > OPERATOR_NOT_EQUAL && !is_ordered)
      return false;
    return at->right.local == NO_INDEX ? tests_sign(at->op, at->right.constant)
                                       : operand_is_constant(at->left, 0);
  default:
    return false;
  }
}

static bool reads_one_of(const Function *function, const Statement *at, GHashTable *holders) {
  for (size_t i = 0; i < statement_operand_count(at); i++)
    if (g_hash_table_contains(holders, holder_of(function, *statement_operand(at, i))))
      return true;
  return false;
}

// The relation whose truth a test of the sign tells, as one of `==`, `<` and `>` with 0.
static Operator relation_tested(const Statement *branch) {
  if (branch->op <= OPERATOR_NOT_EQUAL)
    return OPERATOR_EQUAL;
  const bool is_strict = branch->op == OPERATOR_LESS || branch->op == OPERATOR_GREATER_EQUAL;
  const bool cuts_below_zero =
      branch->right.local == NO_INDEX ? branch->right.constant == (is_strict ? 0 : -1) : !is_strict;
  return cuts_below_zero ? OPERATOR_LESS : OPERATOR_GREATER;
}

// Adds to `misuses` the Statements that look at more of its result than is known. If all tests ask
// for one relation, that becomes the operator of the comparison, and else it is ALL_RELATIONS. To
// ask no more than the program does keeps the nodes that a search has passed in one summary.
static void follow_result(const Program *program, const ValueGraph *graph, GPtrArray *shown,
                          Statement *comparison, const Local *result, GHashTable *misuses) {
  g_autoptr(GHashTable) holders = value_graph_reach(graph, result);
  const bool is_ordered = criterion_orders(comparison->criterion);
  comparison->op = OPERATOR_EQUAL;
  bool is_tested = false;
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (Statement, at, function) {
      if (result->type.kind == TYPE_BOOL || !reads_one_of(function, at, holders))
        continue;
      if (!keeps_to_sign(function, at, is_ordered, shown)) {
        g_hash_table_add(misuses, at);
      } else if (at->kind == STATEMENT_BRANCH) {
        const Operator relation = relation_tested(at);
        comparison->op = !is_tested || relation == comparison->op ? relation : ALL_RELATIONS;
        is_tested = true;
      }
    }
}

static void restrict_to_signs(Program *program, const SubtypeClaim *claim) {
  g_autoptr(ValueGraph) graph = value_graph_new(program->functions);
  g_autoptr(GPtrArray) shown = correspondence_fields(claim->declared);
  g_autoptr(GHashTable) misuses = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (Statement, at, function)
      if (at->kind == STATEMENT_COMPARE && at->criterion != CRITERION_HASH)
        follow_result(program, graph, shown, at, &function->locals[at->target], misuses);
  FOR_EACH (Function, function, program->functions) {
    FOR_EACH_STATEMENT (Statement, at, function)
      if (g_hash_table_contains(misuses, at))
        statement_give_up(at, "a use of more than the sign of a comparison");
    function_reorder(function);
  }
}

// ---- Keys

// The criteria that look at one shadow.
typedef enum ShadowKind { KEY_NATURAL, KEY_RANK, KEY_CLASS, KEY_NONE } ShadowKind;

static ShadowKind key_kind(Criterion criterion) {
  if (criterion == CRITERION_LIKENESS)
    return KEY_CLASS;
  return criterion == CRITERION_RANK   ? KEY_RANK
         : criterion == CRITERION_HASH ? KEY_NONE
                                       : KEY_NATURAL;
}

typedef struct KeyLowering {
  ShadowKind kind;
  bool is_per_call; // each call has a callback of its own
  Shadows *shadows;
} KeyLowering;

// Ints have no keys, so a callback on them stays unsupported.
static bool is_lowered(const KeyLowering *lowering, const Statement *at) {
  return at->kind == STATEMENT_COMPARE && at->left.type.kind == TYPE_DATA &&
         key_kind(at->criterion) == lowering->kind;
}

// A string is its own key. Only a null item faults: an item whose key got lost must excuse nothing.
static Operand key_of(Rewriter *rewriter, Operand item) {
  const KeyLowering *lowering = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Operand key =
      item.type.is_string ? item : shadow_of(lowering->shadows, builder->function, item);
  const JumpTarget is_null = graph_mark(builder->graph), end = graph_mark(builder->graph);
  build_branch(builder, key, OPERATOR_NOT_EQUAL, operand_zero_like(key), is_null);
  build_jump(builder, end);
  graph_place(builder->graph, is_null);
  build_guard(builder, item, OPERATOR_EQUAL, operand_zero_like(item),
              "an item from elsewhere than the client");
  build_fault(builder, FAULT_NULL);
  graph_place(builder->graph, end);
  return key;
}

static void write_outcome(Builder *builder, Operand left, Operator op, Operand right,
                          Operand target, int64_t value, JumpTarget end) {
  const JumpTarget otherwise = graph_mark(builder->graph);
  build_branch(builder, left, op, right, otherwise);
  build_copy(builder, target, operand_constant(target.type, value));
  build_jump(builder, end);
  graph_place(builder->graph, otherwise);
}

// One item has one key, as `a == b || a.equals(b)` counts on. So two with different keys are not
// identical, and the prover need not ask.
static void identify_keys(Rewriter *rewriter, const Statement *test) {
  const KeyLowering *lowering = rewriter->context;
  Builder *builder = &rewriter->builder;
  const Operand left = shadow_of(lowering->shadows, builder->function, test->left);
  const Operand right = shadow_of(lowering->shadows, builder->function, test->right);
  if (left.local == NO_INDEX || right.local == NO_INDEX || lowering->is_per_call)
    return;
  const JumpTarget asks = graph_mark(builder->graph);
  build_branch(builder, left, OPERATOR_NOT_EQUAL, right, asks);
  build_branch(builder, left, OPERATOR_NOT_EQUAL, operand_zero_like(left), asks);
  build_branch(builder, right, OPERATOR_NOT_EQUAL, operand_zero_like(right), asks);
  build_jump(builder,
             rewriter_target(rewriter, test->op == OPERATOR_EQUAL ? test->otherwise : test->next));
  graph_place(builder->graph, asks);
}

static void rewrite(Rewriter *rewriter, const Statement *at) {
  const KeyLowering *lowering = rewriter->context;
  Builder *builder = &rewriter->builder;
  if (at->kind == STATEMENT_BRANCH && at->op <= OPERATOR_NOT_EQUAL)
    identify_keys(rewriter, at);
  if (!is_lowered(lowering, at)) {
    shadows_keep(lowering->shadows, rewriter, at);
    return;
  }
  const Operand left = key_of(rewriter, at->left), right = key_of(rewriter, at->right);
  const Operand target = operand_local(builder->function, at->target);
  const JumpTarget end = rewriter_target(rewriter, at->next);
  const bool is_order = criterion_orders(at->criterion);
  if (at->op == OPERATOR_LESS || at->op == ALL_RELATIONS)
    write_outcome(builder, left, OPERATOR_LESS, right, target, -1, end);
  if (at->op == OPERATOR_GREATER || at->op == ALL_RELATIONS)
    write_outcome(builder, left, OPERATOR_GREATER, right, target, 1, end);
  if (at->op == OPERATOR_EQUAL)
    write_outcome(builder, left, OPERATOR_NOT_EQUAL, right, target, is_order, end);
  build_copy(builder, target, operand_constant(target.type, !is_order));
}

// The holders whose items may be compared. Returns false if the drivers have no room for them.
static bool find_compared(const Program *program, const Interface *interface,
                          const ValueGraph *graph, const KeyLowering *lowering,
                          GHashTable *holders) {
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (is_lowered(lowering, at) && !at->left.type.is_string) {
        g_hash_table_add(holders, (gpointer)holder_of(function, at->left));
        g_hash_table_add(holders, (gpointer)holder_of(function, at->right));
      }
  g_hash_table_remove(holders, NULL);
  value_graph_spread_back(graph, holders);
  g_autoptr(GPtrArray) operations = interface_operations(interface);
  FOR_EACH (const Operation, operation, operations) {
    size_t arity = operation->arity;
    for (size_t i = 1; i <= operation->arity; i++) {
      Local *super = &operation->method[SIDE_SUPER]->locals[i],
            *sub = &operation->method[SIDE_SUB]->locals[i];
      if (!g_hash_table_contains(holders, super) && !g_hash_table_contains(holders, sub))
        continue;
      g_hash_table_add(holders, super);
      g_hash_table_add(holders, sub);
      arity++;
    }
    if (arity > OPERATION_MAX_ARITY)
      return false;
  }
  return true;
}

// Where each call has a callback of its own, its keys are per call: the prover keeps nothing of
// them but that corresponding nodes agree (Field.is_per_call). A field of an object would keep
// more.
static bool may_be_remembered(const Program *program, ValueGraph *graph, GHashTable *holders) {
  FOR_EACH (const Field, field, program->fields)
    if (!field_node(field) && !field->is_per_call &&
        g_hash_table_contains(holders, holder_of_field(graph, field)))
      return true;
  return false;
}

// Two classes are equal or disjoint, but what two predicates accept need not be.
static bool has_two_samples(const Program *program, const ValueGraph *graph,
                            const KeyLowering *lowering) {
  g_autoptr(GHashTable) samples = g_hash_table_new(NULL, NULL);
  FOR_EACH (const Function, function, program->functions)
    FOR_EACH_STATEMENT (const Statement, at, function)
      if (is_lowered(lowering, at))
        g_hash_table_add(samples, (gpointer)holder_of(function, at->right));
  value_graph_spread_back(graph, samples);
  FOR_EACH (const Function, function, program->functions) {
    size_t count = 0;
    for (size_t i = 1; function->is_driver && i <= function->parameter_count; i++)
      count += g_hash_table_contains(samples, &function->locals[i]);
    if (count > 1)
      return true;
  }
  return false;
}

static void lower_comparisons(Program *program, SubtypeClaim *claim, ShadowKind kind) {
  static const char *const suffixes[] = {"key", "rank", "class"};
  const bool is_per_call =
      kind == KEY_CLASS || (kind == KEY_RANK && claim->interface->ranks_per_call);
  KeyLowering lowering = {kind, is_per_call, NULL};
  g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
  g_autoptr(ValueGraph) graph = value_graph_new(program->functions);
  if (!find_compared(program, claim->interface, graph, &lowering, holders) ||
      (is_per_call && may_be_remembered(program, graph, holders)) ||
      (kind == KEY_CLASS && has_two_samples(program, graph, &lowering)))
    return;
  const guint first_shadow = program->fields->len;
  g_autoptr(Shadows) shadows = lowering.shadows =
      shadows_new(program, claim, graph, holders, CLIENT_ITEM, suffixes[kind]);
  for (guint i = first_shadow; is_per_call && i < program->fields->len; i++)
    ((Field *)program->fields->pdata[i])->is_per_call = true;
  FOR_EACH (Function, function, program->functions)
    function_rewrite(function, rewrite, &lowering);
}

void compare_keys(Program *program, SubtypeClaim *claim) {
  if (!program_has_statement(program, STATEMENT_COMPARE))
    return;
  restrict_to_signs(program, claim);
  for (ShadowKind kind = 0; kind < KEY_NONE && program_has_statement(program, STATEMENT_COMPARE);
       kind++)
    lower_comparisons(program, claim, kind);
}
