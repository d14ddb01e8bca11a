// Copy propagation with available loads, branch folding, dead assignments and coalescing.
#include "ir/passes/simplify.h"

#include "base/each.h"
#include "ir/graph.h"
#include "ir/liveness.h"
#include "ir/passes/passes.h"

static bool is_live(const Function *function, const Liveness *liveness, size_t statement,
                    size_t local) {
  return function->locals[local].object || liveness_is_live(liveness, statement, local);
}

static void skip_to(Statement *statement, size_t next) {
  *statement = statement_make(STATEMENT_SKIP, statement->location);
  statement->next = next;
}

static bool is_idle(const Statement *statement) {
  return statement->kind == STATEMENT_COPY && statement->left.local == statement->target;
}

// ---- Propagation: a forward analysis of the equations that hold on every path

// local == source, or local == source.field.
typedef struct AvailableValue {
  size_t local;
  Operand source;
  const Field *field;
  size_t younger; // a local whose record was made since, and so is not the source; or NO_INDEX
} AvailableValue;

static bool operands_equal(Operand a, Operand b) {
  return a.local == b.local && (a.local != NO_INDEX || a.constant == b.constant);
}

// A constant takes the type of its use.
static Operand original_of(const GArray *known, Operand operand) {
  FOR_EACH_VALUE (const AvailableValue, value, known)
    if (!value->field && value->local == operand.local)
      return value->source.local == NO_INDEX
                 ? operand_constant(operand.type, value->source.constant)
                 : value->source;
  return operand;
}

// Replaces the operands of a copy or a load by what they are copies of, and a repeated load by a
// copy. An equation never has an address as its source, so neither has a load that repeats it.
static void rewrite_definition(const Function *function, const GArray *known,
                               Statement *statement) {
  statement->left = original_of(known, statement->left);
  FOR_EACH_VALUE (const AvailableValue, value, known)
    if (statement->kind == STATEMENT_LOAD && value->field == statement->field &&
        operands_equal(value->source, statement->left)) {
      statement->kind = STATEMENT_COPY;
      statement->left = operand_local(function, value->local);
      statement->field = NULL;
    }
}

// Whether loading the field again could now give another value, or fault.
static bool disturbs(const Statement *statement, const AvailableValue *value) {
  if (statement->kind == STATEMENT_STORE)
    return statement->left.type.kind == TYPE_ADDRESS ||
           (statement->field == value->field &&
            (value->younger == NO_INDEX || statement->left.local != value->younger));
  return statement->kind == STATEMENT_FREE || statement->kind == STATEMENT_CALL ||
         statement->kind == STATEMENT_STRING || statement->kind == STATEMENT_PRIMITIVE;
}

static bool assigns(const Statement *statement, size_t local) {
  return local != NO_INDEX && (statement->target == local || statement->caught == local);
}

static bool survives(const AvailableValue *value, const Statement *statement) {
  return !assigns(statement, value->local) && !assigns(statement, value->source.local) &&
         !(value->field && disturbs(statement, value));
}

static bool gives_equation(const Function *function, const Statement *statement) {
  const Operand source = statement->left;
  if (source.local == statement->target)
    return false;
  if (statement->kind == STATEMENT_LOAD)
    return source.type.kind == TYPE_REFERENCE && !operand_exists(statement->index);
  // A branch may test for the constant VALUE_UNSET, but not for a local that holds it.
  if (statement->kind != STATEMENT_COPY || operand_is_constant(source, VALUE_UNSET) ||
      !type_alike(source.type, function->locals[statement->target].type))
    return false;
  // A field's local is always live, so reading another in its place would only keep that alive too.
  // The client's plain values cost nothing to keep.
  return !function->locals[statement->target].object || source.local == NO_INDEX ||
         function->locals[source.local].object ||
         (source.local <= function->parameter_count && !type_is_pointer(source.type));
}

// A copy that nothing reads is left out, to keep the list short. A load is not: a later one may
// bring its target back to life.
static void transfer(const Function *function, const Liveness *liveness, size_t index,
                     const GArray *before, GArray *after) {
  Statement statement = function->statements[index];
  rewrite_definition(function, before, &statement);
  g_array_set_size(after, 0);
  FOR_EACH_VALUE (const AvailableValue, value, before)
    if ((is_idle(&statement) || survives(value, &statement)) &&
        (value->field || is_live(function, liveness, index, value->local)))
      g_array_append_vals(after, value, 1);
  FOR_EACH_VALUE (AvailableValue, value, after)
    if (statement.kind == STATEMENT_NEW && value->field)
      value->younger = statement.target;
    else if (assigns(&statement, value->younger))
      value->younger = NO_INDEX;
  const AvailableValue added = {statement.target, statement.left, statement.field, NO_INDEX};
  if (gives_equation(function, &statement))
    g_array_append_val(after, added);
}

