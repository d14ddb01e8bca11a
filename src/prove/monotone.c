// A data-flow analysis of one round of a loop. It relates each local to the value that some local
// had at the head: it is the same, more, or less. For a pointer, more is further down the backbone.
#include "prove/monotone.h"

typedef enum Drift { DRIFT_NONE = 1 << 0, DRIFT_UP = 1 << 1, DRIFT_DOWN = 1 << 2 } Drift;
enum { DRIFT_ANY = DRIFT_NONE | DRIFT_UP | DRIFT_DOWN };

typedef struct RelativeValue {
  size_t origin;   // the local, or NO_INDEX for a constant
  unsigned drifts; // those that are possible; none if no path has been followed yet
} RelativeValue;

static const RelativeValue UNRELATED = {NO_INDEX, DRIFT_ANY};

typedef struct LoopRound {
  const Plan *plan;
  const Routine *routine;
  size_t head;
  const bool *contains;
  RelativeValue *values; // a row of locals before each statement, and one for the next round
} LoopRound;

static RelativeValue *values_before(const LoopRound *round, size_t statement) {
  return &round->values[statement * round->routine->function->local_count];
}

static RelativeValue *values_at_end(const LoopRound *round) {
  return values_before(round, round->routine->function->statement_count);
}

static RelativeValue value_of(const RelativeValue *values, Operand operand) {
  return operand.local == NO_INDEX ? (RelativeValue){NO_INDEX, DRIFT_NONE} : values[operand.local];
}

// ---- One round

static RelativeValue moved(RelativeValue value, Drift direction) {
  return value.origin == NO_INDEX || value.drifts & ~(DRIFT_NONE | direction)
             ? UNRELATED
             : (RelativeValue){value.origin, direction};
}

static bool is_on_backbone(const LoopRound *round, const Statement *access) {
  return type_is_node(access->field->type) &&
         plan_tracks(round->plan, routine_field(round->routine, access));
}

// A constant does not count, since another path might bring another one.
static RelativeValue result_of(const LoopRound *round, const Statement *at,
                               const RelativeValue *values) {
  if (at->left.local == NO_INDEX)
    return UNRELATED;
  if (at->kind == STATEMENT_COPY)
    return values[at->left.local];
  if (at->kind == STATEMENT_LOAD && is_on_backbone(round, at))
    return moved(values[at->left.local], DRIFT_UP);
  if (at->kind != STATEMENT_ARITHMETIC || at->op > OPERATOR_SUBTRACT ||
      at->right.local != NO_INDEX || at->right.constant == 0)
    return UNRELATED;
  const bool rises = (at->op == OPERATOR_ADD) == (at->right.constant > 0);
  return moved(values[at->left.local], rises ? DRIFT_UP : DRIFT_DOWN);
}

// Returns whether that changes what is known.
static bool join_value(RelativeValue *known, RelativeValue value) {
  const RelativeValue old = *known;
  if (old.drifts == 0)
    *known = value;
  else if (old.origin == value.origin)
    known->drifts |= value.drifts;
  else
    *known = UNRELATED;
  return known->origin != old.origin || known->drifts != old.drifts;
}

static bool flow_from(const LoopRound *round, size_t index) {
  const Statement *at = routine_statement(round->routine, index);
  const RelativeValue *before = values_before(round, index);
  bool changed = false;
  size_t successors[STATEMENT_MAX_SUCCESSORS];
  for (size_t i = statement_successors(at, successors); i-- > 0;) {
    const size_t to = successors[i];
    RelativeValue *after = to == round->head ? values_at_end(round) : values_before(round, to);
    for (size_t x = 0; round->contains[to] && x < round->routine->function->local_count; x++)
      changed |= join_value(&after[x], x == at->target ? result_of(round, at, before) : before[x]);
  }
  return changed;
}

static void loop_round_free(LoopRound *round) {
  g_free(round->values);
  g_free(round);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopRound, loop_round_free)

static LoopRound *loop_round_new(const Plan *plan, const Routine *routine, const Statement *head) {
  const Function *function = routine->function;
  LoopRound *round = g_new(LoopRound, 1);
  *round = (LoopRound){
      plan, routine, routine_index(routine, head), routine_facts(routine, head)->loop->contains,
      g_new0(RelativeValue, (function->statement_count + 1) * function->local_count)};
  for (size_t x = 0; x < function->local_count; x++)
    values_before(round, round->head)[x] = (RelativeValue){x, DRIFT_NONE};
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t at = round->head; at < function->statement_count; at++)
      if (round->contains[at] && values_before(round, at)->drifts != 0)
        changed |= flow_from(round, at);
  }
  return round;
}

// How a local changes from one round to the next.
static unsigned drifts_per_round(const LoopRound *round, size_t local) {
  if (local == NO_INDEX)
    return DRIFT_NONE;
  const RelativeValue value = values_at_end(round)[local];
  return value.origin == local ? value.drifts : DRIFT_ANY;
}

static bool changes_backbone(const LoopRound *round, const Statement *at) {
  return at->kind == STATEMENT_STORE && is_on_backbone(round, at);
}

