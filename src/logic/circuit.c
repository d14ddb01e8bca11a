// Builds circuits. Constants are folded, conjunctions are flattened and sorted, and a gate that
// exists already is used again.
#include "logic/circuit.h"

#include "logic/arena.h"

// An operand as a number that sorts well. From the top bit down: kind (2 bits), index (28), plane
// (1), complemented (1).
typedef uint32_t CircuitTerm;

// What only the builder needs to know of a gate.
typedef struct GateDraft {
  const CircuitTerm *terms; // its operands, ac included
  uint32_t count;
  uint32_t cost; // a rough measure of the work behind it
  uint32_t hash;
  uint32_t visits[2]; // by direction: the last search of circuit_find_causes to come by
} GateDraft;

typedef struct CircuitBuilder {
  Arena arena;
  GArray *drafts;     // by gate
  CircuitTerm *stack; // the operands of the conjunctions that are being built
  size_t height;
  size_t capacity;
  uint32_t *table; // open addressing: a gate's index plus 1, or 0
  size_t table_size;
  size_t *predicate_at[2]; // by position: the unary and nullary predicates, and the binary ones
  uint32_t search;
} CircuitBuilder;

// A longer conjunction stays a gate of its own, so that those who use it share its value.
enum { LONGEST_FLATTENED = 6 };

static CircuitTerm term_of(CircuitOperandKind kind, size_t index, Plane plane) {
  g_assert(index < 1U << 28);
  return (CircuitTerm)kind << 30 | (CircuitTerm)index << 2 | (CircuitTerm)plane << 1;
}

static CircuitOperand decode(CircuitTerm term) {
  return (CircuitOperand){term << 2 >> 4, term & 1 ? FULL_LANE : 0, term >> 1 & 1, term >> 30};
}

static const Gate *gate_at(const Circuit *circuit, size_t index) {
  return &g_array_index(circuit->gates, Gate, index);
}

static GateDraft *draft_at(const Circuit *circuit, size_t index) {
  return &g_array_index(circuit->builder->drafts, GateDraft, index);
}

static void push(CircuitBuilder *builder, CircuitTerm term) {
  if (builder->height == builder->capacity) {
    builder->capacity *= 2;
    builder->stack = g_renew(CircuitTerm, builder->stack, builder->capacity);
  }
  builder->stack[builder->height++] = term;
}

static void push_gate(CircuitBuilder *builder, Wire wire) {
  push(builder, term_of(OPERAND_GATE, wire / 2, PLANE_MUST) | wire % 2);
}

static uint32_t hash_gate(const Gate *gate, const CircuitTerm *terms, size_t count) {
  uint64_t hash = hash_step(gate->operation, (uint64_t)gate->second << 32 | gate->parameter << 4);
  for (size_t i = 0; i < count; i++)
    hash = hash_step(hash, terms[i]);
  return (uint32_t)hash;
}

// The table slot that holds such a gate, or the free slot where it belongs.
static uint32_t *find_slot(const Circuit *circuit, const Gate *wanted, const GateDraft *operands) {
  const CircuitBuilder *builder = circuit->builder;
  for (size_t probe = operands->hash;; probe++) {
    uint32_t *slot = &builder->table[probe & (builder->table_size - 1)];
    if (*slot == 0)
      return slot;
    const Gate *gate = gate_at(circuit, *slot - 1);
    const GateDraft *draft = draft_at(circuit, *slot - 1);
    if (draft->hash == operands->hash && gate->operation == wanted->operation &&
        gate->parameter == wanted->parameter && gate->second == wanted->second &&
        draft->count == operands->count &&
        memcmp(draft->terms, operands->terms, draft->count * sizeof(CircuitTerm)) == 0)
      return slot;
  }
}

static void grow_table(Circuit *circuit) {
  CircuitBuilder *builder = circuit->builder;
  g_free(builder->table);
  builder->table_size = MAX(1024, 4 * builder->table_size);
  builder->table = g_new0(uint32_t, builder->table_size);
  for (size_t i = 0; i < circuit->gates->len; i++)
    *find_slot(circuit, gate_at(circuit, i), draft_at(circuit, i)) = i + 1;
}

static void depend_on(const Circuit *circuit, Gate *gate, GateDraft *draft, size_t input,
                      uint32_t times) {
  gate->level = MAX(gate->level, gate_at(circuit, input)->level);
  draft->cost = MIN(draft->cost + times * draft_at(circuit, input)->cost, 1U << 20);
}

