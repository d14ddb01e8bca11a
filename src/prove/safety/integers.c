// Statements on ints. Constants are computed as the interpreter would. Unless the plan counts,
// nothing is known of other ints. If it does, each has a dimension of the engine's numeric domain.
#include "prove/safety/specializer.h"

#include "base/each.h"

// The one assumption of a proof: a count of blocks does not overflow an int of 32 bits. The margin
// is for a count that runs a little ahead.
static const int64_t MOST_BLOCKS = INT32_MAX - 16;

// The domain's coefficients have 64 bits, and it multiplies them. A result beyond this is taken for
// an overflow, which errs on the safe side.
static const int64_t LARGEST = INT64_C(1) << 40;

static Affine affine_of_value(KnownValue value) {
  if (value.kind == KNOWN_ANY)
    return affine_of(value.holder);
  return -LARGEST <= value.number && value.number <= LARGEST ? affine_constant(value.number)
                                                             : affine_unknown();
}

// An unsigned int of 64 bits is kept as its bit pattern, which is not its value if it is huge.
static Affine affine_of_operand(const KnownState *state, Operand operand) {
  const KnownValue value = state_evaluate(state, operand);
  return operand.type.is_unsigned && value.number < 0 ? affine_unknown() : affine_of_value(value);
}

// ---- Numeric steps

static GArray *numbers_new(void) {
  return g_array_new(false, false, sizeof(NumericStatement));
}

static GArray *assume(GArray *numbers, LinearConstraint condition) {
  return g_array_append_vals(numbers, &(NumericStatement){NUMERIC_ASSUME, .condition = condition},
                             1);
}

static GArray *assign(GArray *numbers, Dimension variable, Affine value) {
  return g_array_append_vals(numbers, &(NumericStatement){NUMERIC_ASSIGN, variable, .value = value},
                             1);
}

// Takes the statements.
static void emit(Specializer *specializer, KnownState *state, GArray *numbers) {
  if (specializer->options.counts && numbers->len > 0)
    specializer_emit(specializer, state, (HeapStep){HEAP_NUMBERS, .numbers = numbers});
  else
    g_array_unref(numbers);
}

static KnownValue new_dimension(Specializer *specializer, KnownState *state, Affine value) {
  if (!specializer->options.counts)
    return (KnownValue){.kind = KNOWN_ANY};
  const size_t dimension = state_free_holder(state, KNOWN_ANY, FIRST_DIMENSION);
  if (!value.unknown || dimension < state->used_dimensions)
    emit(specializer, state, assign(numbers_new(), (Dimension)dimension, value));
  state->used_dimensions = MAX(state->used_dimensions, dimension + 1);
  specializer->code->dimensions = MAX(specializer->code->dimensions, dimension + 1);
  return (KnownValue){.kind = KNOWN_ANY, .holder = (uint16_t)dimension};
}

KnownValue integers_unknown(Specializer *specializer, KnownState *state) {
  return new_dimension(specializer, state, affine_unknown());
}

void integers_start(Specializer *specializer, KnownState *state) {
  specializer->code->dimensions = specializer->options.counts ? FIRST_DIMENSION : 0;
  emit(specializer, state, assign(numbers_new(), DIMENSION_ALLOCATIONS, affine_constant(0)));
}

void integers_note_allocation(Specializer *specializer, KnownState *state) {
  emit(specializer, state,
       assign(numbers_new(), DIMENSION_ALLOCATIONS,
              affine_add(affine_of(DIMENSION_ALLOCATIONS), 1, affine_constant(1))));
}

// ---- Moving all at once

static bool is_in(KnownValue value, size_t dimension) {
  return value.kind == KNOWN_ANY && value.holder == dimension;
}

static bool is_needed(const GArray *sources, size_t dimension) {
  FOR_EACH_VALUE (const KnownValue, source, sources)
    if (is_in(*source, dimension) && FIRST_DIMENSION + source_index != dimension)
      return true;
  return false;
}

static void redirect(GArray *sources, size_t from, size_t to) {
  FOR_EACH_VALUE (KnownValue, source, sources)
    if (is_in(*source, from))
      source->holder = (uint16_t)to;
}

// Makes a move whose target nothing needs any more. If there is none, the moves form a cycle, which
// the spare dimension breaks. Returns false when all are made.
static bool move_one(GArray *sources, GArray *numbers) {
  size_t blocked = 0;
  FOR_EACH_VALUE (KnownValue, source, sources) {
    const size_t target = FIRST_DIMENSION + source_index;
    if (is_in(*source, target))
      continue;
    blocked = target;
    if (is_needed(sources, target))
      continue;
    assign(numbers, (Dimension)target, affine_of_value(*source));
    *source = (KnownValue){.kind = KNOWN_ANY, .holder = (uint16_t)target};
    return true;
  }
  if (blocked) {
    assign(numbers, DIMENSION_SPARE, affine_of((Dimension)blocked));
    redirect(sources, blocked, DIMENSION_SPARE);
  }
  return blocked != 0;
}

