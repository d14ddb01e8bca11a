// Builds, rewrites and prints symbolic values.
#include "smt/integer/quantity.h"

#include <inttypes.h>

enum { SIZE_CEILING = 1 << 20 };

struct Quantities {
  GHashTable *all;
};

static guint hash_quantity(gconstpointer key) {
  const Quantity *quantity = key;
  uint64_t hash = (uint64_t)quantity->value * 31 + quantity->group * 977 +
                  (uint64_t)quantity->kind * 13 + quantity->op;
  for (size_t i = 0; i < QUANTITY_MAX_PARTS; i++)
    hash = (hash + (uintptr_t)quantity->parts[i]) * 0x9e3779b97f4a7c15U;
  return (guint)(hash >> 32);
}

static gboolean same_quantity(gconstpointer left, gconstpointer right) {
  const Quantity *a = left, *b = right;
  return a->kind == b->kind && a->type == b->type && a->op == b->op && a->value == b->value &&
         a->group == b->group && a->parts[0] == b->parts[0] && a->parts[1] == b->parts[1] &&
         a->parts[2] == b->parts[2];
}

Quantities *quantities_new(void) {
  Quantities *pool = g_new(Quantities, 1);
  pool->all = g_hash_table_new_full(hash_quantity, same_quantity, g_free, NULL);
  return pool;
}

void quantities_free(Quantities *pool) {
  if (pool)
    g_hash_table_unref(pool->all);
  g_free(pool);
}

static bool is_constant(const Quantity *quantity) {
  return quantity->kind == QUANTITY_CONSTANT;
}

static bool is_linear_step(const Quantity *quantity) {
  if (quantity->kind != QUANTITY_OPERATION)
    return true;
  if (quantity->op == OPERATOR_MULTIPLY)
    return is_constant(quantity->parts[0]) || is_constant(quantity->parts[1]);
  return (quantity->op != OPERATOR_DIVIDE && quantity->op != OPERATOR_REMAINDER) ||
         is_constant(quantity->parts[1]);
}

static const Quantity *intern(Quantities *pool, Quantity key) {
  Quantity *quantity = g_hash_table_lookup(pool->all, &key);
  if (quantity)
    return quantity;
  key.last_group = key.group;
  key.size = 1;
  key.is_linear = is_linear_step(&key);
  for (size_t i = 0; i < QUANTITY_MAX_PARTS && key.parts[i]; i++) {
    key.last_group = MAX(key.last_group, key.parts[i]->last_group);
    key.size = MIN(key.size + key.parts[i]->size, SIZE_CEILING);
    key.is_linear &= key.parts[i]->is_linear;
  }
  quantity = g_new(Quantity, 1);
  *quantity = key;
  g_hash_table_add(pool->all, quantity);
  return quantity;
}

const Quantity *quantity_constant(Quantities *pool, TypeKind type, int64_t value) {
  return intern(pool, (Quantity){.kind = QUANTITY_CONSTANT, .type = type, .value = value});
}

const Quantity *quantity_truth(Quantities *pool, bool value) {
  return quantity_constant(pool, TYPE_BOOL, value);
}

const Quantity *quantity_variable(Quantities *pool, TypeKind type, size_t group, size_t index) {
  return intern(
      pool,
      (Quantity){.kind = QUANTITY_VARIABLE, .type = type, .group = group, .value = (int64_t)index});
}

const Quantity *quantity_apply(Quantities *pool, Operator op, const Quantity *a,
                               const Quantity *b) {
  TypeKind type = operator_compares(op) ? TYPE_BOOL : TYPE_INT;
  int64_t result = 0;
  if (is_constant(a) && is_constant(b) && integer_apply(op, a->value, b->value, &result))
    return quantity_constant(pool, type, result);
  if (a == b && operator_compares(op) && integer_apply(op, 0, 0, &result))
    return quantity_truth(pool, result);
  if (a->type == TYPE_BOOL && (is_constant(a) || is_constant(b))) {
    const Quantity *known = is_constant(a) ? a : b, *other = is_constant(a) ? b : a;
    return (known->value != 0) == (op == OPERATOR_EQUAL) ? other : quantity_not(pool, other);
  }
  if ((op == OPERATOR_ADD || op == OPERATOR_SUBTRACT) && quantity_is(b, 0))
    return a;
  if ((op == OPERATOR_ADD && quantity_is(a, 0)) || (op == OPERATOR_MULTIPLY && quantity_is(a, 1)))
    return b;
  return intern(pool,
                (Quantity){.kind = QUANTITY_OPERATION, .type = type, .op = op, .parts = {a, b}});
}

