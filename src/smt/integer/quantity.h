// Symbolic values: expressions over ints, bools and data, with constants folded.
//
// Quantities are hash-consed and belong to their pool, so == compares them. A reference or an
// exception is always a constant. Data is modelled by the integers, with 0 for null: data is only
// compared, and any finite part of a total order embeds in the integers.
#pragma once

#include "ir/program.h"

typedef enum QuantityKind {
  QUANTITY_CONSTANT,
  QUANTITY_VARIABLE,
  QUANTITY_OPERATION, // parts[0] op parts[1]
  QUANTITY_NOT,
  QUANTITY_AND,
  QUANTITY_OR,
  QUANTITY_CHOICE, // parts[0] ? parts[1] : parts[2]
} QuantityKind;

enum { QUANTITY_MAX_PARTS = 3 };

typedef struct Quantity {
  QuantityKind kind;
  TypeKind type;
  Operator op;
  int64_t value; // of a constant; a variable's index in its group
  size_t group;  // of a variable
  const struct Quantity *parts[QUANTITY_MAX_PARTS];

  size_t last_group; // the greatest among its variables
  size_t size;       // as a tree, up to a ceiling
  bool is_linear;
} Quantity;

typedef struct Quantities Quantities;

Quantities *quantities_new(void);
void quantities_free(Quantities *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quantities, quantities_free)

const Quantity *quantity_constant(Quantities *pool, TypeKind type, int64_t value);
const Quantity *quantity_truth(Quantities *pool, bool value);
const Quantity *quantity_variable(Quantities *pool, TypeKind type, size_t group, size_t index);
const Quantity *quantity_apply(Quantities *pool, Operator op, const Quantity *a, const Quantity *b);
const Quantity *quantity_equal(Quantities *pool, const Quantity *a, const Quantity *b);
const Quantity *quantity_not(Quantities *pool, const Quantity *a);
const Quantity *quantity_and(Quantities *pool, const Quantity *a, const Quantity *b);
const Quantity *quantity_or(Quantities *pool, const Quantity *a, const Quantity *b);
const Quantity *quantity_implies(Quantities *pool, const Quantity *a, const Quantity *b);
const Quantity *quantity_choose(Quantities *pool, const Quantity *test, const Quantity *a,
                                const Quantity *b);

static inline bool quantity_is(const Quantity *quantity, int64_t value) {
  return quantity->kind == QUANTITY_CONSTANT && quantity->value == value;
}

// Replaces variable i of group g by values[g]->pdata[i], for every group that occurs.
const Quantity *quantity_substitute(Quantities *pool, const Quantity *quantity,
                                    const GPtrArray *const *values);

// The quantity in the syntax of classes, with names[g]->pdata[i] for the variables. NULL if one of
// those names is. The caller frees it.
char *quantity_text(const Quantity *quantity, const GPtrArray *const *names);
