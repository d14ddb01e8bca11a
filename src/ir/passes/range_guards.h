// Guards that stop a run unless a value fits an int type. For widths.c.
#pragma once

#include "ir/passes/rewrite.h"

static inline void forget_width(Type *type) {
  if (type->kind == TYPE_INT)
    *type = (Type){.kind = TYPE_INT};
}

static inline Operand without_width(Operand operand) {
  forget_width(&operand.type);
  return operand;
}

// Each goes before the rewriter's statement: a sum, difference or product, or a conversion. The
// conversion of a negative int to an unsigned type needs a guard of its own.
void guard_result_range(Rewriter *rewriter, const Statement *statement);
void guard_converted_range(Rewriter *rewriter, const Statement *statement, Type to);

// The provers do not know that an int lies within its type.
void state_bound(Builder *builder, Operand value, Operator op, int64_t bound);