static void append_operands(Circuit *circuit, Gate *gate, GateDraft *draft) {
  CircuitOperand *operands = g_newa(CircuitOperand, draft->count + 1);
  size_t count = 0;
  gate->first = circuit->operands->len;
  const CircuitTerm *term = draft->terms;
  for (CircuitOperandKind kind = 0; kind < OPERAND_KINDS; kind++) {
    for (; term < draft->terms + draft->count && decode(*term).kind == kind; term++) {
      CircuitOperand operand = decode(*term);
      if (kind == OPERAND_GATE)
        depend_on(circuit, gate, draft, operand.index, 1);
      if (kind < OPERAND_MATRIX && !operand.flip &&
          operand.index == circuit->layout->slots[PREDICATE_AC].position)
        gate->ranges[kind] = MAX(gate->ranges[kind], RANGE_EXISTS - operand.plane);
      else
        operands[count++] = operand;
    }
    gate->ends[kind] = gate->first + count;
  }
  g_array_append_vals(circuit->operands, operands, count);
}

static void append_gate(Circuit *circuit, Gate gate, GateDraft draft) {
  draft.terms =
      arena_copy(&circuit->builder->arena, draft.terms, draft.count * sizeof(CircuitTerm));
  draft.cost = gate.operation == GATE_CLOSURE ? 8 : gate.operation == GATE_COMPOSE ? 4 : 1;
  append_operands(circuit, &gate, &draft);
  if (gate.operation == GATE_COMPOSE || gate.operation == GATE_LOOP)
    depend_on(circuit, &gate, &draft, gate.second, gate.operation == GATE_LOOP ? 4 : 1);
  circuit->levels = MAX(circuit->levels, gate.level + 1);
  if (gate.operation == GATE_LOOP) {
    gate.level = gate.parameter - 1;
    circuit->levels = MAX(circuit->levels, gate.parameter + 1);
  }
  g_array_append_val(circuit->gates, gate);
  g_array_append_val(circuit->builder->drafts, draft);
}

// The gate with this operation over the stack from `begun` up, which is popped.
static Wire intern(Circuit *circuit, Gate gate, size_t begun) {
  CircuitBuilder *builder = circuit->builder;
  if (2 * (size_t)circuit->gates->len >= builder->table_size)
    grow_table(circuit);
  GateDraft draft = {.terms = builder->stack + begun, .count = builder->height - begun};
  draft.hash = hash_gate(&gate, draft.terms, draft.count);
  uint32_t *slot = find_slot(circuit, &gate, &draft);
  if (*slot == 0) {
    append_gate(circuit, gate, draft);
    *slot = circuit->gates->len;
  }
  builder->height = begun;
  return 2 * (*slot - 1);
}

Circuit *circuit_new(const Layout *layout) {
  CircuitBuilder *builder = g_new0(CircuitBuilder, 1);
  builder->capacity = 64;
  builder->stack = g_new(CircuitTerm, builder->capacity);
  builder->drafts = g_array_sized_new(false, false, sizeof(GateDraft), 256);
  builder->predicate_at[0] = g_new(size_t, layout->single_rows);
  builder->predicate_at[1] = g_new(size_t, layout->binary_count);
  for (size_t p = 0; p < vocabulary_count(layout->vocabulary); p++)
    if (layout->slots[p].arity <= 2)
      builder->predicate_at[layout->slots[p].arity == 2][layout->slots[p].position] = p;

  Circuit *circuit = g_new(Circuit, 1);
  *circuit = (Circuit){
      .layout = layout,
      .gates = g_array_sized_new(false, false, sizeof(Gate), 256),
      .operands = g_array_sized_new(false, false, sizeof(CircuitOperand), 1024),
      .atoms = g_array_new(false, false, sizeof(int)),
      .builder = builder,
  };
  intern(circuit, (Gate){.operation = GATE_AND}, 0);
  circuit->empty = circuit_output(circuit, WIRE_FALSE);
  return circuit;
}

void circuit_free(Circuit *circuit) {
  CircuitBuilder *builder = circuit->builder;
  g_free(builder->stack);
  g_free(builder->table);
  g_free(builder->predicate_at[0]);
  g_free(builder->predicate_at[1]);
  g_array_unref(builder->drafts);
  arena_clear(&builder->arena);
  g_free(builder);
  g_array_unref(circuit->gates);
  g_array_unref(circuit->operands);
  g_array_unref(circuit->atoms);
  g_free(circuit);
}

size_t circuit_begin_and(const Circuit *circuit) {
  return circuit->builder->height;
}

