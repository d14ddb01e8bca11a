// The two versions of a program, and the method that starts both.
#include "apps/preserve/revision.h"

#include "apps/preserve/forward.h"
#include "front/paired/front.h"

static const Function *plain_constructor(const Record *class) {
  for (size_t i = 0; i < class->constructors->len; i++)
    if (((const Function *)class->constructors->pdata[i])->parameter_count == 0)
      return class->constructors->pdata[i];
  g_assert_not_reached(); // the claim would have been refused
}

static Function *start_new(const PreserveClaim *claim) {
  const Function *entry = claim->entry;
  Function *start = function_new("start", NULL, entry->location);
  Graph *graph = graph_new();
  for (size_t i = 1; i <= entry->parameter_count; i++)
    graph_add(graph, STATEMENT_CHOOSE, entry->location)->target =
        function_add_local(start, entry->locals[i].name, entry->locals[i].type);
  const size_t driver = function_add_local(start, "driver", type_reference_to(claim->driver));
  Statement *creation = graph_add(graph, STATEMENT_NEW, claim->driver->location);
  creation->target = driver;
  creation->record = claim->driver;
  forward_call(graph, start, driver, plain_constructor(claim->driver));
  forward_call(graph, start, driver, entry)->dispatch = true;
  graph_add(graph, STATEMENT_RETURN, entry->end);
  graph_finish(graph, start);
  return start;
}

static void scan_method(Revision *revision, const Function *method) {
  g_hash_table_insert(revision->liveness, (gpointer)method, liveness_new(method));
  function_list_constants(method, revision->constants);
  for (size_t s = 0; s < method->statement_count; s++)
    revision->orders_data |= statement_orders_data(&method->statements[s]);
}

Revision *revision_new(const Program *program, const PreserveClaim *claim) {
  Revision *revision = g_new(Revision, 1);
  *revision = (Revision){
      .program = program,
      .claim = claim,
      .start = start_new(claim),
      .constants = g_array_new(false, false, sizeof(Value)),
      .liveness = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)liveness_free),
  };
  scan_method(revision, revision->start);
  for (size_t i = 0; i < program->functions->len; i++)
    scan_method(revision, program->functions->pdata[i]);
  return revision;
}

void revision_free(Revision *revision) {
  if (!revision)
    return;
  g_hash_table_unref(revision->liveness);
  g_array_unref(revision->constants);
  function_free(revision->start);
  g_free(revision);
}

bool revision_changes(const Revision *revision, const Record *class) {
  for (size_t i = 0; i < revision->claim->changes->len; i++) {
    const ClassChange *change = &g_array_index(revision->claim->changes, ClassChange, i);
    if (change->before == class || change->after == class)
      return true;
  }
  return false;
}

bool revision_affects(const Revision *revision, const Record *class) {
  return revision_changes(revision, class) ||
         g_ptr_array_find(revision->claim->affected, class, NULL);
}

const Record *revision_creates(const Revision *revision, Version version, const Record *author,
                               const Record *written) {
  for (size_t i = 0; version == VERSION_AFTER && i < revision->claim->changes->len; i++) {
    const ClassChange *change = &g_array_index(revision->claim->changes, ClassChange, i);
    if (change->before == written && change->after != author)
      return change->after;
  }
  return written;
}

bool revision_is_live(const Revision *revision, const Function *method, size_t statement,
                      size_t local) {
  return liveness_is_live(g_hash_table_lookup(revision->liveness, method), statement, local);
}
