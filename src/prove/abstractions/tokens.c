// Ints that count something other than nodes: capacities, the room that is left, version numbers.
//
// A count is the size of a set (see counts.c), so these get individuals of their own to
// count, called *tokens*. Every step here keeps the value of every int, and is thus sound. The
// steps aim at sets whose differences answer the questions that programs ask:
//
//   a limit   is never computed with. It holds the nodes of the structure, and a token for each
//             node that would still fit. So size == capacity when it has no token.
//   a room    starts from a given value, and goes up and down. It holds the tokens of its limit.
//   a tally   only goes up. It holds tokens of its own.
//
// Ints that are due for the same step take it together, which keeps equal ints in equal sets.
#include "prove/abstractions/sizes.h"

typedef enum CounterUse { USE_NONE = 0, USE_LIMIT = 1, USE_ROOM = 2, USE_TALLY = 4 } CounterUse;

static CounterUse use_of(const Lowering *lowering, const ProgramVariable *variable) {
  const Tokens tokens = lowering->plan->features.tokens;
  if (tokens == TOKENS_NONE || variable->sort != SORT_COUNT ||
      (variable->kind != VARIABLE_ROOT && !variable->is_constant))
    return USE_NONE;
  if (variable->history.given)
    return variable->history.computed ? USE_ROOM : USE_LIMIT;
  return tokens == TOKENS_FOR_TALLIES && variable_only_rises(variable) ? USE_TALLY : USE_NONE;
}

bool fused_counts_tokens(const Lowering *lowering, const ProgramVariable *variable) {
  return use_of(lowering, variable) != USE_NONE;
}

// ---- Unknown values

Point fused_add_any_tokens(Lowering *lowering, Point from, const char *count) {
  Script *script = lowering->script;
  const Point again = script_meeting(script, from);
  script_link(script, from, again);
  const char *body = script_text(script,
                                 "%%new { token(v) = token(v) | isNew(v)  in[%s](v) = in[%s](v) | "
                                 "isNew(v)  FRESH_INDIVIDUAL }",
                                 count, count);
  script_link(script, script_action(script, again, script_text(script, "raise %s", count), body),
              again);
  return again;
}

// The constant that is next above this one, if it is near enough for an offset.
static ProgramVariable *constant_above(const Model *model, const ProgramVariable *constant) {
  FOR_EACH (ProgramVariable, variable, model->variables)
    if (variable->is_constant && variable->sort == SORT_COUNT &&
        variable->value - 1 == constant->value)
      return variable;
  return NULL;
}

static Point set_constant(Lowering *lowering, Point from, ProgramVariable *constant, Rvalue value) {
  return script_update(lowering->script, from,
                       script_text(lowering->script, "set %s", constant->predicate),
                       fused_copy_count(lowering, constant->predicate, value));
}

// A constant is taken for any positive int, and one that is less by 1 for just that: n > 9 and
// n >= 10 then agree.
Point fused_choose_limits(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  for (int dependent = 0; dependent <= 1; dependent++)
    FOR_EACH (ProgramVariable, variable, lowering->model->variables) {
      if (!variable->is_constant || variable->sort != SORT_COUNT)
        continue;
      ProgramVariable *above = constant_above(lowering->model, variable);
      if (above && constant_above(lowering->model, above))
        above = NULL;
      if (dependent != (above != NULL))
        continue;
      from = set_constant(lowering, from, variable, (Rvalue){above, 0});
      if (above)
        from = script_update(script, from, "less 1",
                             fused_shift_offset(lowering, variable->predicate, -1, "1"));
      else
        from =
            script_assume(script, fused_add_any_tokens(lowering, from, variable->predicate),
                          "positive", script_text(script, "E(v) in[%s](v)", variable->predicate));
    }
  return from;
}

// ---- The steps at the end of a call

// One kind of step, which is repeated while it applies.
typedef struct CounterStep {
  Lowering *lowering;
  const char *updates;
} CounterStep;

// Where the closed formula `when` holds, z gains the node `gained` and loses `lost`, each a
// predicate or NULL. Its offset makes up for the difference.
static void exchange(CounterStep *step, const ProgramVariable *z, const char *when,
                     const char *gained, const char *lost) {
  Script *script = step->lowering->script;
  step->updates =
      script_text(script, "%s\n    in[%s](v) = (%s ? in[%s](v) & !%s(v) | %s(v) : in[%s](v))",
                  step->updates, z->predicate, when, z->predicate, lost ? lost : "null",
                  gained ? gained : "null", z->predicate);
  if (!gained != !lost)
    step->updates =
        script_text(script, "%s%s", step->updates,
                    fused_shift_offset(step->lowering, z->predicate, gained ? -1 : 1, when));
}

static const char *holds(const Lowering *lowering, const ProgramVariable *z, const char *pick) {
  return script_text(lowering->script, "AT(%s, in[%s])", pick, z->predicate);
}