static const AvailableValue *find_equation(const GArray *known, const AvailableValue *wanted) {
  FOR_EACH_VALUE (const AvailableValue, value, known)
    if (value->local == wanted->local && value->field == wanted->field &&
        operands_equal(value->source, wanted->source))
      return value;
  return NULL;
}

// Keeps in *known what also holds on a further path. Returns whether that changed it.
static bool meet(GArray **known, GArray *path) {
  if (!*known) {
    *known = g_array_copy(path);
    return true;
  }
  bool has_changed = false;
  for (guint i = (*known)->len; i-- > 0;) {
    AvailableValue *value = &g_array_index(*known, AvailableValue, i);
    const AvailableValue *other = find_equation(path, value);
    has_changed |= !other || (value->younger != NO_INDEX && value->younger != other->younger);
    if (!other)
      g_array_remove_index(*known, i);
    else if (value->younger != other->younger)
      value->younger = NO_INDEX;
  }
  return has_changed;
}

// Only ints have an order in which constants cannot fault.
static void fold_branch(Statement *branch) {
  const Operand left = branch->left, right = branch->right;
  const bool orders = branch->op != OPERATOR_EQUAL && branch->op != OPERATOR_NOT_EQUAL;
  int64_t holds = 0;
  if (left.local == NO_INDEX && right.local == NO_INDEX && left.constant != VALUE_UNSET &&
      right.constant != VALUE_UNSET && (!orders || left.type.kind == TYPE_INT) &&
      operator_apply(branch->op, left.type, left.constant, right.constant, &holds) == FAULT_NONE)
    skip_to(branch, holds ? branch->next : branch->otherwise);
}

static void propagate(Function *function) {
  g_autoptr(Liveness) liveness = liveness_new(function);
  g_autofree GArray **known = g_new0(GArray *, function->statement_count);
  g_autoptr(GArray) after = g_array_new(false, false, sizeof(AvailableValue));
  known[0] = g_array_copy(after);
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < function->statement_count; i++) {
      g_assert(known[i]); // in depth-first order, some predecessor has come before
      transfer(function, liveness, i, known[i], after);
      size_t successors[STATEMENT_MAX_SUCCESSORS];
      for (size_t j = statement_successors(&function->statements[i], successors); j-- > 0;)
        changed |= meet(&known[successors[j]], after);
    }
  }
  for (size_t i = 0; i < function->statement_count; i++) {
    Statement *statement = &function->statements[i];
    rewrite_definition(function, known[i], statement);
    for (size_t j = 1; j < statement_operand_count(statement); j++)
      *statement_operand(statement, j) = original_of(known[i], *statement_operand(statement, j));
    g_array_unref(known[i]);
    if (statement->kind == STATEMENT_BRANCH)
      fold_branch(statement);
  }
  function_reorder(function);
}

// ---- Dead assignments

static bool is_pure(const Statement *statement) {
  if (statement->kind != STATEMENT_ARITHMETIC)
    return statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_TEXT;
  return statement->left.type.kind == TYPE_INT && statement->left.type.bits == 0 &&
         (!statement_divides(statement) ||
          (statement->right.local == NO_INDEX && statement->right.constant != 0));
}

static void remove_dead_assignments(Function *function) {
  for (bool changed = true; changed;) {
    changed = false;
    g_autoptr(Liveness) liveness = liveness_new(function);
    FOR_EACH_STATEMENT (Statement, statement, function)
      if (is_idle(statement) || (is_pure(statement) && !is_live(function, liveness, statement->next,
                                                                statement->target))) {
        skip_to(statement, statement->next);
        changed = true;
      }
  }
  function_reorder(function);
}

// ---- Coalescing

// `t = ...; x = t` becomes `x = ...` if nothing else needs t. The copy is bypassed, not changed,
// since other paths may lead to it. A conversion takes its meaning from the type of its target.
static void coalesce(Function *function) {
  g_autoptr(Liveness) liveness = liveness_new(function);
  FOR_EACH_STATEMENT (Statement, statement, function) {
    const size_t temporary = statement->target;
    const Statement *copy = temporary == NO_INDEX ? NULL : &function->statements[statement->next];
    if (copy && copy->kind == STATEMENT_COPY && copy != statement &&
        copy->left.local == temporary && !is_idle(copy) &&
        type_alike(copy->left.type, function->locals[copy->target].type) &&
        !is_live(function, liveness, copy->next, temporary)) {
      statement->target = copy->target;
      statement->next = copy->next;
    }
  }
  function_reorder(function);
}

// The second round finds what folded branches and removed copies have laid open.
void function_simplify(Function *function) {
  function_reorder(function);
  for (int round = 0; round < 2; round++) {
    coalesce(function);
    propagate(function);
    remove_dead_assignments(function);
  }
}

void simplify_entries(G_GNUC_UNUSED Program *program, SubtypeClaim *claim) {
  g_autoptr(GPtrArray) entries = claim_entry_functions(claim);
  FOR_EACH (Function, entry, entries)
    function_simplify(entry);
}
