// Runs a sequence once more, noting what a report needs.
#include "run/replay.h"

#include "run/describe.h"
#include "run/domain.h"

// A store that the current call made.
typedef struct Write {
  Value cell;
  const Statement *statement;
} Write;

static void note_write(void *writes, const Machine *machine, Heap *heap, const Statement *statement,
                       Value cell, Value value) {
  enum { MAX_WRITES = 1 << 16 };
  (void)machine, (void)heap, (void)value;
  Write write = {cell, statement};
  if (statement->kind == STATEMENT_STORE && ((GArray *)writes)->len < MAX_WRITES)
    g_array_append_val(writes, write);
}

// The statement that gave a mismatched field its value, if this call did.
static const Statement *find_writer(const GArray *writes, const Heap *heap,
                                    const Mismatch *mismatch, Side side) {
  Value holder = mismatch->holders.side[side];
  const Field *field = mismatch->field ? mismatch->field->field[side] : NULL;
  if (mismatch->root) {
    Path way = mismatch->root->path[side];
    field = way.fields[--way.length];
    holder = way.length > 0 ? heap_follow(heap, holder, &way) : holder;
  }
  for (size_t i = writes->len; i-- > 0;) {
    const Write *write = &g_array_index(writes, Write, i);
    // Through an address, a field is written under the name of another.
    const bool is_field = write->statement->field == field ||
                          (write->statement->left.type.kind == TYPE_ADDRESS &&
                           write->statement->field->record->is_scalar &&
                           type_alike(write->statement->field->type, field->type));
    if (write->cell == holder && is_field)
      return write->statement;
  }
  return NULL;
}

static Location find_parting(const Pair *pair, const Call *call, const Step *step,
                             const GArray *writes, Side side) {
  if (!step->ran[side])
    return (Location){0};
  if (step->violation < VIOLATION_FIELDS)
    return step->ending[side].statement->location;
  const Statement *writer = step->violation == VIOLATION_FIELDS
                                ? find_writer(writes, pair->state->heap, &step->mismatch, side)
                                : NULL;
  return writer ? writer->location : call->operation->method[side]->location;
}

static void clear_step(gpointer element) {
  ReplayStep *step = element;
  g_free(step->call);
  for (size_t side = 0; side < SIDE_COUNT; side++)
    g_free(step->outcome[side]);
}

static ReplayStep run_step(Pair *pair, const Call *call) {
  ReplayStep done = {0};
  GString *text = g_string_new(NULL);
  call_format(pair->problem, call, text);
  done.call = g_string_free(text, FALSE);
  pair_call(pair, call, &done.step);
  for (size_t side = 0; side < SIDE_COUNT; side++)
    if (done.step.ran[side])
      done.outcome[side] = describe_side(pair, call, &done.step, side);
  return done;
}

Replay *replay_new(const SubtypeProblem *problem, const GArray *calls, Oracle oracle,
                   Budget *budget) {
  Replay *replay = g_new(Replay, 1);
  *replay = (Replay){.problem = problem,
                     .oracle = oracle,
                     .calls = sequence_new(),
                     .steps = g_array_new(FALSE, FALSE, sizeof(ReplayStep))};
  g_array_set_clear_func(replay->steps, clear_step);
  g_autoptr(Pair) pair = pair_new(problem);
  g_autoptr(GArray) writes = g_array_new(FALSE, FALSE, sizeof(Write));
  Hooks hooks = {.context = writes, .access = note_write};
  pair->oracle = oracle;
  pair->machine->hooks = &hooks;
  for (size_t i = 0; i < calls->len && !replay->summary; i++) {
    if (i > 0 && budget_check(budget) != EXHAUSTED_NOTHING)
      break;
    Call made = *sequence_at(calls, i);
    const Call *call = &made;
    if (made.operation->constructor && (made.operation->signature || made.operation->member))
      made.receiver = pair->state->objects->len; // so that its variable can be named
    g_array_set_size(writes, 0);
    ReplayStep done = run_step(pair, call);
    g_array_append_vals(replay->calls, call, 1);
    g_array_append_val(replay->steps, done);
    if (done.step.judgement == JUDGEMENT_AGREED)
      continue;
    replay->summary = describe_step(pair, call, &done.step, done.outcome);
    for (size_t side = 0; side < SIDE_COUNT; side++)
      replay->location[side] = find_parting(pair, call, &done.step, writes, side);
  }
  return replay;
}

// How much a replay has to say.
static int rank(const Replay *replay) {
  Judgement judgement = replay_last(replay)->judgement;
  return judgement == JUDGEMENT_VIOLATED ? 3
         : judgement == JUDGEMENT_AGREED ? 2
                                         : replay->calls->len > 1;
}

Replay *replay_with_constructor(const SubtypeProblem *problem, GArray *calls, Oracle oracle,
                                Budget *budget) {
  if (calls->len > 0 && sequence_at(calls, 0)->operation->constructor)
    return replay_new(problem, calls, oracle, budget);
  g_autoptr(Pair) pair = pair_new(problem);
  g_autoptr(Domain) domain = domain_new(problem, 2, 9);
  g_autoptr(GArray) constructors = sequence_new();
  domain_list_calls(domain, pair, problem->interface->constructors, constructors);
  Replay *best = NULL;
  g_array_prepend_vals(calls, &(Call){0}, 1);
  for (size_t i = 0; i < constructors->len && (!best || rank(best) < 3); i++) {
    *sequence_at(calls, 0) = *sequence_at(constructors, i);
    g_autoptr(Replay) replay = replay_new(problem, calls, oracle, budget);
    if (!best || rank(replay) > rank(best)) {
      replay_free(best);
      best = g_steal_pointer(&replay);
    }
  }
  if (best)
    *sequence_at(calls, 0) = *sequence_at(best->calls, 0);
  return best;
}

void replay_free(Replay *replay) {
  if (!replay)
    return;
  g_array_unref(replay->calls);
  g_array_unref(replay->steps);
  g_free(replay->summary);
  g_free(replay);
}

PairState *replay_state_after(const Replay *replay, size_t index) {
  g_autoptr(Pair) pair = pair_new(replay->problem);
  pair->oracle = replay->oracle;
  pair->defers_state = true;
  Step step;
  for (size_t i = 0; i <= index; i++)
    pair_call(pair, sequence_at(replay->calls, i), &step);
  return pair_state_copy(pair->state);
}