// With NO_INDEX, whether each changes the backbone.
static bool every_round_passes(const LoopRound *round, size_t stop) {
  g_autofree bool *reached = g_new0(bool, round->routine->function->statement_count);
  g_autoptr(GArray) found = g_array_new(false, false, sizeof(size_t));
  g_array_append_val(found, round->head);
  for (guint next = 0; next < found->len; next++) {
    const size_t at = g_array_index(found, size_t, next);
    const Statement *statement = routine_statement(round->routine, at);
    if (stop == NO_INDEX ? changes_backbone(round, statement) : at == stop)
      continue;
    size_t successors[STATEMENT_MAX_SUCCESSORS];
    for (size_t i = statement_successors(statement, successors); i-- > 0;)
      if (round->contains[successors[i]] && !reached[successors[i]]) {
        reached[successors[i]] = true;
        g_array_append_val(found, successors[i]);
      }
  }
  return !reached[round->head];
}

// ---- Ints

// The loop goes on only if low <= high at the test. Then that held of their origins at the head,
// and the difference of those falls in each round.
static bool closes_gap(const LoopRound *round, RelativeValue low, RelativeValue high) {
  const unsigned lower = drifts_per_round(round, low.origin);
  const unsigned upper = drifts_per_round(round, high.origin);
  return !((low.drifts | lower) & DRIFT_DOWN) && !((high.drifts | upper) & DRIFT_UP) &&
         (lower == DRIFT_UP || upper == DRIFT_DOWN);
}

// The assumption that a count does not overflow (ir/passes/wrapping.h) looks like a bound too, but
// the real loop goes on there.
static bool may_leave_loop(const LoopRound *round, const Statement *test) {
  const size_t exit = round->contains[test->next] ? test->otherwise : test->next;
  return !round->contains[exit] && !routine_statement(round->routine, exit)->is_guarded;
}

static bool counts_to_bound(const LoopRound *round, size_t index) {
  const Statement *test = routine_statement(round->routine, index);
  if (test->kind != STATEMENT_BRANCH || test->left.type.kind != TYPE_INT ||
      test->op == OPERATOR_EQUAL || test->op == OPERATOR_NOT_EQUAL || !may_leave_loop(round, test))
    return false;
  const RelativeValue left = value_of(values_before(round, index), test->left);
  const RelativeValue right = value_of(values_before(round, index), test->right);
  const bool asks_less = test->op == OPERATOR_LESS || test->op == OPERATOR_LESS_EQUAL;
  return (asks_less == round->contains[test->next] ? closes_gap(round, left, right)
                                                   : closes_gap(round, right, left)) &&
         every_round_passes(round, index);
}

// ---- Pointers

// Each store checks that it closes no cycle in the backbone. But an edge into a pin is left out.
static bool fields_have_no_cycle(const Plan *plan, Side side) {
  return plan->encoding == ENCODING_FUSED && side == SIDE_SUB && !plan->features.sentinels &&
         plan->features.cycles[side] == 0;
}

static bool descends_backbone(const LoopRound *round) {
  const Function *function = round->routine->function;
  if (!fields_have_no_cycle(round->plan, round->routine->side))
    return false;
  FOR_EACH_STATEMENT (const Statement, at, function)
    if (round->contains[routine_index(round->routine, at)] && changes_backbone(round, at))
      return false;
  for (size_t x = 0; x < function->local_count; x++)
    if (type_is_node(function->locals[x].type) && drifts_per_round(round, x) == DRIFT_UP)
      return true;
  return false;
}

bool loop_is_monotone(const Plan *plan, const Routine *routine, const Statement *head) {
  g_autoptr(LoopRound) round = loop_round_new(plan, routine, head);
  for (size_t at = 0; at < routine->function->statement_count; at++)
    if (round->contains[at] && counts_to_bound(round, at))
      return true;
  return descends_backbone(round);
}

// ---- Distances

// Of a round that ends with this statement.
static RankChange distance_change(const LoopRound *round, size_t local, const Statement *last) {
  const RelativeValue *before = values_before(round, routine_index(round->routine, last));
  const RelativeValue value =
      last->target == local ? result_of(round, last, before) : before[local];
  if (value.origin != local || value.drifts & DRIFT_DOWN)
    return RANK_MAY_RISE;
  return value.drifts == DRIFT_UP ? RANK_FALLS : RANK_STAYS;
}

bool loop_may_descend(const Plan *plan, const Routine *routine, const Statement *head) {
  const Function *function = routine->function;
  g_autoptr(LoopRound) round = loop_round_new(plan, routine, head);
  if (!fields_have_no_cycle(plan, routine->side) || every_round_passes(round, NO_INDEX))
    return false;
  FOR_EACH_STATEMENT (const Statement, last, function) {
    const bool ends_round = round->contains[routine_index(routine, last)] &&
                            (last->next == round->head || last->otherwise == round->head);
    for (size_t x = 0; ends_round && x < function->local_count; x++)
      if (type_is_node(function->locals[x].type) && distance_change(round, x, last) == RANK_FALLS)
        return true;
  }
  return false;
}

RankChange loop_distance_change(const Plan *plan, const Routine *routine, const Statement *head,
                                size_t local, const Statement *done, const Statement *next) {
  if (!fields_have_no_cycle(plan, routine->side) ||
      changes_backbone(&(LoopRound){.plan = plan, .routine = routine}, done))
    return RANK_MAY_RISE;
  if (next != head)
    return RANK_STAYS;
  g_autoptr(LoopRound) round = loop_round_new(plan, routine, head);
  return distance_change(round, local, done);
}