void integers_move(Specializer *specializer, KnownState *state, GArray *sources) {
  if (!specializer->options.counts)
    return;
  GArray *numbers = numbers_new();
  while (move_one(sources, numbers))
    continue;
  if (numbers->len > 0)
    assign(numbers, DIMENSION_SPARE, affine_unknown());
  const size_t end = FIRST_DIMENSION + sources->len;
  for (size_t dimension = end; dimension < state->used_dimensions; dimension++)
    assign(numbers, (Dimension)dimension, affine_unknown());
  state->used_dimensions = end;
  specializer->code->dimensions = MAX(specializer->code->dimensions, end);
  emit(specializer, state, numbers);
}

// ---- Results that must fit their type

static Affine least_of(Type type) {
  return affine_constant(MAX(type_least(type), -LARGEST));
}

static Affine greatest_of(Type type) {
  return affine_constant(type.bits > 32 ? LARGEST : type_greatest(type));
}

// The bounds of the types would only clutter the constraints, so they are stated when they count.
static void assume_bounds(const Specializer *specializer, const KnownState *state,
                          GArray *numbers) {
  const Function *function = state_top(state)->function;
  FOR_EACH_VALUE (const KnownBinding, binding, state->bindings) {
    if (binding->value.kind != KNOWN_ANY || binding->name.scope != state_local(state, 0).scope ||
        binding->name.index >= function->local_count)
      continue;
    const Type type = function->locals[binding->name.index].type;
    const Affine value = affine_of_value(binding->value);
    if (type.is_unsigned || type.bits <= 32)
      assume(numbers, linear_at_least(value, least_of(type)));
    if (type.bits <= 32)
      assume(numbers, linear_at_least(greatest_of(type), value));
  }
  if (specializer->code->layout->block_types->len == 0)
    return;
  g_array_append_vals(numbers, &(NumericStatement){NUMERIC_COUNT, .variable = DIMENSION_SPARE}, 1);
  for (Dimension count = DIMENSION_ALLOCATIONS; count <= DIMENSION_SPARE; count++)
    assume(numbers, linear_at_least(affine_constant(MOST_BLOCKS), affine_of(count)));
}

// The result is not the mathematical one: it is a fault, or some other int.
static void overflow(Specializer *specializer, KnownState *state, bool faults) {
  if (faults)
    specializer_give_up(specializer, state, ALARM_OVERFLOW, "an int may overflow");
  else
    specializer_complete(specializer, state, integers_unknown(specializer, state),
                         specializer->options.counts);
}

static void complete_with(Specializer *specializer, KnownState *state, Affine result, bool faults) {
  const Type type = state_top(state)->function->locals[state_next(state)->target].type;
  if (!specializer->options.counts || result.unknown) {
    overflow(specializer, state, faults);
    return;
  }
  const LinearConstraint excesses[] = {linear_greater(result, greatest_of(type)),
                                       linear_greater(least_of(type), result)};
  for (size_t i = 0; i < G_N_ELEMENTS(excesses); i++) {
    KnownState *beyond = known_state_copy(state);
    GArray *numbers = assume(numbers_new(), excesses[i]);
    assume_bounds(specializer, beyond, numbers);
    emit(specializer, beyond, assign(numbers, DIMENSION_SPARE, affine_unknown()));
    overflow(specializer, beyond, faults);
  }
  specializer_complete(specializer, state, new_dimension(specializer, state, result), !faults);
}

// ---- Statements

static bool always_fits(Type from, Type to) {
  return from.is_unsigned == to.is_unsigned ? from.bits <= to.bits
                                            : from.is_unsigned && from.bits < to.bits;
}

void integers_convert(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const Type from = at->left.type, to = state_top(state)->function->locals[at->target].type;
  const KnownValue value = state_evaluate(state, at->left);
  if (type_is_pointer(from) && type_is_pointer(to))
    access_convert(specializer, state, to);
  else if (to.kind != TYPE_INT || (from.kind != TYPE_INT && from.kind != TYPE_BOOL))
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "this conversion");
  else if (value.kind == KNOWN_JUNK)
    specializer_fault(specializer, state, FAULT_UNSET);
  else if (value.kind == KNOWN_CONSTANT)
    specializer_complete(specializer, state, known_constant(type_wrap(to, value.number)), false);
  else if (from.kind == TYPE_BOOL || always_fits(from, to))
    specializer_complete(specializer, state, value, false);
  else
    complete_with(specializer, state, affine_of_value(value), false);
}

static void compute_constant(Specializer *specializer, KnownState *state, Type type, int64_t a,
                             int64_t b) {
  int64_t result = 0;
  const Fault fault = operator_apply(state_next(state)->op, type, a, b, &result);
  if (fault == FAULT_NONE)
    specializer_complete(specializer, state, known_constant(result), false);
  else
    specializer_fault(specializer, state, fault);
}