void circuit_add(Circuit *circuit, Wire wire) {
  const GateDraft *draft = draft_at(circuit, wire / 2);
  bool complemented = wire % 2 != 0;
  if (gate_at(circuit, wire / 2)->operation != GATE_AND ||
      (complemented ? draft->count != 1 : draft->count > LONGEST_FLATTENED)) {
    push_gate(circuit->builder, wire);
    return;
  }
  for (size_t i = 0; i < draft->count; i++)
    push(circuit->builder, draft->terms[i] ^ complemented);
}

// Cheap gates come first, in the hope that they leave nothing for the others to do.
static uint64_t sort_key(const Circuit *circuit, CircuitTerm term) {
  CircuitOperand operand = decode(term);
  return operand.kind == OPERAND_GATE
             ? (uint64_t)draft_at(circuit, operand.index)->cost << 32 | term
             : term;
}

// Sorts a conjunction and drops its repetitions. If it is a contradiction, pops it and fails.
static bool tidy(Circuit *circuit, size_t begun) {
  CircuitBuilder *builder = circuit->builder;
  CircuitTerm *stack = builder->stack;
  for (size_t i = begun + 1; i < builder->height; i++) {
    CircuitTerm moving = stack[i];
    uint64_t key = sort_key(circuit, moving);
    size_t j = i;
    for (; j > begun && sort_key(circuit, stack[j - 1]) > key; j--)
      stack[j] = stack[j - 1];
    stack[j] = moving;
  }
  const CircuitTerm never = term_of(OPERAND_GATE, 0, PLANE_MUST) | 1;
  size_t kept = begun;
  for (size_t i = begun; i < builder->height; i++) {
    if (stack[i] == never || (kept > begun && stack[i] == (stack[kept - 1] ^ 1))) {
      builder->height = begun;
      return false;
    }
    if (kept == begun || stack[i] != stack[kept - 1])
      stack[kept++] = stack[i];
  }
  builder->height = kept;
  return true;
}

Wire circuit_end_and(Circuit *circuit, size_t begun) {
  CircuitBuilder *builder = circuit->builder;
  if (!tidy(circuit, begun))
    return WIRE_FALSE;
  if (builder->height == begun + 1 && decode(builder->stack[begun]).kind == OPERAND_GATE) {
    CircuitOperand only = decode(builder->stack[--builder->height]);
    return 2 * only.index + (only.flip != 0);
  }
  return intern(circuit, (Gate){.operation = GATE_AND}, begun);
}

Wire circuit_and(Circuit *circuit, Wire a, Wire b) {
  if (a == WIRE_TRUE || b == WIRE_TRUE)
    return a == WIRE_TRUE ? b : a;
  size_t begun = circuit_begin_and(circuit);
  circuit_add(circuit, a);
  circuit_add(circuit, b);
  return circuit_end_and(circuit, begun);
}

Wire circuit_or(Circuit *circuit, Wire a, Wire b) {
  return wire_not(circuit_and(circuit, wire_not(a), wire_not(b)));
}

// Every operation turns an empty matrix into an empty one.
static Wire apply(Circuit *circuit, Gate gate, Wire input) {
  size_t begun = circuit_begin_and(circuit);
  circuit_add(circuit, input);
  return tidy(circuit, begun) ? intern(circuit, gate, begun) : WIRE_FALSE;
}

Output circuit_output(Circuit *circuit, Wire wire) {
  if (wire % 2 == 0 && gate_at(circuit, wire / 2)->operation == GATE_AND)
    return wire / 2;
  size_t begun = circuit_begin_and(circuit);
  circuit_add(circuit, wire);
  return intern(circuit, (Gate){.operation = GATE_AND}, begun) / 2;
}

static Wire input(Circuit *circuit, CircuitOperandKind kind, size_t position, Plane plane) {
  size_t begun = circuit_begin_and(circuit);
  push(circuit->builder, term_of(kind, position, plane));
  return intern(circuit, (Gate){.operation = GATE_AND}, begun);
}

static Wire select_fixed(Circuit *circuit, CircuitOperation operation, Wire relation, Place level) {
  return apply(circuit, (Gate){.operation = operation, .parameter = level, .level = level},
               relation);
}

static Wire identity(Circuit *circuit) {
  return apply(circuit, (Gate){.operation = GATE_IDENTITY}, WIRE_TRUE);
}

static Wire wide_atom(Circuit *circuit, size_t predicate, Plane plane, const Place *places) {
  size_t arity = circuit->layout->slots[predicate].arity;
  Gate gate = {.operation = GATE_TUPLE, .parameter = plane, .second = circuit->atoms->len};
  int index = (int)predicate;
  g_array_append_val(circuit->atoms, index);
  g_array_append_vals(circuit->atoms, places, arity);
  for (size_t i = 0; i < arity; i++)
    gate.level = MAX((Place)gate.level, places[i]);
  return apply(circuit, gate, WIRE_TRUE);
}