// pick2 becomes a new token.
static Point mint(Script *script, Point from) {
  return script_action(
      script, from, "a new token",
      "%new { pick2(v) = isNew(v)  token(v) = token(v) | isNew(v)  FRESH_INDIVIDUAL }");
}

static Point take_step(const CounterStep *step, Point from, const char *title) {
  return script_update(
      step->lowering->script, from, title,
      script_text(step->lowering->script, "pick1(v) = 0  pick2(v) = 0%s", step->updates));
}

// Closes a loop from `again` to `stepped`, and leaves it when the step is no longer `due`.
static Point repeat(Script *script, Point again, Point stepped, const char *due) {
  script_link(script, stepped, again);
  return script_assume(script, again, "no step is due", script_text(script, "!(%s)", due));
}

static Point loop_head(Script *script, Point from) {
  const Point again = script_meeting(script, from);
  script_link(script, from, again);
  return again;
}

// A node that has left the structure gives way to a token, which a room that has risen takes too.
static Point refund(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  const char *gone = NULL;
  CounterStep swap = {lowering, ""};
  CounterStep rise = {lowering, ""};
  FOR_EACH (const ProgramVariable, z, lowering->model->variables) {
    const CounterUse use = use_of(lowering, z);
    if (!(use & (USE_LIMIT | USE_ROOM)))
      continue;
    gone = script_or(script, gone, "in[%s](v) & !token(v) & !%s", z->predicate,
                     fused_counted_nodes(lowering, z));
    exchange(&swap, z, holds(lowering, z, "pick1"), "pick2", "pick1");
    if (use == USE_ROOM)
      exchange(&rise, z,
               script_text(script, "%s & !%s", fused_offset_leans(lowering, z->predicate, 1),
                           holds(lowering, z, "pick2")),
               "pick2", NULL);
  }
  if (!gone)
    return from;
  gone = script_any(script, gone);
  const Point again = loop_head(script, from);
  from = mint(script, pick_node(lowering, again, "pick1", gone));
  from = script_update(script, from, "a token in place of a node", swap.updates);
  return repeat(script, again, take_step(&rise, from, "more room"),
                script_text(script, "E(v) %s", gone));
}

// A node that has come takes the place of a token, which a room that has fallen loses too.
static Point spend(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  const char *come = NULL;
  const char *tokens = NULL;
  CounterStep step = {lowering, ""};
  FOR_EACH (const ProgramVariable, z, lowering->model->variables) {
    const char *held = holds(lowering, z, "pick1");
    if (use_of(lowering, z) == USE_ROOM)
      exchange(&step, z,
               script_text(script, "%s & %s", held, fused_offset_leans(lowering, z->predicate, -1)),
               NULL, "pick1");
    if (use_of(lowering, z) != USE_LIMIT)
      continue;
    const char *lacks = script_text(script, "!%s", holds(lowering, z, "pick2"));
    come = script_or(script, come, "%s & !in[%s](v) & AT(token, in[%s])",
                     fused_counted_nodes(lowering, z), z->predicate, z->predicate);
    tokens = script_or(script, tokens, "token(v) & in[%s](v) & %s", z->predicate, lacks);
    exchange(&step, z, script_text(script, "%s & %s", held, lacks), "pick2", "pick1");
  }
  if (!come)
    return from;
  come = script_any(script, come);
  const Point again = loop_head(script, from);
  from = pick_node(lowering, pick_node(lowering, again, "pick2", come), "pick1",
                   script_any(script, tokens));
  return repeat(script, again, take_step(&step, from, "a node in place of a token"),
                script_text(script, "E(v) %s", come));
}

// What is left of the offsets of rooms and tallies becomes tokens.
static Point settle(Lowering *lowering, Point from) {
  Script *script = lowering->script;
  const char *risen = NULL;
  const char *spare = NULL;
  CounterStep rise = {lowering, ""};
  CounterStep fall = {lowering, ""};
  FOR_EACH (const ProgramVariable, z, lowering->model->variables) {
    if (!(use_of(lowering, z) & (USE_ROOM | USE_TALLY)))
      continue;
    const char *up = fused_offset_leans(lowering, z->predicate, 1);
    const char *down = fused_offset_leans(lowering, z->predicate, -1);
    risen = script_or(script, risen, "%s", up);
    spare = script_or(script, spare, "token(v) & in[%s](v) & %s", z->predicate, down);
    exchange(&rise, z, up, "pick2", NULL);
    exchange(&fall, z, script_text(script, "%s & %s", down, holds(lowering, z, "pick1")), NULL,
             "pick1");
  }
  if (!risen)
    return from;
  spare = script_any(script, spare);
  const Point again = loop_head(script, from);
  script_link(
      script,
      take_step(&rise, mint(script, script_assume(script, again, "risen", risen)), "count a token"),
      again);
  return repeat(script, again,
                take_step(&fall, pick_node(lowering, again, "pick1", spare), "uncount a token"),
                script_text(script, "%s | (E(v) %s)", risen, spare));
}

Point fused_balance_tokens(Lowering *lowering, Point from) {
  return settle(lowering, spend(lowering, refund(lowering, from)));
}