// Whether the operator has a result for every left operand.
static bool is_total(const Statement *at, KnownValue right) {
  const bool is_known = right.kind == KNOWN_CONSTANT;
  const bool shifts = at->op == OPERATOR_SHIFT_LEFT || at->op == OPERATOR_SHIFT_RIGHT;
  if (statement_divides(at))
    return is_known && right.number != 0 && right.number != -1;
  if (shifts)
    return is_known && 0 <= right.number && right.number < at->left.type.bits &&
           (at->op == OPERATOR_SHIFT_RIGHT || at->left.type.overflow == OVERFLOW_WRAPS);
  return true;
}

static Affine linear_result(const KnownState *state) {
  const Statement *at = state_next(state);
  const Affine a = affine_of_operand(state, at->left), b = affine_of_operand(state, at->right);
  if (at->op != OPERATOR_MULTIPLY)
    return affine_add(a, at->op == OPERATOR_ADD ? 1 : -1, b);
  if (a.unknown || b.unknown || (a.count > 0 && b.count > 0))
    return affine_unknown();
  return affine_add(affine_constant(0), a.count ? b.constant : a.constant, a.count ? a : b);
}

void integers_compute(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const Type type = at->left.type;
  const KnownValue a = state_evaluate(state, at->left), b = state_evaluate(state, at->right);
  const bool is_modelled =
      type.kind == TYPE_INT && type.bits != 0 && at->op <= OPERATOR_SHIFT_RIGHT;
  const bool are_offsets = a.kind == KNOWN_ADDRESS && b.kind == KNOWN_ADDRESS && a.block == b.block;
  if (a.kind == KNOWN_JUNK || b.kind == KNOWN_JUNK)
    specializer_fault(specializer, state, FAULT_UNSET);
  else if (are_offsets || (is_modelled && a.kind == KNOWN_CONSTANT && b.kind == KNOWN_CONSTANT))
    compute_constant(specializer, state, type, a.number, b.number);
  else if (!is_modelled)
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "this arithmetic");
  else if (at->op <= OPERATOR_MULTIPLY)
    complete_with(specializer, state, linear_result(state), type.overflow == OVERFLOW_FAULTS);
  else if (is_total(at, b))
    specializer_complete(specializer, state, integers_unknown(specializer, state), false);
  else
    specializer_give_up(specializer, state, ALARM_UNMODELLED,
                        "a division or a shift by an int that is not known");
}

// A polyhedron is convex, so each of the three orders has a path of its own.
static void compare_unknown(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const Affine a = affine_of_operand(state, at->left), b = affine_of_operand(state, at->right);
  const bool is_equality = at->op == OPERATOR_EQUAL || at->op == OPERATOR_NOT_EQUAL;
  const bool equal_goes_with_less =
      comparison_holds(at->op, 0, 0) == comparison_holds(at->op, 0, 1);
  const struct {
    LinearConstraint condition;
    int64_t sign;
  } orders[] = {
      {!is_equality && equal_goes_with_less ? linear_at_least(b, a) : linear_greater(b, a), -1},
      {is_equality || equal_goes_with_less ? linear_greater(a, b) : linear_at_least(a, b), 1},
      {linear_equal(a, b), 0}};
  const Liveness *liveness = specializer_facts(specializer, state_top(state)->function)->liveness;
  for (size_t i = 0; i < 2; i++) {
    const size_t local = statement_operand(at, i)->local;
    specializer->code->compares_unknown_ints |=
        local != NO_INDEX && (liveness_is_live(liveness, at->next, local) ||
                              liveness_is_live(liveness, at->otherwise, local));
  }
  const bool splits = is_equality && specializer->options.counts;
  for (size_t i = is_equality && !splits; i < (is_equality ? 3U : 2U); i++) {
    KnownState *path = known_state_copy(state);
    emit(specializer, path, assume(numbers_new(), orders[i].condition));
    specializer_go_on(specializer, path,
                      comparison_holds(at->op, orders[i].sign, 0) ? at->next : at->otherwise,
                      splits && i < 2);
  }
  known_state_free(state);
}

void integers_compare(Specializer *specializer, KnownState *state) {
  const Statement *at = state_next(state);
  const KnownValue a = state_evaluate(state, at->left), b = state_evaluate(state, at->right);
  int64_t holds = 0;
  if (operand_is_constant(at->right, VALUE_UNSET)) {
    holds = (a.kind == KNOWN_JUNK) == (at->op == OPERATOR_EQUAL);
  } else if (a.kind == KNOWN_JUNK || b.kind == KNOWN_JUNK) {
    specializer_fault(specializer, state, FAULT_UNSET);
    return;
  } else if (at->left.type.kind != TYPE_INT && at->left.type.kind != TYPE_BOOL) {
    specializer_give_up(specializer, state, ALARM_UNMODELLED, "this comparison");
    return;
  } else if (a.kind == KNOWN_ANY || b.kind == KNOWN_ANY) {
    compare_unknown(specializer, state);
    return;
  } else {
    operator_apply(at->op, at->left.type, a.number, b.number, &holds);
  }
  specializer_go_on(specializer, state, holds ? at->next : at->otherwise, false);
}
