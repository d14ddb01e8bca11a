// Live variables: the classic backward data-flow analysis, on one bit set per statement.
#include "ir/liveness.h"

#include <string.h>

enum { WORD_BITS = 64 };

struct Liveness {
  size_t words; // per statement
  uint64_t *bits;
};

static uint64_t *live_before(const Liveness *liveness, size_t statement) {
  return liveness->bits + statement * liveness->words;
}

static uint64_t bit_of(size_t local) {
  return UINT64_C(1) << (local % WORD_BITS);
}

static void add_operand(uint64_t *live, Operand operand) {
  if (operand.local != NO_INDEX)
    live[operand.local / WORD_BITS] |= bit_of(operand.local);
}

// Adds what is live after an edge, except the local that is assigned along it.
static void add_edge(const Liveness *liveness, uint64_t *live, size_t successor, size_t assigned) {
  if (successor == NO_INDEX)
    return;
  const uint64_t *after = live_before(liveness, successor);
  for (size_t word = 0; word < liveness->words; word++) {
    bool kills = assigned != NO_INDEX && assigned / WORD_BITS == word;
    live[word] |= after[word] & ~(kills ? bit_of(assigned) : 0);
  }
}

// A call that throws leaves its target as it was, so each edge kills a local of its own.
static void transfer(const Liveness *liveness, const Statement *statement, uint64_t *live) {
  memset(live, 0, liveness->words * sizeof *live);
  add_edge(liveness, live, statement->next, statement->target);
  add_edge(liveness, live, statement->otherwise, NO_INDEX);
  add_edge(liveness, live, statement->handler, statement->caught);
  for (size_t i = 0; i < statement_operand_count(statement); i++)
    add_operand(live, *statement_operand(statement, i));
}

Liveness *liveness_new(const Function *function) {
  Liveness *liveness = g_new(Liveness, 1);
  liveness->words = function->local_count / WORD_BITS + 1;
  liveness->bits = g_new0(uint64_t, liveness->words * function->statement_count);
  g_autofree uint64_t *live = g_new(uint64_t, liveness->words);
  size_t bytes = liveness->words * sizeof *live;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = function->statement_count; i-- > 0;) {
      transfer(liveness, &function->statements[i], live);
      changed |= memcmp(live, live_before(liveness, i), bytes) != 0;
      memcpy(live_before(liveness, i), live, bytes);
    }
  }
  return liveness;
}

void liveness_free(Liveness *liveness) {
  if (!liveness)
    return;
  g_free(liveness->bits);
  g_free(liveness);
}

bool liveness_is_live(const Liveness *liveness, size_t statement, size_t local) {
  return (live_before(liveness, statement)[local / WORD_BITS] & bit_of(local)) != 0;
}

bool liveness_outlasts(const Liveness *liveness, const Statement *statement, size_t local) {
  return (statement->next != NO_INDEX && statement->target != local &&
          liveness_is_live(liveness, statement->next, local)) ||
         (statement->handler != NO_INDEX && statement->caught != local &&
          liveness_is_live(liveness, statement->handler, local));
}