const Quantity *quantity_equal(Quantities *pool, const Quantity *a, const Quantity *b) {
  return quantity_apply(pool, OPERATOR_EQUAL, a, b);
}

const Quantity *quantity_not(Quantities *pool, const Quantity *a) {
  g_assert(a->type == TYPE_BOOL);
  static const Operator opposite[] = {
      [OPERATOR_EQUAL] = OPERATOR_NOT_EQUAL,    [OPERATOR_NOT_EQUAL] = OPERATOR_EQUAL,
      [OPERATOR_LESS] = OPERATOR_GREATER_EQUAL, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS,
      [OPERATOR_GREATER] = OPERATOR_LESS_EQUAL, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER,
  };
  if (is_constant(a))
    return quantity_truth(pool, !a->value);
  if (a->kind == QUANTITY_NOT)
    return a->parts[0];
  if (a->kind == QUANTITY_OPERATION)
    return quantity_apply(pool, opposite[a->op], a->parts[0], a->parts[1]);
  return intern(pool, (Quantity){.kind = QUANTITY_NOT, .type = TYPE_BOOL, .parts = {a}});
}

// `decisive` is the value that settles the connective: false for "and", true for "or".
static const Quantity *connect(Quantities *pool, QuantityKind kind, bool decisive,
                               const Quantity *a, const Quantity *b) {
  g_assert(a->type == TYPE_BOOL && b->type == TYPE_BOOL);
  if (quantity_is(a, decisive) || quantity_is(b, !decisive) || a == b)
    return a;
  if (is_constant(a) || is_constant(b))
    return b;
  if (a == quantity_not(pool, b))
    return quantity_truth(pool, decisive);
  return intern(pool, (Quantity){.kind = kind, .type = TYPE_BOOL, .parts = {a, b}});
}

const Quantity *quantity_and(Quantities *pool, const Quantity *a, const Quantity *b) {
  return connect(pool, QUANTITY_AND, false, a, b);
}

const Quantity *quantity_or(Quantities *pool, const Quantity *a, const Quantity *b) {
  return connect(pool, QUANTITY_OR, true, a, b);
}

const Quantity *quantity_implies(Quantities *pool, const Quantity *a, const Quantity *b) {
  return quantity_or(pool, quantity_not(pool, a), b);
}

const Quantity *quantity_choose(Quantities *pool, const Quantity *test, const Quantity *a,
                                const Quantity *b) {
  g_assert(test->type == TYPE_BOOL);
  if (is_constant(test) || a == b)
    return quantity_is(test, false) ? b : a;
  if (a->type == TYPE_BOOL && is_constant(a))
    return a->value ? quantity_or(pool, test, b) : quantity_and(pool, quantity_not(pool, test), b);
  if (a->type == TYPE_BOOL && is_constant(b))
    return b->value ? quantity_implies(pool, test, a) : quantity_and(pool, test, a);
  return intern(pool, (Quantity){.kind = QUANTITY_CHOICE, .type = a->type, .parts = {test, a, b}});
}

// Substitution

static const Quantity *rebuild(Quantities *pool, const Quantity *model,
                               const Quantity *const *parts) {
  switch (model->kind) {
  case QUANTITY_OPERATION:
    return quantity_apply(pool, model->op, parts[0], parts[1]);
  case QUANTITY_NOT:
    return quantity_not(pool, parts[0]);
  case QUANTITY_AND:
    return quantity_and(pool, parts[0], parts[1]);
  case QUANTITY_OR:
    return quantity_or(pool, parts[0], parts[1]);
  default:
    return quantity_choose(pool, parts[0], parts[1], parts[2]);
  }
}

