// Paths are told apart by their aliases, so these are exact as long as the pointer stays in locals.
#include "ir/aliases.h"

#include <string.h>

enum { MAX_POINTS = 20000 };

typedef struct PathWalk {
  const Function *function;
  GHashTable *seen; // GBytes: the index of a statement, then a bool for each local
  GQueue pending;   // the same
} PathWalk;

static void reach(PathWalk *walk, size_t statement, const bool *holds) {
  if (statement == NO_INDEX)
    return;
  GByteArray *bytes =
      g_byte_array_append(g_byte_array_new(), (const guint8 *)&statement, sizeof statement);
  g_byte_array_append(bytes, (const guint8 *)holds, walk->function->local_count);
  g_autoptr(GBytes) point = g_byte_array_free_to_bytes(bytes);
  if (g_hash_table_contains(walk->seen, point))
    return;
  g_queue_push_tail(&walk->pending, point);
  g_hash_table_add(walk->seen, g_steal_pointer(&point));
}

static void go_on(PathWalk *walk, AliasPoint point, const Statement *statement) {
  const bool tests_null =
      statement->kind == STATEMENT_BRANCH && statement->op <= OPERATOR_NOT_EQUAL &&
      ((alias_held_by(point, statement->left) && operand_is_constant(statement->right, 0)) ||
       (alias_held_by(point, statement->right) && operand_is_constant(statement->left, 0)));
  const bool fails = tests_null && (statement->op == OPERATOR_EQUAL) != point.is_null;
  if (!tests_null || fails)
    reach(walk, statement->otherwise, point.holds);
  reach(walk, statement->handler, point.holds);
  if (fails)
    return;
  g_autofree bool *holds = g_new(bool, walk->function->local_count);
  memcpy(holds, point.holds, walk->function->local_count);
  const bool copies = statement->kind == STATEMENT_COPY || statement->kind == STATEMENT_CONVERT;
  if (statement->target != NO_INDEX)
    holds[statement->target] = copies && alias_held_by(point, statement->left);
  reach(walk, statement->next, holds);
}

bool aliases_all_paths(AliasPoint start, PathTest *test, void *context) {
  g_autoptr(GHashTable) seen =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  PathWalk walk = {start.function, seen, G_QUEUE_INIT};
  reach(&walk, start.statement, start.holds);
  PathVerdict verdict = PATH_GOES_ON;
  while (verdict != PATH_FAILS && !g_queue_is_empty(&walk.pending)) {
    const size_t *bytes = g_bytes_get_data(g_queue_pop_head(&walk.pending), NULL);
    const AliasPoint point = {start.function, bytes[0], (const bool *)&bytes[1], start.is_null};
    const Statement *statement = &start.function->statements[point.statement];
    verdict = g_hash_table_size(seen) > MAX_POINTS ? PATH_FAILS : test(point, statement, context);
    if (verdict == PATH_GOES_ON)
      go_on(&walk, point, statement);
  }
  g_queue_clear(&walk.pending);
  return verdict != PATH_FAILS;
}

bool aliases_all_paths_from(const Function *function, size_t statement, size_t local,
                            PathTest *test, void *context) {
  g_autofree bool *holds = g_new0(bool, function->local_count);
  holds[local] = true;
  return aliases_all_paths((AliasPoint){function, statement, holds, false}, test, context);
}