Wire circuit_atom(Circuit *circuit, size_t predicate, Plane plane, const Place *places) {
  PlaneSlot slot = circuit->layout->slots[predicate];
  if (slot.arity > 2)
    return wide_atom(circuit, predicate, plane, places);
  if (slot.arity == 2)
    return circuit_place(circuit, input(circuit, OPERAND_MATRIX, slot.position, plane), places[0],
                         places[1]);
  Place place = slot.arity == 1 ? places[0] : PLACE_COLUMN;
  Wire wire =
      input(circuit, place == PLACE_ROW ? OPERAND_ROWS : OPERAND_COLUMNS, slot.position, plane);
  return place > 0 ? select_fixed(circuit, GATE_COLUMN_AT, wire, place) : wire;
}

Wire circuit_same(Circuit *circuit, Place a, Place b) {
  if (a == b)
    return WIRE_TRUE;
  bool swap = a == PLACE_COLUMN || b == PLACE_ROW;
  return circuit_place(circuit, identity(circuit), swap ? b : a, swap ? a : b);
}

Wire circuit_place(Circuit *circuit, Wire relation, Place first, Place second) {
  if (first == second && first < 0)
    return circuit_any(circuit, circuit_and(circuit, relation, identity(circuit)),
                       first == PLACE_ROW ? PLACE_COLUMN : PLACE_ROW);
  if (first == PLACE_COLUMN || second == PLACE_ROW)
    return circuit_place(circuit, apply(circuit, (Gate){.operation = GATE_TRANSPOSE}, relation),
                         second, first);
  if (first > 0)
    relation = select_fixed(circuit, GATE_ROW_AT, relation, first);
  if (second > 0)
    relation = select_fixed(circuit, GATE_COLUMN_AT, relation, second);
  return relation;
}

Wire circuit_any(Circuit *circuit, Wire relation, Place place) {
  CircuitOperation operation = place == PLACE_COLUMN ? GATE_ANY_IN_ROW : GATE_ANY_IN_COLUMN;
  return apply(circuit, (Gate){.operation = operation}, relation);
}

Wire circuit_compose(Circuit *circuit, Wire left, Wire right) {
  if (right == WIRE_FALSE)
    return WIRE_FALSE;
  return apply(circuit, (Gate){.operation = GATE_COMPOSE, .second = circuit_output(circuit, right)},
               left);
}

Wire circuit_closure(Circuit *circuit, Wire step, Plane inner_nodes) {
  return apply(circuit, (Gate){.operation = GATE_CLOSURE, .parameter = inner_nodes}, step);
}

Wire circuit_loop(Circuit *circuit, Wire candidates, Place level, Wire body) {
  if (body == WIRE_FALSE)
    return WIRE_FALSE;
  Gate gate = {.operation = GATE_LOOP, .parameter = level, .second = circuit_output(circuit, body)};
  return apply(circuit, gate, candidates);
}

// Every operation is monotone, so only complements turn a gain into a loss.
static void find_causes(Circuit *circuit, size_t index, bool gain, uint64_t *changes) {
  CircuitBuilder *builder = circuit->builder;
  GateDraft *draft = draft_at(circuit, index);
  if (draft->visits[gain] == builder->search)
    return;
  draft->visits[gain] = builder->search;

  for (size_t i = 0; i < draft->count; i++) {
    CircuitOperand operand = decode(draft->terms[i]);
    bool gained = operand.flip ? !gain : gain;
    if (operand.kind == OPERAND_GATE) {
      find_causes(circuit, operand.index, gained, changes);
      continue;
    }
    size_t predicate = builder->predicate_at[operand.kind == OPERAND_MATRIX][operand.index];
    bits_add(changes, change_of(predicate, operand.plane, gained));
  }
  const Gate *gate = gate_at(circuit, index);
  if (gate->operation == GATE_COMPOSE || gate->operation == GATE_LOOP)
    find_causes(circuit, gate->second, gain, changes);
  else if (gate->operation == GATE_IDENTITY)
    bits_add(changes, CHANGE_NODE_COPIED);
  else if (gate->operation == GATE_CLOSURE)
    bits_add(changes, change_of(PREDICATE_AC, gate->parameter, gain));
  else if (gate->operation == GATE_TUPLE)
    bits_add(changes,
             change_of(g_array_index(circuit->atoms, int, gate->second), gate->parameter, gain));
}

void circuit_find_causes(Circuit *circuit, Output output, uint64_t *changes) {
  circuit->builder->search++;
  find_causes(circuit, output, true, changes);
}