static const Quantity *substitute(Quantities *pool, const Quantity *quantity,
                                  const GPtrArray *const *values, GHashTable *done) {
  if (!quantity || is_constant(quantity))
    return quantity;
  if (quantity->kind == QUANTITY_VARIABLE)
    return values[quantity->group]->pdata[quantity->value];
  const Quantity *result = g_hash_table_lookup(done, quantity);
  if (result)
    return result;
  const Quantity *parts[QUANTITY_MAX_PARTS];
  for (size_t i = 0; i < QUANTITY_MAX_PARTS; i++)
    parts[i] = substitute(pool, quantity->parts[i], values, done);
  result = rebuild(pool, quantity, parts);
  g_hash_table_insert(done, (gpointer)quantity, (gpointer)result);
  return result;
}

const Quantity *quantity_substitute(Quantities *pool, const Quantity *quantity,
                                    const GPtrArray *const *values) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  return substitute(pool, quantity, values, done);
}

// Printing

typedef enum QuantityPrecedence {
  PRECEDENCE_CHOICE,
  PRECEDENCE_OR,
  PRECEDENCE_AND,
  PRECEDENCE_COMPARISON,
  PRECEDENCE_SUM,
  PRECEDENCE_PRODUCT,
  PRECEDENCE_UNARY,
} QuantityPrecedence;

static QuantityPrecedence precedence(const Quantity *quantity) {
  if (quantity->kind == QUANTITY_OPERATION && operator_compares(quantity->op))
    return PRECEDENCE_COMPARISON;
  if (quantity->kind == QUANTITY_OPERATION)
    return quantity->op <= OPERATOR_SUBTRACT ? PRECEDENCE_SUM : PRECEDENCE_PRODUCT;
  if (quantity->kind == QUANTITY_AND || quantity->kind == QUANTITY_OR)
    return quantity->kind == QUANTITY_AND ? PRECEDENCE_AND : PRECEDENCE_OR;
  return quantity->kind == QUANTITY_CHOICE ? PRECEDENCE_CHOICE : PRECEDENCE_UNARY;
}

typedef struct QuantityPrinter {
  const GPtrArray *const *names;
  GString *out;
  bool failed;
} QuantityPrinter;

static void print(QuantityPrinter *printer, const char *before, const Quantity *quantity,
                  QuantityPrecedence least);

static void print_infix(QuantityPrinter *printer, const Quantity *quantity, const char *symbol) {
  QuantityPrecedence own = precedence(quantity);
  print(printer, "", quantity->parts[0], own + (own == PRECEDENCE_COMPARISON));
  g_string_append_printf(printer->out, " %s", symbol);
  print(printer, " ", quantity->parts[1], own + (own >= PRECEDENCE_COMPARISON));
}

static void print_leaf(QuantityPrinter *printer, const Quantity *leaf) {
  const char *text = leaf->type == TYPE_DATA ? "null" : leaf->value ? "true" : "false";
  if (leaf->kind == QUANTITY_VARIABLE)
    text = printer->names[leaf->group]->pdata[leaf->value];
  printer->failed |= !text;
  if (is_constant(leaf) && leaf->type == TYPE_INT)
    g_string_append_printf(printer->out, "%" PRId64, leaf->value);
  else if (text)
    g_string_append(printer->out, text);
}

static void print(QuantityPrinter *printer, const char *before, const Quantity *quantity,
                  QuantityPrecedence least) {
  bool enclosed = precedence(quantity) < least;
  g_string_append_printf(printer->out, "%s%s", before, enclosed ? "(" : "");
  if (!quantity->parts[0]) {
    print_leaf(printer, quantity);
  } else if (quantity->kind == QUANTITY_NOT) {
    print(printer, "!", quantity->parts[0], PRECEDENCE_UNARY);
  } else if (quantity->kind == QUANTITY_CHOICE) {
    print(printer, "", quantity->parts[0], PRECEDENCE_OR);
    print(printer, " ? ", quantity->parts[1], PRECEDENCE_OR);
    print(printer, " : ", quantity->parts[2], PRECEDENCE_CHOICE);
  } else if (quantity->kind == QUANTITY_OPERATION) {
    print_infix(printer, quantity, operator_symbol(quantity->op));
  } else {
    print_infix(printer, quantity, quantity->kind == QUANTITY_AND ? "&&" : "||");
  }
  g_string_append(printer->out, enclosed ? ")" : "");
}

char *quantity_text(const Quantity *quantity, const GPtrArray *const *names) {
  QuantityPrinter printer = {.names = names, .out = g_string_new(NULL)};
  print(&printer, "", quantity, PRECEDENCE_CHOICE);
  return g_string_free(printer.out, printer.failed);
}
