// Equal sequences of events are equal bytes. The converse need not hold, which costs only proofs.
#include "prove/events.h"

#include <inttypes.h>

const Alarm OUTPUT_ALARM = {ALARM_RESULTS, "the output may differ"};

// An unsigned int is never negative once its width is gone, so %u prints it as %d would.
static bool prints_plain_number(const Statement *at) {
  return at->left.type.kind == TYPE_INT &&
         g_strv_contains((const char *[]){"%lld", "%lli", "%llu", NULL}, at->text);
}

static void spell_constant(const Model *model, Statement *at) {
  const int64_t value = at->left.constant;
  if (prints_plain_number(at))
    at->text = model_string(model, "%" PRId64, value);
  else if (g_str_equal(at->text, "%c") && (unsigned char)value != '\0')
    at->text = model_string(model, "%c", (int)value);
  else
    return;
  at->left = operand_constant((Type){.kind = TYPE_VOID}, 0);
}

void events_spell_constants(Model *model) {
  FOR_EACH (const Routine, routine, model->routines)
    FOR_EACH_STATEMENT (Statement, at, routine->function)
      if (at->kind == STATEMENT_OUTPUT && at->left.type.kind == TYPE_INT &&
          at->left.local == NO_INDEX)
        spell_constant(model, at);
}

static bool match_bytes(const Statement *const at[SIDE_COUNT], size_t matched[SIDE_COUNT]) {
  for (; event_is_pending(at[SIDE_SUPER], matched[SIDE_SUPER]) &&
         event_is_pending(at[SIDE_SUB], matched[SIDE_SUB]);
       matched[SIDE_SUPER]++, matched[SIDE_SUB]++)
    if (at[SIDE_SUPER]->text[matched[SIDE_SUPER]] != at[SIDE_SUB]->text[matched[SIDE_SUB]])
      return false;
  return true;
}

// One side prints a count, and the other has it in its text, as in "size 0".
static Point match_numeral(Lowering *lowering, Point from, const Routine *routine,
                           const Statement *at, const char *text, size_t *matched) {
  const int64_t number = g_ascii_strtoll(text, NULL, 10);
  const char *numeral = script_text(lowering->script, "%" PRId64, number);
  if (!prints_plain_number(at) || routine_sort(routine, at, &at->left) != SORT_COUNT ||
      !g_str_has_prefix(text, numeral) || number != (int32_t)number)
    return NO_POINT;
  *matched += strlen(numeral);
  return lowering->encoding->compare_results(lowering, from, SORT_COUNT,
                                             routine_value(routine, at->left),
                                             (Rvalue){NULL, number}, OUTPUT_ALARM);
}

Point events_match(Lowering *lowering, Point from, Routine *const routines[SIDE_COUNT],
                   const Statement *const at[SIDE_COUNT], size_t matched[SIDE_COUNT]) {
  const Statement *super = at[SIDE_SUPER], *sub = at[SIDE_SUB];
  if (!operand_exists(super->left) && !operand_exists(sub->left))
    return match_bytes(at, matched) ? from : NO_POINT;
  for (Side side = SIDE_SUPER; side <= SIDE_SUB; side++) {
    const Side other = side_other(side);
    if (!operand_exists(at[side]->left))
      continue;
    matched[side] = strlen(at[side]->text);
    if (!operand_exists(at[other]->left))
      return match_numeral(lowering, from, routines[side], at[side],
                           at[other]->text + matched[other], &matched[other]);
  }
  const Sort sort = routine_sort(routines[SIDE_SUPER], super, &super->left);
  const bool are_alike = (prints_plain_number(super) && prints_plain_number(sub)) ||
                         g_str_equal(super->text, sub->text);
  if (!are_alike || sort == SORT_NODE || super->left.type.kind != sub->left.type.kind ||
      sort != routine_sort(routines[SIDE_SUB], sub, &sub->left))
    return NO_POINT;
  return lowering->encoding->compare_results(
      lowering, from, sort, routine_value(routines[SIDE_SUPER], super->left),
      routine_value(routines[SIDE_SUB], sub->left), OUTPUT_ALARM);
}
