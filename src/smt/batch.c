// Evaluates terms for many values of their constants at once.
#include "smt/batch.h"

typedef struct BatchGate {
  SmtOperator kind;
  size_t operands[3];
} BatchGate;

struct Batch {
  const Z3 *z3;
  GArray *gates;       // BatchGate, each after its operands
  GArray *values;      // BatchValues, by gate
  GHashTable *gate_of; // Term -> index
};

Batch *batch_new(const Z3 *z3) {
  Batch *batch = g_new(Batch, 1);
  *batch = (Batch){z3, g_array_new(false, false, sizeof(BatchGate)),
                   g_array_new(false, true, sizeof(BatchValues)), g_hash_table_new(NULL, NULL)};
  return batch;
}

void batch_free(Batch *batch) {
  if (!batch)
    return;
  g_array_unref(batch->gates);
  g_array_unref(batch->values);
  g_hash_table_unref(batch->gate_of);
  g_free(batch);
}

size_t batch_size(const Batch *batch) {
  return batch->gates->len;
}

BatchValues *batch_values(Batch *batch) {
  return (BatchValues *)batch->values->data;
}

static size_t append(Batch *batch, BatchGate gate, int64_t value) {
  g_array_append_val(batch->gates, gate);
  BatchValues lanes;
  for (size_t i = 0; i < BATCH_LANES; i++)
    lanes.lane[i] = (int32_t)value;
  g_array_append_val(batch->values, lanes);
  return batch->gates->len - 1;
}

static size_t gate_of(const Batch *batch, Term term) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(batch->gate_of, term));
}

// The operands have their gates. An "and" or "or" of many becomes a chain.
static size_t add_gate(Batch *batch, Term term) {
  const Z3 *z3 = batch->z3;
  BatchGate gate = {.kind = smt_operator_of(z3, term)};
  if (gate.kind != SMT_AND && gate.kind != SMT_OR) {
    for (unsigned i = 0; smt_operand(z3, term, i); i++)
      gate.operands[i] = gate_of(batch, smt_operand(z3, term, i));
    int64_t value = 0;
    return append(batch, gate, smt_is_literal(z3, term, &value) ? value : 0);
  }
  gate.operands[0] = gate_of(batch, smt_operand(z3, term, 0));
  for (unsigned i = 1; smt_operand(z3, term, i); i++) {
    gate.operands[1] = gate_of(batch, smt_operand(z3, term, i));
    gate.operands[0] = append(batch, gate, 0);
  }
  return gate.operands[0];
}

// With a stack of its own, since terms can be very deep.
size_t batch_add(Batch *batch, Term term) {
  const Z3 *z3 = batch->z3;
  g_autoptr(GPtrArray) stack = g_ptr_array_new();
  g_ptr_array_add(stack, term);
  while (stack->len > 0) {
    size_t height = stack->len;
    Term top = stack->pdata[height - 1];
    for (unsigned i = 0; smt_operand(z3, top, i); i++)
      if (!g_hash_table_contains(batch->gate_of, smt_operand(z3, top, i)))
        g_ptr_array_add(stack, smt_operand(z3, top, i));
    if (stack->len > height)
      continue;
    if (!g_hash_table_contains(batch->gate_of, top))
      g_hash_table_insert(batch->gate_of, top, GSIZE_TO_POINTER(add_gate(batch, top)));
    g_ptr_array_set_size(stack, height - 1);
  }
  return gate_of(batch, term);
}

// smt_operate uses only quotients of a dividend that is not negative by a divisor that is not 0.
static int32_t divide(SmtOperator kind, int32_t a, int32_t b) {
  if (a < 0 || b == 0)
    return 0;
  return kind == SMT_DIV ? a / b : a % b;
}

// A loop of fixed length over arrays that do not overlap, which compilers turn into vector code.
#define EACH_LANE(value)                                                                           \
  for (size_t i = 0; i < BATCH_LANES; i++)                                                         \
    out[i] = (int32_t)(value);                                                                     \
  return

static void apply(SmtOperator kind, int32_t *restrict out, const int32_t *restrict a,
                  const int32_t *restrict b, const int32_t *restrict c) {
  switch (kind) {
  case SMT_NOT:
    EACH_LANE(a[i] ^ 1);
  case SMT_AND:
    EACH_LANE(a[i] & b[i]);
  case SMT_OR:
    EACH_LANE(a[i] | b[i]);
  case SMT_IF:
    EACH_LANE((-a[i] & b[i]) | ((a[i] - 1) & c[i]));
  case SMT_EQUAL:
    EACH_LANE(a[i] == b[i]);
  case SMT_LESS:
    EACH_LANE(a[i] < b[i]);
  case SMT_ADD:
    EACH_LANE((uint32_t)a[i] + (uint32_t)b[i]);
  case SMT_SUBTRACT:
    EACH_LANE((uint32_t)a[i] - (uint32_t)b[i]);
  case SMT_MULTIPLY:
    EACH_LANE((uint32_t)a[i] * (uint32_t)b[i]);
  case SMT_DIV:
  case SMT_MOD:
    EACH_LANE(divide(kind, a[i], b[i]));
  default: // an input or a literal
    return;
  }
}

void batch_evaluate(Batch *batch) {
  BatchValues *values = batch_values(batch);
  for (size_t i = 0; i < batch->gates->len; i++) {
    const BatchGate *gate = &g_array_index(batch->gates, BatchGate, i);
    apply(gate->kind, values[i].lane, values[gate->operands[0]].lane,
          values[gate->operands[1]].lane, values[gate->operands[2]].lane);
  }
}
